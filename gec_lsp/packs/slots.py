"""The places in a pack's graphs that are filled with weights when the pack is built."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import cattrs

SLOTS = "slots.json"
# The graphs refer to this file, which only a built pack has.
FILLED = "weights.bin"
# Seven bits: with eight, the 16-bit sums of processors without VNNI overflow.
WEIGHT_LEVELS = 63
_SPARSE = cattrs.Converter(omit_if_default=True)


@dataclass(frozen=True)
class Slot:
    """The tensors `keys`, of the base or the pack, joined along their first axis, at `offset`.

    An int8 slot gets the matrix plus its `adapter`, transposed, and then a float32 scale for each
    output. If `rows` is given, only the first so many are used. If `pick` is, it names the tensor
    of the pack that lists the rows to use, and the build keeps that list.
    """

    offset: int
    kind: Literal["float32", "float16", "int8"]
    keys: tuple[str, ...]
    adapter: str | None = None
    rows: int | None = None
    pick: str | None = None


def picked_rows(built: Path, name: str) -> Path:
    return built / f"{name}.npy"


def write_slots(pack: Path, slots: Sequence[Slot]) -> None:
    rows = ",\n".join(json.dumps(_SPARSE.unstructure(slot)) for slot in slots)
    (pack / SLOTS).write_text(f"[\n{rows}\n]\n", encoding="utf-8", newline="\n")


def read_slots(pack: Path) -> list[Slot]:
    return cattrs.structure(json.loads((pack / SLOTS).read_bytes()), list[Slot])
