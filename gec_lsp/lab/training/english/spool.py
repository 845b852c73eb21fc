"""A corpus of any size, shuffled, on disk."""

import mmap
import random
import struct
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryFile

from gec_lsp.lab.training.english.sources import Row


class ShuffledRows:
    """Its files have no names, so they go when the process ends, however it ends."""

    def __init__(self, rows: Iterable[Row], rng: random.Random, folder: Path | None) -> None:
        with TemporaryFile(dir=folder) as text, TemporaryFile(dir=folder) as index:
            start = 0
            for row in rows:
                index.write(struct.pack("q", start))
                start += text.write("".join(f"{x}\n" for x in row).encode())
            text.flush()
            index.flush()
            self._text = mmap.mmap(text.fileno(), 0, access=mmap.ACCESS_READ)
            self._starts = memoryview(mmap.mmap(index.fileno(), 0)).cast("q")
        rng.shuffle(self._starts)  # type: ignore[arg-type]

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, row: int) -> Row:
        self._text.seek(self._starts[row])
        return Row(*(self._text.readline()[:-1].decode() for _ in Row._fields))
