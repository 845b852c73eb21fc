"""A document in, findings out."""

from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, Self

from gec_lsp.checking.cache import Answers
from gec_lsp.checking.engine_input import engine_input
from gec_lsp.checking.findings import Finding, placed, with_governor
from gec_lsp.checking.passes.prose import Prose
from gec_lsp.checking.passes.table import PASSES, Pass, findings_of
from gec_lsp.checking.selection import is_on, languages_to_check, sensitivity_for
from gec_lsp.checking.terms import Terms
from gec_lsp.checking.workers import CachedWorker, Workers
from gec_lsp.config.configuration import Configuration
from gec_lsp.config.dictionary import respells_accepted
from gec_lsp.config.ignored import key_of
from gec_lsp.config.settings import Settings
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
    origin: Pass | None = None  # None for a model's.
    recorded: bool = False  # Whether the baseline has it. Only an editor keeps such a mark.

    @property
    def span(self) -> Span:
        return Span(self.finding.start, self.finding.end)

    def moved(self, by: int, sentence: Span | None = None) -> "Mark":
        finding = replace(self.finding, start=self.finding.start + by, end=self.finding.end + by)
        start, end = self.sentence
        return self._replace(finding=finding, sentence=sentence or Span(start + by, end + by))


Placed = tuple[Mark, Passage]  # With its sentence.


class DocumentCheck:
    """The check of one text, which advances a batch at a time.

    The sentence at `focus` goes first. If one language's model fails, `advance` raises, and the
    other language can still be checked. `only` chooses, by their place, the sentences to send.
    Those of the same wording elsewhere get their findings too. A part of a document is given the
    `terms` of the whole, and goes without the passes that count. What the others find is there
    from the start, also in the languages whose model has `failed` before.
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
        failed: Iterable[Language] = (),
    ) -> None:
        if format not in FORMATS:
            raise CheckError(f"the format must be one of {FORMAT_NAMES}, not {format!r}")
        # Most of a notebook is its outputs, which are not read.
        if len(source) > LARGEST_DOCUMENT * (4 if format == "jupyter" else 1):
            raise CheckError(TOO_LARGE)
        self._source, self._configuration = source, configuration or Configuration()
        self._workers = workers
        self.options = self._configuration.parse_options
        found = sentences(source, format, self.options)
        self.outline = sorted((sentence.span, sentence.text) for sentence in found)
        # By what a worker is asked. So are `_answers`, `_waiting` and `_unchecked`.
        self._occurrences: dict[str, list[Passage]] = {}
        for sentence in found:
            self._occurrences.setdefault(engine_input(sentence), []).append(sentence)
        self._inputs = sorted((x.span, q) for q, same in self._occurrences.items() for x in same)
        self._answers: dict[str, tuple[CachedWorker, tuple[Edit, ...]]] = {}
        self._marks: list[Mark] = []
        self.terms = terms or Terms(source, (sentence.text for sentence in found))
        self._prose = Prose(source, format, found, self._settings, self.terms)
        self.passes = [x for x in PASSES.values() if not (terms and x.document_wide)]
        self._by_passes = self._pass_marks()
        # The starts of the sentences that a directive or a link elsewhere has a say in.
        self.context_dependent = {
            x.starts[0] for x in found if any(x.suppressions) or same_name in x.guards
        }
        self.warnings = list(self._warnings())

        languages = languages_to_check(self._settings) - set(failed)
        self._waiting: dict[Language, deque[str]] = {}
        first = self._index(focus)
        rows = self._inputs[first:] + self._inputs[:first]
        for text in dict.fromkeys(x for span, x in rows if not only or only(span)):
            if (language := language_of(self._occurrences[text][0].text)) and language in languages:
                self._waiting.setdefault(language, deque()).append(text)
        self._unchecked = {text for texts in self._waiting.values() for text in texts}
        for language in list(self._waiting):
            with suppress(CheckError):  # A pack that cannot be read fails later, in `advance`.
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
        """It returns the sentences that have yet to be sent."""
        return {language: list(texts) for language, texts in self._waiting.items()}

    def _index(self, offset: int) -> int:
        return max(0, bisect_right(self.outline, offset, key=lambda row: row[0].start) - 1)

    def is_unchecked(self, offset: int) -> bool:
        """It returns whether the sentence there has yet to get its answer."""
        if not self.outline:
            return False
        span, text = self._inputs[self._index(offset)]
        return span.start <= offset <= span.end and text in self._unchecked

    def prioritise(self, offset: int) -> None:
        """It moves the sentences from there on to the front. Not to be called in `advance`."""
        first = self._index(offset)
        languages = {text: x for x, texts in self._waiting.items() for text in texts}
        waiting: dict[Language, deque[str]] = {}
        for _, text in self._inputs[first:] + self._inputs[:first]:
            if language := languages.pop(text, None):
                waiting.setdefault(language, deque()).append(text)
        self._waiting = waiting

    def _recall(self, language: Language) -> None:
        texts = self._waiting[language]
        if worker := self._workers.of(language, self._settings):
            self._add_answers(worker, worker.recall(texts))
        if worker and (unknown := deque(x for x in texts if x in self._unchecked)):
            self._waiting[language] = unknown
        else:
            del self._waiting[language]

    def _add_answers(self, worker: CachedWorker, answers: Answers) -> None:
        for text, edits in answers.items():
            if edits:
                self._answers[text] = worker, edits
                self._marks += list(self._model_marks(text, self._settings.sensitivity))
            self._unchecked.discard(text)

    @property
    def language(self) -> Language:
        """It returns the language of the next batch."""
        return next(iter(self._waiting))

    def advance(self, report: Report, most: int | None = None) -> None:
        language, texts = self.language, self._waiting[self.language]
        try:
            worker = self._workers.of(language, self._settings)
            assert worker
            batch = [texts.popleft() for _ in range(min(most or worker.batch, len(texts)))]
            self._add_answers(worker, worker.correct(batch, report))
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
        """It returns the marks so far, in order. It may be called during `advance`."""
        return self._sorted(self._marks[:])

    def recordable(self, marks: Iterable[Mark]) -> Iterator[Placed]:
        """It yields those that a baseline can record."""
        return ((x, self._by_span[x.sentence]) for x in marks if x.finding.code != SKIPPED)

    @cached_property
    def _by_span(self) -> dict[Span, Passage]:
        return {x.span: x for x in self._prose.sentences}

    def findings(self, sensitivity: Sensitivity | None = None) -> list[Finding]:
        """It returns the findings so far, in order, by default at the configured sensitivity."""
        if sensitivity in (None, self._settings.sensitivity):
            return [mark.finding for mark in self.marks()]
        assert sensitivity
        found = (mark for text in self._answers for mark in self._model_marks(text, sensitivity))
        return [mark.finding for mark in self._sorted(found)]

    def _sorted(self, marks: Iterable[Mark]) -> list[Mark]:
        """It returns the model's marks merged with the passes', in order and with no overlap."""
        kept, overridden = [], set[Mark]()
        for mark in marks:
            others = () if mark.finding.code == SKIPPED else self._by_passes.get(mark.sentence, ())
            rivals = [x for x in others if x.span.overlaps(mark.span)]
            if all(x.origin and x.origin.yields_to_model for x in rivals):
                kept.append(mark)
                overridden.update(rivals)
        remaining = (x for found in self._by_passes.values() for x in found if x not in overridden)
        return sorted([*remaining, *kept], key=lambda mark: mark.finding.start)

    def _pass_marks(self) -> dict[Span, list[Mark]]:
        """It returns the passes' marks, by sentence."""
        marks: dict[Span, list[Mark]] = {}
        for rows in findings_of(
            self._prose,
            self.passes,
            lambda x: _is_wanted(x.edit, x.sentence.text, self._configuration),
        ):
            by_start = {x.edit.start: (origin, x) for origin, x in rows}
            for edit, mark in self._placed(rows[0][1].sentence, [x.edit for _, x in rows]):
                origin, found = by_start[edit.start]
                finding = replace(mark.finding, end=mark.finding.end + found.takes_space)
                mark = mark._replace(finding=with_governor(finding, found.related), origin=origin)
                marks.setdefault(mark.sentence, []).append(mark)
        return marks

    def _warnings(self) -> Iterator[Mark]:
        """It yields the passes' warnings, which are not findings and fail no check."""
        for origin, edit in ((x, edit) for x in self.passes for edit in x.warns(self._prose)):
            span = Span(edit.start, edit.end)
            alone = replace(edit, start=0, end=span.end - span.start), span.of(self._source)
            dismissed = key_of(*alone) in self._configuration.ignored
            if _is_wanted(*alone, self._configuration) and not dismissed:
                finding = Finding(*span, edit.code, edit.message, (), 1.0)
                yield Mark(finding, span, key_of(*alone), origin)

    def _model_marks(self, asked: str, sensitivity: Sensitivity) -> Iterator[Mark]:
        (worker, edits), wanted = self._answers[asked], self._configuration
        text = self._occurrences[asked][0].text

        def threshold(code: str) -> float:
            return worker.threshold(sensitivity_for(wanted.settings, code) or sensitivity, code)

        shown = [
            x
            for x in edits
            if x.confidence >= threshold(x.code)
            and x.end <= len(text)  # A pool's answer is not trusted to stay in the sentence.
            and not any(row.vetoes(self._prose, text, x) for row in self.passes)
            and _is_wanted(x, text, wanted)
        ]
        for sentence in self._occurrences[asked] if shown else ():
            yield from (mark for _, mark in self._placed(sentence, shown))

    def _placed(self, sentence: Passage, edits: list[Edit]) -> Iterator[tuple[Edit, Mark]]:
        in_chinese = self._configuration.in_chinese
        shown = [
            replace(x, message=x.chinese_message) if in_chinese and x.chinese_message else x
            for x in edits
            if _key(x, sentence) not in self._configuration.ignored
        ]
        for edit, finding in placed(self._source, sentence, shown):
            if not sentence.is_suppressed(Span(finding.start, finding.end), finding.code):
                yield edit, Mark(finding, sentence.span, _key(edit, sentence))


def _key(edit: Edit, sentence: Passage) -> str:
    return key_of(*unmasked(edit, sentence))


def _is_wanted(edit: Edit, sentence: str, configuration: Configuration) -> bool:
    return (
        is_on(configuration.settings, edit.code)
        and edit.confidence >= configuration.settings.min_confidence
        and not respells_accepted(edit, sentence, configuration.words)
    )
