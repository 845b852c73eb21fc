"""A document in, findings out."""

from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, Self

from gec_lsp.checking.cache import Answers
from gec_lsp.checking.findings import Finding, placed
from gec_lsp.checking.terms import Terms
from gec_lsp.checking.workers import CachedWorker, Workers
from gec_lsp.config.configuration import Configuration
from gec_lsp.config.dictionary import respells
from gec_lsp.config.ignored import key_of
from gec_lsp.config.settings import Settings
from gec_lsp.core.chinese_script import script_of
from gec_lsp.core.edit import Edit, Sensitivity
from gec_lsp.core.errors import CheckError
from gec_lsp.core.languages import Language
from gec_lsp.core.progress import CHECKING, Report
from gec_lsp.core.text import Span
from gec_lsp.prose.formats.table import FORMAT_NAMES, FORMATS, sentences
from gec_lsp.prose.language import language_of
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
    Those of the same wording elsewhere get their findings too.
    """

    def __init__(
        self,
        workers: CachedWorker | Workers,
        source: str,
        format: str,
        configuration: Configuration | None = None,
        focus: int = 0,
        only: Callable[[Span], bool] | None = None,
    ) -> None:
        if format not in FORMATS:
            raise CheckError(f"the format must be one of {FORMAT_NAMES}, not {format!r}")
        if len(source) > LARGEST_DOCUMENT:
            raise CheckError(TOO_LARGE)
        self._source, self._configuration = source, configuration or Configuration()
        self._pool = workers
        found = sentences(source, format)
        self.outline = sorted((_whole(sentence), sentence.text) for sentence in found)
        self._places: dict[str, list[Passage]] = {}
        for sentence in found:
            self._places.setdefault(sentence.text, []).append(sentence)
        self._answers: dict[str, tuple[CachedWorker, tuple[Edit, ...]]] = {}
        self._marks: list[Mark] = []
        self._terms = Terms(source, (sentence.text for sentence in found))

        self._waiting: dict[Language, deque[str]] = {}
        first = self._index(focus)
        rows = self.outline[first:] + self.outline[:first]
        for text in dict.fromkeys(x for span, x in rows if not only or only(span)):
            if (language := language_of(text)) and language in self._settings.languages:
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

    def _index(self, offset: int) -> int:
        return max(0, bisect_right(self.outline, offset, key=lambda row: row[0].start) - 1)

    def is_unchecked(self, offset: int) -> bool:
        """Whether the sentence there has yet to get its answer."""
        if not self.outline:
            return False
        span, text = self.outline[self._index(offset)]
        return span.start <= offset <= span.end and text in self._unchecked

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
        return sorted(self._marks[:], key=lambda mark: mark.finding.start)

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
        found = (mark.finding for text in self._answers for mark in self._marked(text, sensitivity))
        return sorted(found, key=lambda finding: finding.start)

    @cached_property
    def _script(self) -> str:
        return script_of(self._source) or "simplified"

    def _suits(self, edit: Edit) -> bool:
        """The document decides the script of a fix, where its sentence is the same in both."""
        return edit.dialect in ("", self._settings.dialect) or edit.dialect == self._script

    def _marked(self, text: str, sensitivity: Sensitivity) -> Iterator[Mark]:
        (worker, edits), wanted = self._answers[text], self._configuration
        shown = [
            replace(x, message=x.chinese_message) if wanted.in_chinese and x.chinese_message else x
            for x in edits
            if x.confidence >= worker.threshold(sensitivity, x.code)
            and self._suits(x)
            and x.term not in self._terms
            and _is_wanted(x, text, wanted)
        ]
        for sentence in self._places[text] if shown else ():
            for edit, finding in placed(self._source, sentence, shown):
                yield Mark(finding, _whole(sentence), key_of(edit, text))


def _whole(sentence: Passage) -> Span:
    return sentence.source_span(Span(0, len(sentence.text)))


def _is_wanted(edit: Edit, sentence: str, configuration: Configuration) -> bool:
    return (
        not edit.code.startswith(configuration.settings.ignore)
        and not respells(edit, sentence, configuration.words)
        and key_of(edit, sentence) not in configuration.ignored
    )
