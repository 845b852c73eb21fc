"""A document in, findings out."""

from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, Self

from gec_lsp.checking.cache import Answers
from gec_lsp.checking.directives import unmatched
from gec_lsp.checking.findings import Finding, placed
from gec_lsp.checking.house_terms import apart, house_terms
from gec_lsp.checking.selection import is_on, languages_to_check, own_sensitivity
from gec_lsp.checking.terms import Terms
from gec_lsp.checking.workers import CachedWorker, Workers
from gec_lsp.config.configuration import Configuration
from gec_lsp.config.dictionary import respells
from gec_lsp.config.ignored import key_of
from gec_lsp.config.settings import Settings
from gec_lsp.core.chinese_script import script_of
from gec_lsp.core.codes import SKIPPED
from gec_lsp.core.edit import Edit, Sensitivity
from gec_lsp.core.errors import CheckError
from gec_lsp.core.languages import Language
from gec_lsp.core.progress import CHECKING, Report
from gec_lsp.core.text import Span
from gec_lsp.prose.formats.anchors import same_name
from gec_lsp.prose.formats.table import FORMAT_NAMES, FORMATS, sentences
from gec_lsp.prose.language import language_of
from gec_lsp.prose.masks import unmasked
from gec_lsp.prose.passage import Passage

LARGEST_DOCUMENT = 5_000_000  # characters
TOO_LARGE = f"the text is over the limit of {LARGEST_DOCUMENT:,} characters"


class Mark(NamedTuple):
    """A finding, with what an editor needs to act on it."""

    finding: Finding
    sentence: Span  # In the source.
    key: str  # What it is known by, if it is dismissed.

    def moved(self, by: int, sentence: Span | None = None) -> "Mark":
        finding = replace(self.finding, start=self.finding.start + by, end=self.finding.end + by)
        start, end = self.sentence
        return Mark(finding, sentence or Span(start + by, end + by), self.key)


class DocumentCheck:
    """The check of one text, which advances a batch at a time.

    The sentence at `focus` goes first. If one language's model fails, `advance` raises, and the
    other language can still be checked. `only` chooses, by their place, the sentences to send.
    Those of the same wording elsewhere get their findings too. A part of a document is given the
    `terms` of the whole.
    """

    def __init__(
        self,
        workers: CachedWorker | Workers,
        source: str,
        format: str,
        configuration: Configuration | None = None,
        focus: int = 0,
        only: Callable[[Span], bool] | None = None,
        terms: Terms | None = None,
    ) -> None:
        if format not in FORMATS:
            raise CheckError(f"the format must be one of {FORMAT_NAMES}, not {format!r}")
        # Most of a notebook is its outputs, which are not read.
        if len(source) > LARGEST_DOCUMENT * (4 if format == "jupyter" else 1):
            raise CheckError(TOO_LARGE)
        self._source, self._configuration = source, configuration or Configuration()
        self._pool = workers
        self.options = self._settings.reading
        found = sentences(source, format, self.options)
        self.outline = sorted((_whole(sentence), sentence.text) for sentence in found)
        self._places: dict[str, list[Passage]] = {}
        for sentence in found:
            self._places.setdefault(sentence.text, []).append(sentence)
        self._answers: dict[str, tuple[CachedWorker, tuple[Edit, ...]]] = {}
        self._marks: list[Mark] = []
        self.terms = terms or Terms(source, (sentence.text for sentence in found))
        self._house = house_terms(self._settings.terms)
        self._house_marks = self._with_house_terms(format)
        # The starts of the sentences that a directive or a link elsewhere has a say in.
        self.tied = {x.starts[0] for x in found if any(x.silences) or same_name in x.guards}
        self.warnings = list(self._warnings(found))

        languages = languages_to_check(self._settings)
        self._waiting: dict[Language, deque[str]] = {}
        first = self._index(focus)
        rows = self.outline[first:] + self.outline[:first]
        for text in dict.fromkeys(x for span, x in rows if not only or only(span)):
            if (language := language_of(text)) and language in languages:
                self._waiting.setdefault(language, deque()).append(text)
        self._unchecked = {text for texts in self._waiting.values() for text in texts}
        for language in list(self._waiting):
            with suppress(CheckError):  # A pack that cannot be read fails in its own turn.
                self._recall(language)
        self.total = self.remaining

    @property
    def _settings(self) -> Settings:
        return self._configuration.settings

    @property
    def remaining(self) -> int:
        return sum(map(len, list(self._waiting.values())))

    @property
    def waiting(self) -> dict[Language, list[str]]:
        """The sentences that have yet to be sent."""
        return {language: list(texts) for language, texts in self._waiting.items()}

    def _index(self, offset: int) -> int:
        return max(0, bisect_right(self.outline, offset, key=lambda row: row[0].start) - 1)

    def is_unchecked(self, offset: int) -> bool:
        """Whether the sentence there has yet to get its answer."""
        if not self.outline:
            return False
        span, text = self.outline[self._index(offset)]
        return span.start <= offset <= span.end and text in self._unchecked

    def look_at(self, offset: int) -> None:
        """The sentences from there on go next. It may not be called during `advance`."""
        first = self._index(offset)
        languages = {text: x for x, texts in self._waiting.items() for text in texts}
        waiting: dict[Language, deque[str]] = {}
        for _, text in self.outline[first:] + self.outline[:first]:
            if language := languages.pop(text, None):
                waiting.setdefault(language, deque()).append(text)
        self._waiting = waiting

    def _recall(self, language: Language) -> None:
        texts = self._waiting[language]
        if worker := self._pool.of(language, self._settings):
            self._learn(worker, worker.recall(texts))
        if worker and (unknown := deque(x for x in texts if x in self._unchecked)):
            self._waiting[language] = unknown
        else:
            del self._waiting[language]

    def _learn(self, worker: CachedWorker, answers: Answers) -> None:
        for text, edits in answers.items():
            if edits:
                self._answers[text] = worker, edits
                self._marks += list(self._marked(text, self._settings.sensitivity))
            self._unchecked.discard(text)

    @property
    def language(self) -> Language:
        """That of the next batch."""
        return next(iter(self._waiting))

    def advance(self, report: Report, most: int | None = None) -> None:
        language, texts = self.language, self._waiting[self.language]
        try:
            worker = self._pool.of(language, self._settings)
            assert worker
            batch = [texts.popleft() for _ in range(min(most or worker.batch, len(texts)))]
            self._learn(worker, worker.correct(batch, report))
        except CheckError:
            texts.clear()
            raise
        finally:
            if not texts:
                del self._waiting[language]

    def finish(self, report: Report) -> Self:
        while self.remaining:
            self.advance(report)
            report(CHECKING, 1 - self.remaining / self.total)
        return self

    def marks(self) -> list[Mark]:
        """For the sentences checked so far, in order. It may be called during `advance`."""
        return self._sorted(self._marks[:])

    def sentence_of(self, mark: Mark) -> Passage:
        return self._by_span[mark.sentence]

    @cached_property
    def _by_span(self) -> dict[Span, Passage]:
        return {_whole(x): x for places in self._places.values() for x in places}

    def findings(self, sensitivity: Sensitivity | None = None) -> list[Finding]:
        """For the sentences checked so far, in order. By default at the configured sensitivity."""
        if sensitivity in (None, self._settings.sensitivity):
            return [mark.finding for mark in self.marks()]
        assert sensitivity
        found = (mark for text in self._answers for mark in self._marked(text, sensitivity))
        return [mark.finding for mark in self._sorted(found)]

    def _sorted(self, marks: Iterable[Mark]) -> list[Mark]:
        """With the house terms', which wait for no model."""
        house = (mark for found in self._house_marks.values() for mark in found)
        return sorted([*house, *marks], key=lambda mark: mark.finding.start)

    def _with_house_terms(self, format: str) -> dict[Span, list[Mark]]:
        """By sentence."""
        found: dict[Span, list[Mark]] = {}
        for text, edits in self._house.edits(list(self._places), format):
            wanted = apart([x for x in edits if _is_wanted(x, text, self._configuration)])
            for mark in self._placed(text, wanted):
                found.setdefault(mark.sentence, []).append(mark)
        return found

    def _warnings(self, found: list[Passage]) -> Iterator[Mark]:
        """They are not findings, and fail no check."""
        for edit in unmatched(self._source, found, [term.code for term in self._settings.terms]):
            span = Span(edit.start, edit.end)
            alone = replace(edit, start=0, end=span.end - span.start), span.of(self._source)
            dismissed = key_of(*alone) in self._configuration.ignored
            if _is_wanted(*alone, self._configuration) and not dismissed:
                yield Mark(Finding(*span, edit.code, edit.message, (), 1.0), span, key_of(*alone))

    @cached_property
    def _script(self) -> str:
        return script_of(self._source) or "simplified"

    def _suits(self, edit: Edit) -> bool:
        """The document decides the script of a fix, where its sentence is the same in both."""
        return edit.dialect in ("", self._settings.dialect) or edit.dialect == self._script

    def _marked(self, text: str, sensitivity: Sensitivity) -> Iterator[Mark]:
        (worker, edits), wanted = self._answers[text], self._configuration

        def threshold(code: str) -> float:
            return worker.threshold(own_sensitivity(wanted.settings, code) or sensitivity, code)

        shown = [
            x
            for x in edits
            if x.confidence >= threshold(x.code)
            and self._suits(x)
            and x.term not in self.terms
            and not respells(x, text, self._house.accepted)
            and _is_wanted(x, text, wanted)
        ]
        for mark in self._placed(text, shown):
            # A house term wins over the model, so that any two fixes can be made together.
            rivals = (_span(x.finding) for x in self._house_marks.get(mark.sentence, ()))
            if mark.finding.code == SKIPPED or not any(map(_span(mark.finding).overlaps, rivals)):
                yield mark

    def _placed(self, text: str, edits: list[Edit]) -> Iterator[Mark]:
        in_chinese = self._configuration.in_chinese
        shown = [
            replace(x, message=x.chinese_message) if in_chinese and x.chinese_message else x
            for x in edits
        ]
        for sentence in self._places[text] if shown else ():
            kept = [x for x in shown if _key(x, sentence) not in self._configuration.ignored]
            for edit, finding in placed(self._source, sentence, kept):
                if not sentence.is_silenced(_span(finding), finding.code):
                    yield Mark(finding, _whole(sentence), _key(edit, sentence))


def _span(finding: Finding) -> Span:
    return Span(finding.start, finding.end)


def _key(edit: Edit, sentence: Passage) -> str:
    return key_of(*unmasked(edit, sentence))


def _whole(sentence: Passage) -> Span:
    return sentence.source_span(Span(0, len(sentence.text)))


def _is_wanted(edit: Edit, sentence: str, configuration: Configuration) -> bool:
    return (
        is_on(configuration.settings, edit.code)
        and edit.confidence >= configuration.settings.min_confidence
        and not respells(edit, sentence, configuration.words)
    )
