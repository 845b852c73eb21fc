"""Telling the user what the server is doing, and what is wrong."""

import asyncio
import logging
from collections.abc import Iterable

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from gec_lsp.core.progress import CHECKING
from gec_lsp.lsp.capabilities import Client
from gec_lsp.lsp.diagnostics import SOURCE
from gec_lsp.lsp.progress import WorkDone


class Status:
    def __init__(self, server: LanguageServer) -> None:
        self.client = Client()
        self._server, self._work = server, WorkDone(server.work_done_progress)
        self._state = ("idle", "")
        self._announced: set[str] = set()
        self._faults: set[str] = set()

    def say(self, message: str, kind: types.MessageType = types.MessageType.Error) -> None:
        # Messages quote files, and VS Code makes a link, even to a command, of the shape [a](b).
        text = f"{SOURCE}: {message}".replace("](", "] (")
        self._server.window_show_message(types.ShowMessageParams(kind, text))

    def faults(self, messages: Iterable[str]) -> None:
        """All that is wrong now. Each is said once while it lasts, not with every keystroke."""
        said, self._faults = self._faults, set()
        for message in messages:
            if message not in said | self._faults:
                self.say(message)
            self._faults.add(message)

    def begin(self) -> None:
        if self._state[0] != "loading":
            self._enter("checking", CHECKING)

    def progress(self, message: str, done: float | None) -> None:
        self._enter("checking" if message == CHECKING else "loading", message)
        if self.client.progress:
            self._work.show(message, done)
        elif message != CHECKING and message not in self._announced:
            self._announced.add(message)
            self.say(message, types.MessageType.Info)

    def rest(self, failure: str | None) -> None:
        self._work.end()
        self._enter("error" if failure else "idle", failure or "")

    def _enter(self, state: str, message: str) -> None:
        if self.client.status and self._state != (state, message):
            self._server.protocol.notify("gec-lsp/status", {"state": state, "message": message})
        self._state = state, message


class Warnings(logging.Handler):
    """Shows what any thread logs, such as a GPU that cannot be used. Make it on the event loop."""

    def __init__(self, status: Status) -> None:
        super().__init__(logging.WARNING)
        self._status, self._loop = status, asyncio.get_running_loop()

    def emit(self, record: logging.LogRecord) -> None:
        kind = types.MessageType.Warning
        self._loop.call_soon_threadsafe(self._status.say, record.getMessage(), kind)
