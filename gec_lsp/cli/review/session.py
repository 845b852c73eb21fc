"""Where a review stands, and what each decision does. Every one is written at once."""

import json
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from gec_lsp.checking.findings import Finding
from gec_lsp.cli import fixes, inputs
from gec_lsp.cli.file_checker import FileChecker
from gec_lsp.cli.fixes import Fixes
from gec_lsp.cli.inputs import Source
from gec_lsp.cli.output import Output
from gec_lsp.cli.progress import FileProgress
from gec_lsp.cli.reports import Checked
from gec_lsp.cli.targets import Target
from gec_lsp.config.configuration import STORE, Configuration
from gec_lsp.config.dictionary import DICTIONARY, add_word
from gec_lsp.config.ignored import IGNORED, ignore_finding, prose_around
from gec_lsp.config.latex_project import with_project
from gec_lsp.core.atomic_write import save
from gec_lsp.core.codes import SKIPPED
from gec_lsp.core.errors import CheckError
from gec_lsp.core.folders import user_folder
from gec_lsp.core.git import repository_of
from gec_lsp.core.text import Span


@dataclass(frozen=True)
class Place:
    file: int = 0
    offset: int = 0  # The findings before it have been decided.
    accepted: frozenset[str] = frozenset()  # The codes whose fixes are made without asking.
    is_swept: bool = False  # Whether those have been made in this file.
    deeds: tuple[str, ...] = ()  # What became of each finding so far.


class Question(NamedTuple):
    source: Source
    checked: Checked  # With only the findings that are left, of which the first is asked about.

    @property
    def finding(self) -> Finding:
        return self.checked.findings[0]

    @property
    def span(self) -> Span:
        return Span(self.finding.start, self.finding.end)


class _Write(NamedTuple):
    path: Path
    old: bytes | None  # None: there was no such file.
    new: bytes


class _Decision(NamedTuple):
    before: Place
    writes: list[_Write]


@dataclass
class Session:
    """A file is checked again after each change, so no finding or key is out of date."""

    targets: Sequence[Target]
    file_checker: FileChecker
    output: Output
    encoding: str | None
    place: Place = field(default_factory=Place)
    _decisions: list[_Decision] = field(default_factory=list)
    _last: tuple[Source, Configuration, Checked] | None = None

    def question(self) -> Question | None:
        """None when no finding is left."""
        progress = FileProgress(len(self.targets))
        while self.place.file < len(self.targets):
            target = self.targets[self.place.file]
            try:
                source, checked = self._examined(target, progress)
                left = [x for x in checked.findings if x.start >= self.place.offset]
                if left and target.unfixable:
                    raise CheckError(target.unfixable)
                question = Question(source, checked._replace(findings=left))
                if left and self.place.accepted and not self.place.is_swept:
                    self.place = replace(self.place, is_swept=True)
                    self._sweep(question)
                    continue
                if left:
                    return question
            except CheckError as error:
                target.fail(error, self.output)
            self.place = replace(self.place, file=self.place.file + 1, offset=0, is_swept=False)
        return None

    def _examined(self, target: Target, progress: FileProgress) -> tuple[Source, Checked]:
        source = inputs.decode(target.path, inputs.read(target.path), self.encoding)
        configuration = self.file_checker.configuration(target.path)
        if not self._last or self._last[:2] != (source, configuration):
            with progress.of_file(self.place.file) as report:
                checked = self.file_checker.examine(source, target.format, report)
            self.output.fail_for_skipped(checked)
            mistakes = [x for x in checked.findings if x.code != SKIPPED]
            self._last = source, configuration, checked._replace(findings=mistakes)
        return source, self._last[2]

    def _sweep(self, question: Question) -> None:
        source, checked = question
        alike = [x for x in checked.findings if x.code in self.place.accepted]
        if findings := fixes.fitting(source, checked._replace(findings=alike), self.output):
            self._decisions[-1].writes.append(_saved(source, fixes.best(findings)))
            fixes.tell_of(checked._replace(findings=findings), self.output)
            self.place = replace(self.place, deeds=self.place.deeds + ("fixed",) * len(findings))

    def _decide(self, deed: str, offset: int, *writes: _Write) -> None:
        self._decisions.append(_Decision(self.place, list(writes)))
        self.place = replace(self.place, offset=offset, deeds=(*self.place.deeds, deed))

    def fix(self, question: Question, text: str) -> None:
        if not fixes.fits(question.source, text):
            raise CheckError(f"{question.source.codec} cannot hold ‘{text}’")
        write = _saved(question.source, [(question.span, text)])
        self._decide("fixed", question.span.start + len(text), write)

    def fix_as_typed(self, question: Question, text: str) -> None:
        if self.targets[self.place.file].format == "jupyter":  # Its prose lies in JSON strings.
            text = json.dumps(text, ensure_ascii=False)[1:-1]
        self.fix(question, text)

    def fix_all_alike(self, question: Question) -> None:
        self.fix(question, question.finding.replacements[0])
        accepted = self.place.accepted | {question.finding.code}
        self.place = replace(self.place, accepted=accepted, is_swept=False)

    def skip(self, question: Question) -> None:
        self._decide("skipped", question.span.end)

    def ignore(self, question: Question) -> Path:
        key = question.checked.fingerprints[question.finding]
        target = self.targets[self.place.file]
        reading = with_project(
            self.file_checker.configuration(target.path), Path(target.path)
        ).reading
        words = prose_around(question.source.text, target.format, reading, question.span)
        write = self._stored(question, IGNORED, lambda path: ignore_finding(path, key, words))
        self._decide("ignored", question.span.end, write)
        return write.path

    def add_word(self, question: Question, word: str) -> Path:
        write = self._stored(question, DICTIONARY, lambda path: add_word(path, word))
        self._decide("added to the dictionary", question.span.end, write)
        return write.path

    def _stored(self, question: Question, name: str, change: Callable[[Path], None]) -> _Write:
        """Beside the project's settings, or else in the repository, or the user's folder."""
        file = self.file_checker.configuration(question.source.path).file
        document = Path(os.path.abspath(question.source.path))  # noqa: PTH100 (as `configure` does)
        project = file.parent if file else repository_of(document)
        path = (project / STORE if project else user_folder()) / name
        old = inputs.read(str(path)) if path.exists() else None
        change(path)
        return _Write(path, old, inputs.read(str(path)))

    def undo(self) -> bool:
        """Whether there was a decision to take back. A file that has changed since is refused."""
        if not self._decisions:
            return False
        before, writes = self._decisions[-1]
        while writes:
            path, old, new = writes[-1]
            try:
                save(path, new, old or b"")
            except CheckError as error:
                raise CheckError(f"{path} was not restored: {error}") from error
            if old is None:
                path.unlink()
            writes.pop()
        self._decisions.pop()
        self.place = before
        return True


def _saved(source: Source, changes: Fixes) -> _Write:
    write = _Write(Path(source.path), source.data, fixes.fixed(source, changes).data)
    save(*write)
    return write
