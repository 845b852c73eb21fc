"""The public API."""

import logging
import threading
from typing import Self

from gec_lsp.checking.document import DocumentCheck
from gec_lsp.checking.findings import Finding
from gec_lsp.checking.workers import Workers
from gec_lsp.config.configuration import Configuration
from gec_lsp.config.settings import Settings
from gec_lsp.config.sources import flags
from gec_lsp.core.edit import Sensitivity
from gec_lsp.core.languages import LANGUAGES
from gec_lsp.core.progress import announcer

_log = logging.getLogger("gec_lsp")


class Checker:
    """Checks any number of texts. A language's worker process starts when it is first needed.

    A pack is the name of a shipped one, or a pack's folder. Use the checker in a `with` block, or
    call `close`, to stop the processes. It reads no settings file or dictionary.
    """

    def __init__(
        self,
        *,
        sensitivity: Sensitivity = Settings.sensitivity,
        english_pack: str = LANGUAGES["en"].default_pack,
        chinese_pack: str = LANGUAGES["zh"].default_pack,
    ) -> None:
        given = flags(sensitivity=sensitivity, english_pack=english_pack, chinese_pack=chinese_pack)
        self._configuration = Configuration(Settings(**given.values, cache=False))
        self._workers, self._closing = Workers(), threading.Lock()

    def check(self, text: str, *, format: str = "plaintext") -> list[Finding]:
        """It returns the findings in order, or raises `CheckError`. A `format` is "html", say."""
        check = DocumentCheck(self._workers, text, format, self._configuration)
        return check.finish(announcer(_log.warning)).findings()

    def close(self) -> None:
        """It stops the workers, from any thread. A running check raises `CheckError`."""
        with self._closing:
            workers, self._workers = self._workers, Workers()
        workers.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
