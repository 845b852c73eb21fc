"""One work-done progress for whatever the worker is busy with."""

import uuid
from concurrent.futures import Future

from lsprotocol import types
from pygls.progress import Progress


class WorkDone:
    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._token: str | None = None
        self._begun = False
        self._latest: tuple[str, int | None] = ("", None)

    def show(self, message: str, done: float | None) -> None:
        shown, self._latest = self._latest, (message, None if done is None else int(100 * done))
        if self._token is None:
            token = self._token = str(uuid.uuid4())
            self._progress.create(token).add_done_callback(lambda reply: self._begin(token, reply))
        elif self._begun and shown != self._latest:
            report = types.WorkDoneProgressReport(message=message, percentage=self._latest[1])
            self._progress.report(self._token, report)

    def _begin(self, token: str, reply: Future[None]) -> None:
        """A token may be used only once the client has accepted it."""
        if reply.cancelled() or reply.exception():
            return
        message, percentage = self._latest
        begin = types.WorkDoneProgressBegin(
            title="gec-lsp", message=message, percentage=percentage or 0
        )
        self._progress.begin(token, begin)
        if token == self._token:
            self._begun = True
        else:  # The work ended before the client answered.
            self._progress.end(token, types.WorkDoneProgressEnd())

    def end(self) -> None:
        if self._token and self._begun:
            self._progress.end(self._token, types.WorkDoneProgressEnd())
        self._token, self._begun = None, False
