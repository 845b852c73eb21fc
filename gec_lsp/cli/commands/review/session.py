"""The state of a review, and what each decision does. Each is written at once."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from gec_lsp.checking.findings import Finding
from gec_lsp.cli.files import fixes, inputs
from gec_lsp.cli.files.fixes import Fixes
from gec_lsp.cli.files.inputs import Source
from gec_lsp.cli.files.targets import Target
from gec_lsp.cli.reports.formats import Checked
from gec_lsp.cli.reports.output import Output
from gec_lsp.cli.reports.progress import FileProgress
from gec_lsp.cli.run.file_checker import FileChecker
from gec_lsp.config.configuration import STORE, Configuration
from gec_lsp.config.dictionary import DICTIONARY, add_word
from gec_lsp.config.ignored import IGNORED, ignore_finding, prose_around
from gec_lsp.config.latex_project import with_project
from gec_lsp.core.atomic_write import save
from gec_lsp.core.codes import SKIPPED
from gec_lsp.core.errors import CheckError
from gec_lsp.core.folders import user_folder
from gec_lsp.core.git import repository_of
from gec_lsp.core.text import Span, difference
from gec_lsp.prose.formats.table import sentences
from gec_lsp.prose.passage import Passage


@dataclass(frozen=True)
class State:
    file: int = 0
    text: str = ""  # As that file was last read.
    dismissed: frozenset[Span] = frozenset()  # Its findings that were decided on, and not fixed.
    # The codes whose fixes are made without asking, each with whether only the safe ones are.
    accepted: frozenset[tuple[str, bool]] = frozenset()
    is_auto_fixed: bool = False  # Whether those have been made in this file.
    outcomes: tuple[str, ...] = ()  # What became of each finding so far.

    def in_text(self, text: str) -> "State":
        """It returns it for the file as it is now. Wherever that changed, nothing is dismissed."""
        (start, end), new = difference(self.text, text)
        by = len(new) - (end - start)
        before = {x for x in self.dismissed if x.end <= start}
        after = {Span(x.start + by, x.end + by) for x in self.dismissed if x.start >= end}
        return replace(self, text=text, dismissed=frozenset(before | after))


class Prompt(NamedTuple):
    source: Source
    checked: Checked  # With only the findings that are left, of which the first is asked about.
    sentences: Sequence[Passage]  # All of the file's.

    @property
    def finding(self) -> Finding:
        return self.checked.findings[0]

    @property
    def span(self) -> Span:
        return Span(self.finding.start, self.finding.end)

    @property
    def sentence(self) -> Passage:
        """It returns the finding's sentence, and not a footnote or a cell that overlaps it."""
        start = self.finding.start
        around = [x for x in self.sentences if x.starts[0] <= start < x.ends[-1]]
        return max(around, key=lambda x: start in x.starts)


class _Write(NamedTuple):
    path: Path
    old: bytes | None  # None: there was no such file.
    new: bytes


class _Decision(NamedTuple):
    before: State
    writes: list[_Write]


@dataclass
class Session:
    """A file is checked again after each change, so no finding or key is out of date."""

    targets: Sequence[Target]
    file_checker: FileChecker
    output: Output
    encoding: str | None
    state: State = field(default_factory=State)
    _decisions: list[_Decision] = field(default_factory=list)
    _last: tuple[Source, Configuration, Prompt] | None = None

    def prompt(self) -> Prompt | None:
        """It returns the next finding to ask about, or None when none is left."""
        progress = FileProgress(len(self.targets))
        while self.state.file < len(self.targets):
            target = self.targets[self.state.file]
            try:
                source, checked, found = self._examined(target, progress)
                self.state = self.state.in_text(source.text)
                left = [x for x in checked.findings if (x.start, x.end) not in self.state.dismissed]
                if left and target.why_unfixable:
                    raise CheckError(target.why_unfixable)
                prompt = Prompt(source, checked._replace(findings=left), found)
                if left and self.state.accepted and not self.state.is_auto_fixed:
                    self.state = replace(self.state, is_auto_fixed=True)
                    self._fix_accepted(prompt)
                    continue
                if left:
                    return prompt
            except CheckError as error:
                target.fail(error, self.output)
            self.state = State(
                self.state.file + 1, accepted=self.state.accepted, outcomes=self.state.outcomes
            )
        return None

    def _examined(self, target: Target, progress: FileProgress) -> Prompt:
        source = inputs.load(target.path, self.encoding)
        configuration = self.file_checker.configuration(target.path)
        if not self._last or self._last[:2] != (source, configuration):
            with progress.of_file(self.state.file) as report:
                checked = self.file_checker.examine(source, target.format, report)
            self.output.fail_for_skipped(checked)
            mistakes = [x for x in checked.findings if x.code != SKIPPED]
            reading = with_project(configuration, Path(target.path)).parse_options
            found = sentences(source.text, target.format, reading) if mistakes else ()
            prompt = Prompt(source, checked._replace(findings=mistakes), found)
            self._last = source, configuration, prompt
        return self._last[2]

    def _fix_accepted(self, prompt: Prompt) -> None:
        source, checked, _ = prompt
        accepted = self.state.accepted
        alike = [x for x in checked.findings if {(x.code, x.safe), (x.code, False)} & accepted]
        findings = fixes.encodable_findings(source, checked._replace(findings=alike), self.output)
        if findings:
            self._decisions[-1].writes.append(_saved(source, fixes.best_fixes(findings)))
            fixes.report_fixes(checked._replace(findings=findings), self.output)
            self.state = replace(
                self.state, outcomes=self.state.outcomes + ("fixed",) * len(findings)
            )

    def _decide(self, outcome: str, *writes: _Write, dismissed: Span | None = None) -> None:
        self._decisions.append(_Decision(self.state, list(writes)))
        spans = self.state.dismissed | {dismissed} if dismissed else self.state.dismissed
        self.state = replace(self.state, dismissed=spans, outcomes=(*self.state.outcomes, outcome))

    def fix(self, prompt: Prompt, changes: Fixes) -> None:
        for _, text in changes:
            if not fixes.is_encodable(prompt.source, text):
                raise CheckError(f"{prompt.source.codec} cannot hold ‘{text}’")
        self._decide("fixed", _saved(prompt.source, changes))

    def fix_all_alike(self, prompt: Prompt) -> None:
        """It accepts this fix and its code's later ones. A safe one accepts only safe ones."""
        finding = prompt.finding
        self.fix(prompt, fixes.best_fixes([finding]))
        accepted = self.state.accepted | {(finding.code, finding.safe)}
        self.state = replace(self.state, accepted=accepted, is_auto_fixed=False)

    def skip(self, prompt: Prompt) -> None:
        self._decide("skipped", dismissed=prompt.span)

    def ignore(self, prompt: Prompt) -> Path:
        key = prompt.checked.fingerprints[prompt.finding]
        target = self.targets[self.state.file]
        reading = with_project(
            self.file_checker.configuration(target.path), Path(target.path)
        ).parse_options
        words = prose_around(prompt.source.text, target.format, reading, prompt.span)
        write = self._stored(prompt, IGNORED, lambda path: ignore_finding(path, key, words))
        self._decide("ignored", write)
        return write.path

    def add_word(self, prompt: Prompt, word: str) -> Path:
        write = self._stored(prompt, DICTIONARY, lambda path: add_word(path, word))
        self._decide("added to the dictionary", write, dismissed=prompt.span)
        return write.path

    def _stored(self, prompt: Prompt, name: str, change: Callable[[Path], None]) -> _Write:
        """It changes a file of the project, or else of the user, and returns that write."""
        file = self.file_checker.configuration(prompt.source.path).file
        document = Path(os.path.abspath(prompt.source.path))  # noqa: PTH100 (as `configure` does)
        project = file.parent if file else repository_of(document)
        path = (project / STORE if project else user_folder()) / name
        old = inputs.read(str(path)) if path.exists() else None
        change(path)
        return _Write(path, old, inputs.read(str(path)))

    def undo(self) -> bool:
        """It returns whether there was a decision to undo, and raises if a file changed since."""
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
        self.state = before
        return True


def _saved(source: Source, changes: Fixes) -> _Write:
    write = _Write(Path(source.path), source.data, fixes.apply_fixes(source, changes).data)
    save(*write)
    return write
