"""The editor's progress bar for one task."""

import uuid
from concurrent.futures import Future

from lsprotocol import types
from pygls.progress import Progress


class WorkDone:
    """Its percentage never falls, as the protocol asks: the next task gets a bar of its own."""

    def __init__(self, progress: Progress, message: str, done: float | None) -> None:
        self._progress, self._message, self._token = progress, message, str(uuid.uuid4())
        self._percentage = None if done is None else int(100 * done)
        self._begun = self._ended = False
        progress.create(self._token).add_done_callback(self._begin)

    def show(self, done: float | None) -> None:
        if done is not None and self._percentage is not None and 100 * done >= self._percentage + 1:
            self._percentage = int(100 * done)
            if self._begun:
                report = types.WorkDoneProgressReport(
                    message=self._message, percentage=self._percentage
                )
                self._progress.report(self._token, report)

    def _begin(self, reply: Future[None]) -> None:
        """It starts the bar, once the client has accepted its token."""
        if reply.cancelled() or reply.exception():
            return
        begin = types.WorkDoneProgressBegin(
            title="gec-lsp", message=self._message, percentage=self._percentage
        )
        self._progress.begin(self._token, begin)
        self._begun = True
        if self._ended:  # The work ended before the client answered.
            self.end()

    def end(self) -> None:
        self._ended = True
        if self._begun:
            self._progress.end(self._token, types.WorkDoneProgressEnd())
