"""The corpora of native writers' text, as units for the pools."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from gec_lsp.core.text import replace
from gec_lsp.engines.chinese.confusions import trimmed_edit
from gec_lsp.engines.chinese.normalisation import normalise
from gec_lsp.engines.chinese.words import is_han
from gec_lsp.lab.corpora import ecspell
from gec_lsp.lab.corpora.fixes import read_fixes
from gec_lsp.lab.corpora.proofread import Mark, Proofread, read_labels, read_proofread
from gec_lsp.lab.corpora.prose import manuals_with_documents, with_stand_ins
from gec_lsp.lab.corpora.units import Unit
from gec_lsp.lab.corpora.written import read_written
from gec_lsp.lab.training.chinese.alignment import mistakes_between
from gec_lsp.lab.training.chinese.recipe import Corpus, Pool


def as_unit(source: str, target: str, document: str = "") -> Unit:
    """It returns the normalised source, with the mistakes that the target corrects."""
    source, target = (normalise(with_stand_ins(x)).text for x in (source, target))
    return Unit(document or target, source, tuple(mistakes_between(source, target)), target)


def _from_marks(sentence: Proofread, document: str = "") -> Unit:
    """It returns a unit with the sure mistakes in Chinese words. Other edits are applied."""

    def is_taught(mark: Mark) -> bool:
        span, fix = trimmed_edit(mark.start, mark.span.of(sentence.text), mark.new)
        return mark.sure and any(map(is_han, span.of(sentence.text) + fix))

    made = [(x.span, x.new) for x in sentence.readings[0] if not is_taught(x)]
    return as_unit(replace(sentence.text, made), sentence.corrected(optional=True), document)


def _of_manuals(corpus: Corpus, folders: Sequence[Path]) -> Iterator[Unit]:
    documents = {y: x for x, y in manuals_with_documents(corpus.paths(folders))}
    if not corpus.labels:
        yield from (Unit(x, with_stand_ins(text)) for text, x in documents.items())
    for sentence in read_labels(corpus.label_paths(folders), documents):
        document = documents[sentence.text]
        if corpus.kind == "slips":  # Its edits put the mistakes in.
            yield as_unit(sentence.corrected(), sentence.text, document)
        else:
            yield _from_marks(sentence, document)


def _read(corpus: Corpus, folders: Sequence[Path]) -> tuple[Iterator[Unit], Pool | None, Pool]:
    """It returns the units, and the pools for those with mistakes and for correct text."""
    paths = corpus.paths(folders)
    match corpus.kind:
        case "ecspell":
            units = (x for path in paths for x in ecspell.read_split(path, "training"))
            return units, "spelling", "corrected"
        case "fixes" | "doubtful":
            units = (as_unit(x.source, x.target) for x in read_fixes(paths))
            return units, "fixes" if corpus.kind == "fixes" else None, "technical"
        case "proofread":
            return map(_from_marks, read_proofread(paths)), "marked", "proofread"
        case "sentences":
            units = (as_unit(x.source, x.target) for x in read_written(paths))
            return units, "written", "counter"
        case "slips":
            return _of_manuals(corpus, folders), "written", "technical"
        case "flagged":
            return _of_manuals(corpus, folders), "marked", "flagged"
    return _of_manuals(corpus, folders), "marked", "proofread" if corpus.labels else "technical"


def native_units(corpus: Corpus, folders: Sequence[Path]) -> Iterator[tuple[Pool, Unit]]:
    """It yields each unit with its pool. A sentence with mistakes also gives its correction."""
    units, mistaken, correct = _read(corpus, folders)
    for unit in units:
        if unit.mistakes and mistaken:
            yield mistaken, unit
        yield correct, Unit(unit.id, unit.correction or unit.text)
