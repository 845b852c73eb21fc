"""Words that one dialect spells otherwise. They are looked up, so they are never scored."""

from gec_lsp.core.edit import Edit
from gec_lsp.core.text import Span
from gec_lsp.engines.english.explain.reasons import dialect_reason
from gec_lsp.engines.english.filters.names import is_name
from gec_lsp.engines.english.sentence import Sentence

# They show at every sensitivity.
_CONFIDENCE = 0.99


def with_dialects(sentence: Sentence, edits: list[Edit], shown_from: float) -> list[Edit]:
    """It returns the edits with those of dialect, which give way to any other that is shown."""
    for index, word in enumerate(sentence.words):
        # A capital may belong to a name, as in "Labor Day".
        plain = word.text.islower() or (not index and word.text.istitle())
        respelt = plain and sentence.dictionary.respell(word.text)
        if not respelt or is_name(sentence.source, index, sentence.dictionary):
            continue
        dialect, right = respelt
        rivals = [edit for edit in edits if word.span.overlaps(Span(edit.start, edit.end))]
        if all(edit.confidence < shown_from for edit in rivals):
            message = dialect_reason(dialect, word.text, right)
            edits = [edit for edit in edits if edit not in rivals]
            edits.append(
                Edit(*word.span, (right,), "R:SPELL", message, _CONFIDENCE, dialect=dialect)
            )
    return sorted(edits, key=lambda edit: (edit.start, edit.end))
