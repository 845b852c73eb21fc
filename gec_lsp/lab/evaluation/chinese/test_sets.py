"""The Chinese test and development sets, and what a pack finds in their texts."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from gec_lsp.core.chinese_script import script_of
from gec_lsp.core.text import Span
from gec_lsp.engines.chinese.engine import Chinese
from gec_lsp.engines.chinese.normalisation import Normalised, normalise
from gec_lsp.engines.chinese.tags import Suspect
from gec_lsp.lab.corpora import cged, sighan
from gec_lsp.lab.corpora.cged import Answer
from gec_lsp.lab.corpora.files import find
from gec_lsp.lab.corpora.prose import Split, read_prose
from gec_lsp.lab.corpora.units import Unit, read_inputs
from gec_lsp.prose.formats.table import sentences
from gec_lsp.prose.language import language_of
from gec_lsp.prose.passage import Passage


class Task(NamedTuple):
    name: str
    inputs: str
    truth: str
    of_2015: bool = False  # Its rules and its format.

    def read(self, folders: Sequence[Path]) -> tuple[list[Unit], dict[str, list[Answer]]]:
        inputs, truth = (find(folders, files)[0] for files in (self.inputs, self.truth))
        return read_inputs(inputs), cged.read_answers(truth)


GRAMMAR_TASKS: dict[Split, tuple[Task, ...]] = {
    "test": (
        Task("CGED-2015", "cged/2015/Test/*Input.txt", "cged/2015/Test/*Truth.txt", of_2015=True),
        Task("CGED-2018", "cged/2018/test_CGED2018.xml", "cged/2018/test_truth0.txt"),
    ),
    "development": tuple(
        Task(f"CGED-2016-{x}", f"cged/2016/Test/*{x}*Input.txt", f"cged/2016/Test/*{x}*Truth.txt")
        for x in ("HSK", "TOCFL")
    ),
}
# A threshold that is no sensitivity: the one at which a pack is compared with the paper.
COMPARISON = "comparison"
SPELLING_YEARS: dict[Split, int] = {"test": 2015, "development": 2014}
_SCRIPTS = {"Simplified": "prose/*.hans.tsv", "Traditional": "prose/*.hant.tsv"}


def spelling_units(folders: Sequence[Path], split: Split) -> list[Unit]:
    folder = f"sighan/{SPELLING_YEARS[split]}/Test"
    return sighan.read_test(*(find(folders, f"{folder}/*{x}.txt")[0] for x in ("Input", "Truth")))


def clean_sentences(folders: Sequence[Path], split: Split, sample: int) -> dict[str, list[str]]:
    """It returns a seeded sample of edited prose in each script."""
    pools = {script: read_prose(find(folders, files), split) for script, files in _SCRIPTS.items()}
    return {x: random.Random(0).sample(pool, min(sample, len(pool))) for x, pool in pools.items()}


class Found(NamedTuple):
    """A suspect, with what it takes to place it in its text and to fix it."""

    suspect: Suspect
    sentence: Passage
    normalised: Normalised

    @property
    def span(self) -> Span:
        """It returns the span in the text.

        A gap counts as the character after it, even at the end.
        """
        start, end = self.normalised.in_sentence(self.suspect.span)
        if start == len(self.sentence.text):
            return Span(self.sentence.ends[-1], self.sentence.ends[-1] + 1)
        return self.sentence.source_span(Span(start, max(end, start + 1)))

    @property
    def answer(self) -> Answer:
        return Answer(self.span.start + 1, self.span.end, self.suspect.kind)

    def fixes(self, engine: Chinese, text: str) -> tuple[str, ...]:
        """It returns the fixes in the text's script.

        The tasks' ambiguous texts are all Traditional.
        """
        edits = engine.edits(self.sentence.text, self.normalised, self.suspect)
        script = script_of(text) or "traditional"
        return next((x.replacements for x in edits if x.dialect in ("", script)), ())


def found_in(engine: Chinese, text: str, *, grammar_only: bool = False) -> Iterator[Found]:
    """It yields the suspects in each sentence of the text. Fixes are slow, and are left out."""
    for sentence in sentences(text, "plaintext"):
        if language_of(sentence.text) == "zh":
            normalised = normalise(sentence.text)
            tagged = engine.tagger.tag(sentence.text, normalised)
            suspects = tagged.grammar if grammar_only else tagged.merged()
            yield from (Found(suspect, sentence, normalised) for suspect in suspects)
