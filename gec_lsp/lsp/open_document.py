"""All that the server knows of an open document."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field

from gec_lsp.checking.document import Mark, Placed
from gec_lsp.config.configuration import Configuration
from gec_lsp.core.text import Change
from gec_lsp.lsp.caret import Caret
from gec_lsp.lsp.diagnostics import Result
from gec_lsp.lsp.documents import Document
from gec_lsp.lsp.states import State
from gec_lsp.lsp.window import Parsed


@dataclass
class OpenDocument:
    """The offsets of `marks` always belong to `document`."""

    document: Document
    configuration: Configuration
    paused: bool = False
    focus: int = 0  # Where the writer last edited or looked. Checks start there.
    state: State = field(default_factory=State)
    pending: asyncio.Task[None] | asyncio.TimerHandle | None = None  # Its state's check or timer.
    marks: Sequence[Mark] = ()
    recorded: Sequence[Placed] = ()  # Those of its last check that the baseline has.
    caret: Caret | None = None
    autosaving: bool = False  # Whether the editor has announced a save of its own.
    # The steps that the text has taken under a check that goes on.
    typed: list[Sequence[Change]] = field(default_factory=list)
    parsed: Parsed | None = None
    published: Result | None = None
    failure: str | None = None
    # By its last check, how many characters are in a language that is checked, and how many not.
    readable: int = 0
    foreign: int = 0
    has_result: bool = False  # Whether a check has ended since it was opened or resumed.

    @property
    def skip_reason(self) -> str | None:
        """It returns why it is not checked."""
        if not self.document.format:
            return "unknown format"
        return "excluded" if self.configuration.excluded else "paused" if self.paused else None

    @property
    def fault(self) -> str | None:
        """It returns why its result cannot be trusted."""
        return None if self.skip_reason else next(iter(self.configuration.errors), self.failure)

    def result(self) -> Result:
        text, caret = self.document.lines.text, self.caret
        shown = [x for x in self.marks if not (caret and caret.defers(text, x))]
        return Result(self.document, self.configuration, shown)
