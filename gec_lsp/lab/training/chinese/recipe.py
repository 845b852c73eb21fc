"""A Chinese recipe: the data, how BERT is tuned if there is one, and how the CRFs are fitted."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, get_args

from gec_lsp.core.errors import CheckError
from gec_lsp.lab.training.shared.recipe_files import CorpusFiles, read_toml
from gec_lsp.lab.training.shared.schedule import Schedule
from gec_lsp.packs.chinese_manifest import BertSizes, Tagging
from gec_lsp.packs.manifest import Base

# Where tuning draws sentences from. Learners' mistakes are in "grammar", and wrong characters in
# "spelling". Those of manuals are in "fixes" if their authors mended them, "marked" if they were
# labelled, and "written" if they were made up.
Mistaken = Literal["grammar", "spelling", "fixes", "marked", "written"]
# These are correct until mistakes are planted in them. "corrected" is people's text without its
# mistakes, and "proofread" is labelled as correct. Counter-examples only look wrong: they were
# "flagged" by a pack, or made up.
Correct = Literal["corrected", "prose", "technical", "proofread", "flagged", "counter"]
Pool = Literal[Mistaken, Correct]
MISTAKEN: tuple[Pool, ...] = get_args(Mistaken)
CORRECT: tuple[Pool, ...] = get_args(Correct)
COUNTER: tuple[Pool, ...] = ("flagged", "counter")

Native = Literal[
    "ecspell", "fixes", "doubtful", "proofread", "manuals", "flagged", "slips", "sentences"
]
Kind = Literal["cged", "sighan", "prose", "technical", "cedict", "shapes", "ids", Native]
NATIVE: tuple[Kind, ...] = get_args(Native)


@dataclass(frozen=True)
class Corpus(CorpusFiles):
    kind: Kind
    files: str  # A pattern, looked for in each data folder.
    credit: str
    terms: str
    truth: str | None = None  # If `files` is a test's input, the file with its answers.
    held_out: float | None = None  # Its own share for the CRFs.
    labels: str = ""  # Files that label some of its sentences. The others are left out.


@dataclass(frozen=True)
class Leaks:
    listed: str  # The table of units that repeat a test's.
    tests: tuple[str, ...]  # The tests in it whose leaks are dropped.
    # The input and truth of spelling tests. A unit that shares a long clause with one is dropped.
    spelling_tests: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Stage(Schedule):
    pools: dict[Pool, float]  # How often each is drawn from.
    planted: float  # The share of the correct sentences that get synthetic mistakes.
    fills: float  # For each sentence that is tagged, the chance of a blank to fill in it.
    spacing: int = 56  # A sentence with mistakes has one more in about so many characters.
    hidden: float = 0.08  # The share of sentences in which some correct characters are masked.
    terms: float = 0.0  # The share in which a noun gives way to a rare term.
    sought: float = 0.0  # The share that is drawn for having a place for one of the rarer slips.
    cropped: float = 0.0  # The share of the mistaken ones that are cut to the clauses at fault.
    added: float = 0.0  # And the share of them that get synthetic mistakes too.


@dataclass(frozen=True)
class Tuning:
    base: Base
    stages: tuple[Stage, ...]
    errors: dict[str, float]  # By their names in injection.py.
    # A tuned model is too sure of the rows it has seen, so the CRFs get documents of their own.
    held_out: float
    architecture: BertSizes = field(default_factory=BertSizes)
    batch_tokens: int = 12_000
    dropout: float = 0.0  # For runs that see a sentence more than once.


@dataclass(frozen=True)
class Fitting:
    l1: float = 0.0
    l2: float = 1.0
    iterations: int = 200
    prose: int = 0  # How many held-out sentences of prose join the learners'.
    technical: int = 0  # And of technical prose.
    corrected: int = 0  # And of people's own text without its mistakes.
    planted: float = 0.0  # The share of those that get a synthetic mistake.
    # For a judge: how many more sentences get each of these errors, which are otherwise too few.
    sought: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class ChineseRecipe:
    language: Literal["zh"]
    pack: str  # The name of the pack to write.
    corpora: dict[str, Corpus]
    leaks: Leaks | None = None
    tuning: Tuning | None = None  # Without it, the CRF has the paper's templates.
    crf: Fitting = field(default_factory=Fitting)
    tagging: Tagging = field(default_factory=Tagging)
    thresholds: dict[Literal["low", "normal", "high"], float] = field(
        default_factory=dict
    )  # Until it is calibrated.


def read_chinese_recipe(path: Path) -> ChineseRecipe:
    recipe = read_toml(path, ChineseRecipe)
    for stage in recipe.tuning.stages if recipe.tuning else ():
        if min(stage.sentences, stage.share, len(stage.pools), *stage.pools.values()) <= 0:
            raise CheckError(
                f"{path}: each stage needs pools, and sentences, share and weights above 0"
            )
    return recipe
