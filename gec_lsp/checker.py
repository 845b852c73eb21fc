"""A document in, findings out."""

import logging
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, Self

from gec_lsp.configuration import Configuration
from gec_lsp.corrector import Corrector, Correctors
from gec_lsp.dictionary import respells
from gec_lsp.edits.edit import Edit
from gec_lsp.errors import CheckError
from gec_lsp.findings import Finding, placed
from gec_lsp.ignored import key_of
from gec_lsp.layers import flags
from gec_lsp.progress import CHECKING, Report, announcer
from gec_lsp.prose.formats import FORMATS, sentences
from gec_lsp.prose.language import language_of
from gec_lsp.prose.passage import Passage
from gec_lsp.settings import Sensitivity, Settings
from gec_lsp.text import Language, Span

__all__ = ["LARGEST_DOCUMENT", "TOO_LARGE", "Check", "Checker", "Corrector", "Correctors", "Mark"]

LARGEST_DOCUMENT = 5_000_000  # characters
TOO_LARGE = f"the text is over the limit of {LARGEST_DOCUMENT:,} characters"

_log = logging.getLogger("gec_lsp")


class Mark(NamedTuple):
    """A finding, with what an editor needs to act on it."""

    finding: Finding
    sentence: Span  # In the source.
    key: str  # What it is known by, if it is dismissed.


class Check:
    """The check of one text, which advances a batch at a time.

    If one language's model fails, the other language is still checked. `failures` says why, and
    `finish` raises.
    """

    def __init__(
        self,
        correctors: Corrector | Correctors,
        source: str,
        format: str,
        configuration: Configuration | None = None,
    ) -> None:
        if format not in FORMATS:
            raise CheckError(f"the format must be one of {', '.join(FORMATS)}, not {format!r}")
        if len(source) > LARGEST_DOCUMENT:
            raise CheckError(TOO_LARGE)
        self._source, self._configuration = source, configuration or Configuration()
        self.failures: list[CheckError] = []
        self._places: dict[str, list[Passage]] = {}
        for sentence in sentences(source, format):
            self._places.setdefault(sentence.text, []).append(sentence)
        self._correctors: dict[str, Corrector] = {}
        self._edits: dict[str, tuple[Edit, ...]] = {}
        self._route(correctors)
        self._waiting = deque(
            x for x in self._places if x in self._correctors and x not in self._edits
        )
        self.total = len(self._waiting)

    def _route(self, correctors: Corrector | Correctors) -> None:
        settings = self._configuration.settings
        texts: dict[Language | None, list[str]] = {}
        for text in self._places:
            texts.setdefault(language_of(text), []).append(text)
        for language in set(settings.languages) & texts.keys():
            assert language
            try:
                if corrector := correctors.of(language, settings):
                    self._correctors |= dict.fromkeys(texts[language], corrector)
                    self._edits |= corrector.recall(texts[language])
            except CheckError as error:
                self.failures.append(error)

    @property
    def remaining(self) -> int:
        return len(self._waiting)

    def advance(self, report: Report) -> None:
        corrector = self._correctors[self._waiting[0]]
        ahead = [self._waiting.popleft() for _ in range(min(corrector.batch, self.remaining))]
        batch = [text for text in ahead if self._correctors[text] is corrector]
        self._waiting.extendleft(x for x in reversed(ahead) if self._correctors[x] is not corrector)
        try:
            self._edits |= corrector.correct(batch, report)
        except CheckError:
            self._waiting = deque(x for x in self._waiting if self._correctors[x] is not corrector)
            raise

    def finish(self, report: Report) -> Self:
        if self.failures:
            raise self.failures[0]
        while self.remaining:
            self.advance(report)
            report(CHECKING, 1 - self.remaining / self.total)
        return self

    def findings(self, sensitivity: Sensitivity | None = None) -> list[Finding]:
        """For the sentences checked so far, in order. By default at the configured sensitivity."""
        sensitivity = sensitivity or self._configuration.settings.sensitivity
        found = (mark.finding for text in self._edits for mark in self._marks(text, sensitivity))
        return sorted(found, key=lambda finding: finding.start)

    def _marks(self, text: str, sensitivity: Sensitivity) -> Iterator[Mark]:
        threshold, wanted = self._correctors[text].threshold(sensitivity), self._configuration
        edits = [
            replace(x, message=x.chinese_message) if wanted.in_chinese and x.chinese_message else x
            for x in self._edits[text]
            if x.confidence >= threshold and _is_wanted(x, text, wanted)
        ]
        for sentence in self._places[text] if edits else ():
            whole = sentence.source_span(Span(0, len(text)))
            for edit, finding in placed(self._source, sentence, edits):
                yield Mark(finding, whole, key_of(edit, text))


def _is_wanted(edit: Edit, sentence: str, configuration: Configuration) -> bool:
    return (
        edit.dialect in ("", configuration.settings.dialect)
        and not edit.code.startswith(configuration.settings.ignore)
        and not respells(edit, sentence, configuration.words)
        and key_of(edit, sentence) not in configuration.ignored
    )


class Checker:
    """Checks any number of texts. A language's worker process starts when it is first needed.

    A pack is the name of a shipped one, or a pack's folder. Use the checker in a `with` block, or
    call `close`, to stop the processes. It reads no settings file or dictionary.
    """

    def __init__(
        self,
        *,
        sensitivity: Sensitivity = Settings.sensitivity,
        english_pack: str = Settings.english_pack,
        chinese_pack: str = Settings.chinese_pack,
    ) -> None:
        given = flags(sensitivity=sensitivity, english_pack=english_pack, chinese_pack=chinese_pack)
        self._configuration = Configuration(Settings(**given.values, cache=False))
        self._correctors = Correctors()

    def check(self, text: str, *, format: str = "plaintext") -> list[Finding]:
        """The findings, in order. `format` is a name such as "markdown". May raise `CheckError`."""
        check = Check(self._correctors, text, format, self._configuration)
        return check.finish(announcer(_log.warning)).findings()

    def close(self) -> None:
        self._correctors.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
