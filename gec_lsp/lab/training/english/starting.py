"""A run, and the model that it starts with when there is no checkpoint."""

import dataclasses
import math
import random
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from gec_lsp.core.errors import CheckError
from gec_lsp.core.progress import announcer
from gec_lsp.core.stand_ins import undescribed
from gec_lsp.engines.english.edits.words import split_words
from gec_lsp.engines.english.sggec.model.heads import TreeCorrection
from gec_lsp.engines.english.sggec.model.sggec import SGGEC
from gec_lsp.engines.english.sggec.subwords import Subwords, plain_marks
from gec_lsp.engines.english.tagger.model import Tagger
from gec_lsp.lab.corpora.files import find
from gec_lsp.lab.corpora.treebank import read_treebank
from gec_lsp.lab.training.english.export import export_base, export_pack
from gec_lsp.lab.training.english.models import Model, RunState, reader_for
from gec_lsp.lab.training.english.parser import train_parser
from gec_lsp.lab.training.english.recipe import Recipe, Source, Stage
from gec_lsp.lab.training.english.reshaping import carry_over, likeliest, reshaped
from gec_lsp.lab.training.english.scratch import learn_subwords, randomise
from gec_lsp.lab.training.english.sources import rows
from gec_lsp.lab.training.english.tagger.labels import learn_tags
from gec_lsp.lab.training.shared.precision import fastest_precision, use_precision
from gec_lsp.lab.training.shared.recipe_files import data_checksums
from gec_lsp.packs.architecture import Architecture
from gec_lsp.packs.base import BASE_WEIGHTS, TOKENIZER, fetch_base
from gec_lsp.packs.manifest import WEIGHTS, Manifest, Training, read_manifest, verify
from gec_lsp.packs.weights import read_weights

# The sizes that a parser and a detection head bring with them to another model.
_PARSER_SIZES = (
    *("vocabulary", "width", "frozen_layers", "parser_width", "tags", "relations"),
    *("detection", "detection_layers", "detection_width", "task_width"),
)
# How many sentences of each corpus are counted, to find the likely tokens.
_COUNTED = 20_000


@dataclass(frozen=True)
class Run:
    recipe: Recipe
    data: Sequence[Path]
    out: Path  # Gets the checkpoint, and a folder for each pack.
    command: str  # Recorded in the packs.
    report: Callable[[str], None]
    seed: int = 1
    minutes: float = math.inf
    pack: Path | None = None  # Continue from this pack, unless `out` has a checkpoint.
    first_stage: str | None = None
    parser_pack: Path | None = None  # Or take only this pack's parser and detection head.
    without: tuple[str, ...] = ()  # Switches of the architecture to turn off in `pack`.

    @property
    def stages(self) -> Sequence[Stage]:
        names = [stage.name for stage in self.recipe.stages]
        if self.first_stage not in (None, *names):
            known = ", ".join(names)
            raise CheckError(f"the recipe has no stage {self.first_stage}; it has {known}")
        return self.recipe.stages[names.index(self.first_stage or names[0]) :]

    def check_data(self) -> None:
        """It raises now, and not in an hour, if a corpus is missing."""
        for source in (source for stage in self.stages for source in stage.sources):
            self.recipe.corpora[source.corpus].paths(self.data)

    def base_folder(self) -> Path:
        """It returns the base's folder. From scratch, that is `out`, with only a tokenizer."""
        if self.recipe.architecture.from_scratch:
            return self.out
        return fetch_base(self.recipe.base, announcer(self.report))

    def write_pack(self, model: Model, position: RunState, pack: Path) -> None:
        base = self.recipe.base
        if isinstance(model, SGGEC) and model.sizes.from_scratch:
            base = export_base(model, self.out / TOKENIZER, pack)
        made_from = self.recipe.resolved(), data_checksums(self.recipe.patterns(), self.data)
        history = Training(self.command, dict(position.sentences), position.data, *made_from)
        export_pack(model, pack, base, history)
        self.report(f"wrote the pack {pack}")


def new_model(sizes: Architecture, base: Path) -> Model:
    if sizes.tagger:
        return Tagger(sizes, base / BASE_WEIGHTS)
    model = SGGEC(sizes, None if sizes.from_scratch else base / BASE_WEIGHTS)
    if sizes.from_scratch:
        randomise(model)
        model.unfreeze()
    return model


def _open(run: Run, pack: Path) -> tuple[Manifest, dict[str, Tensor]]:
    manifest, scratch = read_manifest(pack), run.recipe.architecture.from_scratch
    verify(pack, manifest.checksums, "install the pack again")
    if scratch and manifest.architecture.from_scratch:
        folder = fetch_base(manifest.base, announcer(run.report))
        shutil.copyfile(folder / TOKENIZER, run.out / TOKENIZER)
    elif scratch or manifest.base.checksums != run.recipe.base.checksums:
        raise CheckError(f"{pack} is built on {manifest.base.model}, not on the recipe's base")
    return manifest, {k: torch.tensor(x) for k, x in read_weights(pack / WEIGHTS).items()}


def _choose_tokens(run: Run, model: SGGEC, base: Path) -> None:
    """It chooses the tokens of a short output layer, from a sample of each corpus."""
    sources = {source.corpus: source for stage in run.stages for source in stage.sources}
    rng, texts = random.Random(0), list[str]()
    for source in sources.values():
        targets = [x.target for x in rows(run.recipe, source, run.data)]
        texts += rng.sample(targets, min(len(targets), _COUNTED))
    model.likely.copy_(likeliest(texts, Subwords(base / TOKENIZER), model.sizes))


def _with_tags(run: Run, sizes: Architecture) -> Architecture:
    """It returns a tagger's sizes with the tags that its stages' corrections often need."""
    if not sizes.tagger:
        return sizes
    named = dict.fromkeys(x.corpus for stage in run.stages for x in stage.sources)
    corpora = [x for x in named if run.recipe.corpora[x].has_corrections]
    found = (row for x in corpora for row in rows(run.recipe, Source(x, 1), run.data))
    pairs = (
        [split_words(plain_marks(undescribed(x)[0])) for x in row[:2]]
        for row in found
        if row.source != row.target
    )
    words, gaps = learn_tags((source, target) for source, target in pairs)
    run.report(f"learnt {len(words)} tags for words, and {len(gaps)} for gaps")
    return dataclasses.replace(sizes, word_tags=words, gap_tags=gaps)


def _from_pack(run: Run, pack: Path, base: Path) -> tuple[Model, RunState]:
    manifest, weights = _open(run, pack)
    history = manifest.training
    switches: dict[str, Any] = dict.fromkeys(run.without, False)
    if run.recipe.architecture.right_to_left:
        switches |= {"right_to_left": True, "guide_width": 0}  # A cursor moves forwards.
    sizes = dataclasses.replace(reshaped(manifest.architecture, run.recipe.reshape), **switches)
    base_weights = (pack if sizes.from_scratch else base) / BASE_WEIGHTS
    model: Model = (Tagger if sizes.tagger else SGGEC)(sizes, base_weights)
    if sizes.tree_correction:  # A pack lacks these heads. They start alike in every ablation.
        torch.manual_seed(run.seed)
        model.tree_correction = TreeCorrection(sizes)
    carry_over(weights, model)
    if isinstance(model, SGGEC):
        if sizes.likely_tokens != manifest.architecture.likely_tokens:
            _choose_tokens(run, model, base)
        if sizes.from_scratch:
            model.unfreeze()
    return model, RunState(architecture=sizes, sentences=dict(history.sentences), data=history.data)


def _with_parser_of(run: Run, pack: Path, base: Path) -> tuple[Model, RunState]:
    manifest, weights = _open(run, pack)
    lent = {name: getattr(manifest.architecture, name) for name in _PARSER_SIZES}
    model = new_model(_with_tags(run, dataclasses.replace(run.recipe.architecture, **lent)), base)
    heads = {k: x for k, x in weights.items() if k.startswith(("parser.", "detection."))}
    model.load_state_dict(heads, strict=False)
    return model, RunState(architecture=model.sizes, data=manifest.training.data)


def _from_base(run: Run, base: Path, device: torch.device) -> tuple[Model, RunState]:
    recipe, used = run.recipe, set(run.recipe.parser.corpora)
    patterns = [recipe.corpora[name].files for name in recipe.parser.corpora]
    training, development = (
        [tree for files in group for path in find(run.data, files) for tree in read_treebank(path)]
        for group in (patterns, [recipe.parser.development])
    )
    sizes = dataclasses.replace(
        recipe.architecture,
        tags=tuple(sorted({x for tree in training for x in tree.parse.tags})),
        relations=tuple(sorted({x for tree in training for x in tree.parse.relations})),
    )
    if sizes.from_scratch:
        sources = {source.corpus: source for stage in run.stages for source in stage.sources}
        texts = (
            x
            for each in sources.values()
            for row in rows(recipe, each, run.data)
            for x in {*row[:2]}
        )
        vocabulary = learn_subwords(texts, sizes.vocabulary, base / TOKENIZER)
        sizes, used = dataclasses.replace(sizes, vocabulary=vocabulary), used | set(sources)
        run.report(f"learnt {vocabulary} subwords")
    sizes = _with_tags(run, sizes)
    model = new_model(sizes, base).to(device)
    if device.type == "cpu" and not sizes.from_scratch:
        use_precision(model, fastest_precision())
    subwords, rng = reader_for(sizes, base), random.Random(run.seed)
    train_parser(model, subwords, training, development, recipe.parser.epochs, rng, run.report)
    return model, RunState(architecture=sizes, data=recipe.credits(used))


def start(run: Run, base: Path, device: torch.device) -> tuple[Model, RunState]:
    """It returns a model whose parser is trained, and the state of a run that starts with it."""
    torch.manual_seed(run.seed)
    if run.pack:
        return _from_pack(run, run.pack, base)
    if run.parser_pack:
        model, position = _with_parser_of(run, run.parser_pack, base)
    else:
        model, position = _from_base(run, base, device)
    if isinstance(model, SGGEC) and model.sizes.likely_tokens:
        _choose_tokens(run, model, base)
    return model, position
