"""The cache of each sentence's edits: in memory, and on disk for the next run."""

import hashlib
import json
import sqlite3
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import astuple
from pathlib import Path

from gec_lsp.core.edit import Edit
from gec_lsp.core.folders import cache_folder

IN_MEMORY = 100_000  # sentences, for each pack
ON_DISK = 200_000  # sentences, for all packs together

Answers = dict[str, tuple[Edit, ...]]


def cache_file() -> Path:
    return cache_folder() / "sentences.sqlite"


class Cache:
    """Any thread may use it. `fingerprint` stands for all that decides the answers.

    Without one, they are held in memory alone.
    """

    def __init__(self, fingerprint: bytes | None) -> None:
        self._recent: OrderedDict[str, tuple[Edit, ...]] = OrderedDict()
        self._lock = threading.Lock()
        self._prefix = fingerprint

    def recall(self, texts: Iterable[str]) -> Answers:
        with self._lock:
            held = {text: self._recent.get(text) for text in texts}
        answers = {text: edits for text, edits in held.items() if edits is not None}

        def read(database: sqlite3.Connection) -> None:
            database.execute("BEGIN")  # One lock on the file, not one for each sentence.
            for text in held.keys() - answers.keys():
                query = "SELECT edits FROM sentences WHERE key = ?"
                if row := database.execute(query, (self._key(text),)).fetchone():
                    answers[text] = tuple(
                        Edit(start, end, tuple(fixes), *rest)
                        for start, end, fixes, *rest in json.loads(row[0])
                    )

        if self._prefix and len(answers) < len(held):
            _on_disk(read)
        self.hold(answers)
        return answers

    def hold(self, answers: Mapping[str, tuple[Edit, ...]]) -> None:
        """It keeps the answers in memory, and drops the least recently used."""
        with self._lock:
            for text, edits in answers.items():
                self._recent[text] = edits
                self._recent.move_to_end(text)
            while len(self._recent) > IN_MEMORY:
                self._recent.popitem(last=False)

    def save(self, answers: Mapping[str, tuple[Edit, ...]]) -> None:
        """It writes the answers to disk, if the cache has a fingerprint."""

        def write(database: sqlite3.Connection) -> None:
            rows = [(self._key(x), json.dumps(list(map(astuple, answers[x])))) for x in answers]
            database.executemany("INSERT OR REPLACE INTO sentences VALUES (?, ?)", rows)
            database.execute(
                "DELETE FROM sentences WHERE rowid <= (SELECT max(rowid) FROM sentences) - ?",
                (ON_DISK,),
            )

        if self._prefix:
            _on_disk(write)

    def _key(self, text: str) -> bytes:
        assert self._prefix
        return hashlib.sha256(self._prefix + text.encode(errors="surrogatepass")).digest()[:16]


def _on_disk(work: Callable[[sqlite3.Connection], None]) -> None:
    """It runs `work` on the database. A cache only saves time, so it never raises."""
    path = cache_file()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.touch(0o600)  # Messages and fixes quote the words of the text.
        with closing(sqlite3.connect(path, timeout=1)) as database, database:
            database.execute("PRAGMA synchronous = OFF")
            database.execute("CREATE TABLE IF NOT EXISTS sentences (key BLOB PRIMARY KEY, edits)")
            work(database)
    except (OSError, sqlite3.DatabaseError, ValueError, TypeError) as error:
        # One that is busy, full or read-only is kept. A plain error means other tables than ours.
        transient = isinstance(error, OSError | sqlite3.OperationalError)
        if not transient or getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_ERROR:
            with suppress(OSError):
                path.unlink()
