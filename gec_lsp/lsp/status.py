"""Telling the user what the server is doing, and what is wrong."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable, Sequence
from concurrent.futures import Future

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from gec_lsp.core.errors import CheckError
from gec_lsp.core.progress import CHECKING
from gec_lsp.lsp.capabilities import Client
from gec_lsp.lsp.diagnostics import SOURCE
from gec_lsp.lsp.progress import WorkDone

LONG_CHECK = 1.0  # Seconds after which a check shows that it is under way.


class Status:
    def __init__(self, server: LanguageServer) -> None:
        self.client = Client()
        self._server, self._state = server, ("idle", "")
        self._faults: set[str] = set()
        self._failure: str | None = None
        self._announced: set[str] = set()
        self._loading: dict[str, str] = {}  # What each language's worker is getting ready.
        self._bars: dict[str, WorkDone] = {}  # By their messages.
        self._timer: asyncio.TimerHandle | None = None
        self._slow = self._has_healthy_check = False
        # Sentences since the last rest: how many are answered, and how many each document has left.
        self._answered, self._remaining = 0, dict[str, int]()

    def say(self, message: str, kind: types.MessageType = types.MessageType.Error) -> None:
        self._server.window_show_message(types.ShowMessageParams(kind, _text(message)))

    def note(self, message: str) -> None:
        self.say(message, types.MessageType.Info)

    def ask(self, message: str, choices: Sequence[str], chosen: Callable[[str], object]) -> None:
        def answered(reply: Future[types.MessageActionItem | None]) -> None:
            item = None if reply.cancelled() or reply.exception() else reply.result()
            if item and item.title in choices:
                chosen(item.title)

        items = [types.MessageActionItem(x) for x in choices]
        params = types.ShowMessageRequestParams(types.MessageType.Info, _text(message), items)
        self._server.window_show_message_request(params).add_done_callback(answered)

    async def reporting(self, work: Awaitable[object]) -> object:
        try:
            return await work
        except CheckError as error:
            self.say(str(error))
            return None

    def faults(self, messages: Iterable[str]) -> None:
        """It shows each of the present faults once while it lasts, not at every keystroke."""
        said, self._faults = self._faults, set()
        for message in messages:
            if message not in said | self._faults:
                self.say(message)
            self._faults.add(message)

    def work(self, running: bool, busy: bool, failure: str | None, has_healthy_check: bool) -> None:
        """It updates the status. Only a long check is shown, and then until all are done.

        A failure stays on show while it is tried again, unless another check `has_healthy_check`.
        """
        self._failure, self._has_healthy_check = failure, has_healthy_check
        if running and not self._timer:
            self._timer = asyncio.get_running_loop().call_later(LONG_CHECK, self._mark_slow)
        elif self._timer and not running:
            self._timer.cancel()
            self._timer = None
        if not busy:
            self._slow, self._answered, self._remaining = False, 0, {}
        self._update()

    def advanced(self, uri: str, answered: int, remaining: int) -> None:
        self._answered += answered
        self._remaining[uri] = remaining
        if bar := self._bars.get(CHECKING):
            bar.show(self._done)

    def loading(self, language: str, message: str | None, done: float | None) -> None:
        """It shows a worker's progress. None means that it has answered or failed."""
        if message is None or message == CHECKING:
            self._loading.pop(language, None)
        else:
            self._loading[language] = message
            if self.client.progress:
                self._show(message, done)
            elif message not in self._announced:
                self._announced.add(message)
                self.note(message)
        self._update()

    @property
    def _done(self) -> float:
        return self._answered / (self._answered + sum(self._remaining.values()) or 1)

    def _mark_slow(self) -> None:
        self._slow = True
        self._update()

    def _show(self, message: str, done: float | None) -> None:
        if message in self._bars:
            self._bars[message].show(done)
        else:
            self._bars[message] = WorkDone(self._server.work_done_progress, message, done)

    def _update(self) -> None:
        tasks = [*self._loading.values(), *([CHECKING] if self._slow else [])]
        for message in self._bars.keys() - tasks:
            self._bars.pop(message).end()
        if self._failure and not (tasks and self._has_healthy_check):
            state = "error", self._failure
        elif self._loading:
            state = "loading", tasks[0]
        elif self._slow:
            state = "checking", CHECKING
            if self.client.progress:
                self._show(CHECKING, self._done)
        else:
            state = "idle", ""
        if self.client.status and state != self._state:
            self._server.protocol.notify("gec-lsp/status", {"state": state[0], "message": state[1]})
        self._state = state


def _text(message: str) -> str:
    # Messages quote files, and VS Code makes a link, even to a command, of the shape [a](b).
    return f"{SOURCE}: {message}".replace("](", "] (")


class Warnings(logging.Handler):
    """Shows what any thread logs, such as a GPU that cannot be used. Make it on the event loop."""

    def __init__(self, status: Status) -> None:
        super().__init__(logging.WARNING)
        self._status, self._loop = status, asyncio.get_running_loop()

    def emit(self, record: logging.LogRecord) -> None:
        kind = types.MessageType.Warning
        self._loop.call_soon_threadsafe(self._status.say, record.getMessage(), kind)
