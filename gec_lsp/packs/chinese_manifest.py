"""A Chinese pack's manifest, and the names of its files."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from gec_lsp.packs.manifest import Base, Calibration, Training, read_as

GRAMMAR_CRF, SPELLING_CRF = "grammar.crf", "spelling.crf"
ENCODER, LEXICON = "encoder.onnx", "lexicon.json"
USAGE, JUDGE = "usage.npz", "judge.npz"

# What a CRF may weigh besides BERT's opinion.
Evidence = Literal["words", "names", "classifiers", "ba-bei"]


@dataclass(frozen=True)
class BertSizes:
    characters: int = 8102  # The vocabulary's first tokens. No later one is a single character.
    positions: int = 512
    width: int = 768
    heads: int = 12
    feed_forward: int = 3072
    layers: int = 12
    frozen_layers: int = 0  # The lowest so many have no adapters, which makes a step cheaper.
    rank: int = 64


@dataclass(frozen=True)
class Tagging:
    evidence: tuple[Evidence, ...] = ()
    one_per_clause: bool = False  # Keep only a clause's most confident grammar mistake.
    # Above 0, the pack has a judge, which tries fixes wherever a CRF gives a mistake this chance.
    judged_from: float = 0.0


@dataclass(frozen=True)
class ChineseManifest:
    """A pack with no base is the paper's: word templates alone, and no spelling."""

    format: int
    name: str
    language: Literal["zh"]
    base: Base | None
    architecture: BertSizes | None
    tagging: Tagging
    training: Training
    calibration: Calibration
    checksums: dict[str, str]  # SHA-256 of the pack's other files.


def read_chinese_manifest(pack: Path) -> ChineseManifest:
    return read_as(pack, ChineseManifest)
