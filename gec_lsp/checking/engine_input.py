"""The text that an engine gets for a sentence. It is also the sentence's key in the cache."""

from gec_lsp.core.languages import LANGUAGES
from gec_lsp.core.stand_ins import described
from gec_lsp.prose.language import language_of
from gec_lsp.prose.passage import Passage
from gec_lsp.worker.pool_protocol import LONGEST_SENTENCE


def engine_input(sentence: Passage) -> str:
    """It returns the sentence's text, with its stand-ins' descriptions if its engine reads them."""
    language = language_of(sentence.text) if sentence.stand_ins else None
    if not language or not LANGUAGES[language].reads_stand_ins:
        return sentence.text
    text = described(sentence.text, sentence.stand_ins)
    # Dozens of stand-ins make a list of names, which would be more than a pool takes.
    return text if len(text) <= LONGEST_SENTENCE else sentence.text
