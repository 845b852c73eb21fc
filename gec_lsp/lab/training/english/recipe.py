"""A recipe: the base model, the data, and the stages that training goes through."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from gec_lsp.core.errors import CheckError
from gec_lsp.lab.training.english.mistakes import MAKERS
from gec_lsp.lab.training.shared.recipe_files import CorpusFiles, read_toml
from gec_lsp.lab.training.shared.schedule import Schedule
from gec_lsp.packs.architecture import Architecture
from gec_lsp.packs.manifest import Base, Credit


@dataclass(frozen=True)
class Corpus(CorpusFiles):
    kind: Literal[
        "pairs", "fixes", "proofread", "prose", "manuals", "sentences", "treebank", "misspellings"
    ]
    files: str  # A pattern, looked for in each data folder.
    credit: str
    terms: str
    # A pattern for files beside the recipes. Only the sentences that they label are then used.
    labels: str = ""

    @property
    def has_corrections(self) -> bool:
        return self.kind not in ("prose", "manuals") or bool(self.labels)


@dataclass(frozen=True)
class Source:
    corpus: str
    weight: float
    max_words: int = 60
    errors_only: bool = False  # Pairs: leave out the correct sentences.
    correct_only: bool = False  # Pairs: leave out the others.
    targets_only: bool = False  # Pairs: read the corrections as prose.
    beyond_rules: bool = False  # Pairs: leave out those that the lexicon mends without a model.
    ending: str = ""  # Only the sentences that end so, such as questions.
    errors: dict[str, float] | None = None  # In place of the recipe's.
    corrupted: float = 0.0  # Prose: the share that gets synthetic errors.
    slipped: float = 0.0  # Pairs: the share that gets one of the recipe's `slips` as well.
    fragments: float = 0.0  # Prose: the share that is cut down to a heading.
    screened: int = 1  # Of each so many sentences, take one that the detection head suspects.
    # For a tagger, the weight of a word with no edit: below 1 if some mistakes are not marked.
    trust: float = 1.0


@dataclass(frozen=True)
class Stage(Schedule):
    sources: tuple[Source, ...]
    pack: str | None = None  # The name of the pack to write when the stage ends.
    detection_only: bool = False

    def applies_to(self, sizes: Architecture) -> bool:
        """It returns whether the stage trains such a model. A re-ranker needs no detection."""
        return not self.detection_only or (sizes.detection and not sizes.right_to_left)


@dataclass(frozen=True)
class ParserRecipe:
    corpora: tuple[str, ...]
    development: str
    epochs: int
    # Stanza parses the training data, with the models in this folder; "" is its default one.
    stanza: str | None = None


@dataclass(frozen=True)
class Optimiser:
    """Adam, with its weight decay decoupled."""

    betas: tuple[float, float] = (0.9, 0.98)
    weight_decay: float = 0.01
    # The graph layers and the heads learn at this share of the encoder's and decoder's rate.
    new_parts: float = 0.3


@dataclass(frozen=True)
class Losses:
    tree: tuple[float, float, float] = (0.5, 0.1, 0.1)  # λ1, λ2 and λ3 of equation 17.
    edited: float = 1.0  # The weight of a token that differs from the source.


@dataclass(frozen=True)
class Reshape:
    """What changes in the pack that a run continues from. The keys are the architecture's."""

    likely_tokens: int = 0
    guide_width: int = 0
    rank: int = 0


@dataclass(frozen=True)
class Recipe:
    base: Base
    corpora: dict[str, Corpus]
    parser: ParserRecipe
    stages: tuple[Stage, ...]
    errors: dict[str, float]  # How often each ERRANT code is drawn for a synthetic error.
    architecture: Architecture = field(default_factory=Architecture)
    losses: Losses = field(default_factory=Losses)
    batch_subwords: int = 720
    optimiser: Optimiser = field(default_factory=Optimiser)
    round_sentences: int | None = None  # For each process. By default, `examples.ROUND`.
    checkpoint_minutes: float = 0.0  # The least time between checkpoints.
    # As `errors`, of the kinds that need no parse, and so cost nothing to add to a real pair.
    slips: dict[str, float] = field(default_factory=dict)
    reshape: Reshape = field(default_factory=Reshape)

    def credits(self, corpora: Iterable[str]) -> tuple[Credit, ...]:
        """It returns the credits of these corpora, and of the misspellings put into prose."""
        used = set(corpora)
        return tuple(
            Credit(name, corpus.credit, corpus.terms)
            for name, corpus in self.corpora.items()
            if name in used or corpus.kind == "misspellings"
        )

    def used(self) -> dict[str, Corpus]:
        sources = (source.corpus for stage in self.stages for source in stage.sources)
        return {
            x.corpus: self.corpora[x.corpus] for x in self.credits([*self.parser.corpora, *sources])
        }

    def resolved(self) -> dict[str, Any]:
        """It returns the recipe as a pack records it, with no unused corpus or local folder."""
        parser = replace(self.parser, stanza=self.parser.stanza and Path(self.parser.stanza).name)
        return asdict(replace(self, corpora=self.used(), parser=parser))

    def patterns(self) -> list[str]:
        """It returns the patterns of the files that training reads."""
        return [y for x in self.used().values() for y in (x.files, x.labels) if y]


def read_recipe(path: Path) -> Recipe:
    recipe = read_toml(path, Recipe, "en")
    sources = [source for stage in recipe.stages for source in stage.sources]
    named = {*recipe.parser.corpora, *(source.corpus for source in sources)}
    codes = set(recipe.errors).union(recipe.slips, *(source.errors or () for source in sources))
    if unknown := sorted((named - set(recipe.corpora)) | (codes - set(MAKERS))):
        raise CheckError(f"{path}: unknown corpus or error code: {', '.join(unknown)}")
    amounts = [
        x for stage in recipe.stages for x in (stage.sentences, stage.share, len(stage.sources))
    ]
    if min([len(recipe.stages), *amounts, *(source.weight for source in sources)]) <= 0:
        raise CheckError(
            f"{path}: each stage needs sources, and sentences, share and weights above 0"
        )
    if any(stage.detection_only for stage in recipe.stages) and not recipe.architecture.detection:
        raise CheckError(f"{path}: a stage is detection_only, but the model has no detection head")
    if any(
        x.screened < 1 or (x.screened > 1 and not recipe.architecture.detection) for x in sources
    ):
        raise CheckError(f"{path}: screened must be 1, or more if the model has a detection head")
    if any(source.slipped for source in sources) and not recipe.slips:
        raise CheckError(f"{path}: a source is slipped, but the recipe has no slips")
    sizes, adam = recipe.architecture, recipe.optimiser
    if sizes.from_scratch and (sizes.rank or sizes.frozen_layers):
        raise CheckError(f"{path}: from_scratch needs a rank and frozen_layers of 0")
    if sizes.tagger and (sizes.detection or sizes.right_to_left or sizes.from_scratch):
        raise CheckError(f"{path}: a tagger needs detection, right_to_left and from_scratch off")
    cuts = [0, sizes.frozen_layers - 0.5, *sizes.exits, sizes.encoder_layers]
    if sizes.tagger and cuts != sorted(set(cuts)):
        raise CheckError(
            f"{path}: a tagger needs frozen_layers, and exits that rise from there to below the top"
        )
    if not all(0 <= x < 1 for x in (sizes.dropout, *adam.betas, adam.weight_decay)):
        raise CheckError(f"{path}: dropout, betas and weight_decay must be from 0 to below 1")
    if any(x is not None and x < 1 for x in (recipe.batch_subwords, recipe.round_sentences)):
        raise CheckError(f"{path}: batch_subwords and round_sentences must be above 0")
    return recipe
