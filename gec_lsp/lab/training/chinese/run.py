"""A whole run: tune BERT if the recipe has one, fit the CRFs, and write the pack."""

import dataclasses
import math
import random
import shutil
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from itertools import chain
from pathlib import Path

import torch
from safetensors.torch import load_file

from gec_lsp.core.errors import CheckError
from gec_lsp.core.progress import announcer
from gec_lsp.engines.chinese.encoder import Encoder, load_bert
from gec_lsp.engines.chinese.model import Bert
from gec_lsp.engines.chinese.proposals import Proposer
from gec_lsp.engines.chinese.tagger import Crfs, read_pack_lexicon
from gec_lsp.engines.chinese.usage import Usage
from gec_lsp.engines.chinese.vocabulary import Vocabulary
from gec_lsp.lab.corpora import cged
from gec_lsp.lab.training.chinese.batches import BatchStream
from gec_lsp.lab.training.chinese.dataset import Dataset, load_dataset
from gec_lsp.lab.training.chinese.error_statistics import ErrorStatistics
from gec_lsp.lab.training.chinese.export import export_encoder
from gec_lsp.lab.training.chinese.fitting import fit_on_predictions, fit_paper, rows_to_fit
from gec_lsp.lab.training.chinese.injection import MAKERS
from gec_lsp.lab.training.chinese.judging import fit_judge, judge_examples
from gec_lsp.lab.training.chinese.recipe import MISTAKEN, ChineseRecipe, Pool, Stage, Tuning
from gec_lsp.lab.training.chinese.resources import LexicalResources
from gec_lsp.lab.training.chinese.samples import Sample
from gec_lsp.lab.training.chinese.tuning import tune
from gec_lsp.lab.training.shared import checkpoint
from gec_lsp.lab.training.shared.recipe_files import data_checksums
from gec_lsp.lab.training.shared.schedule import CHECKPOINT, Position
from gec_lsp.packs.base import BASE_WEIGHTS, TOKENIZER, fetch_base
from gec_lsp.packs.chinese_manifest import (
    ENCODER,
    GRAMMAR_CRF,
    JUDGE,
    LEXICON,
    SPELLING_CRF,
    USAGE,
    ChineseManifest,
    read_chinese_manifest,
)
from gec_lsp.packs.manifest import (
    FORMAT,
    JUDGED_FORMAT,
    WEIGHTS,
    Calibration,
    Credit,
    Training,
    checksum,
    verify,
    write_manifest,
)
from gec_lsp.packs.slots import SLOTS
from gec_lsp.packs.weights import read_weights

# The last stage of every recipe. Starting at it leaves BERT as it is.
CRF = "crf"
# In tokens. A CPU gains no speed from a larger batch, and would take too few steps.
_CPU_BATCH = 480
_THRESHOLDS = {"low": 0.7, "normal": 0.5, "high": 0.3}
_ENCODER_FILES = (WEIGHTS, SLOTS, ENCODER, LEXICON)


@dataclass(frozen=True)
class Run:
    recipe: ChineseRecipe
    data: Sequence[Path]  # With none, the recipe's corpora are left out.
    corpora: Sequence[Path]  # The user's own.
    out: Path
    command: str
    report: Callable[[str], None]
    seed: int = 1
    minutes: float = math.inf  # For tuning.
    pack: Path | None = None  # To continue from.
    first_stage: str | None = None


def _tune(
    run: Run, tuning: Tuning, dataset: Dataset, stats: ErrorStatistics, pack: Path
) -> dict[str, int]:
    """It writes the encoder's files, and returns how many sentences each stage went through."""
    deadline = time.monotonic() + 60 * run.minutes
    base = fetch_base(tuning.base, announcer(run.report))
    if not torch.cuda.is_available():
        tuning = dataclasses.replace(tuning, batch_tokens=min(tuning.batch_tokens, _CPU_BATCH))
    torch.manual_seed(run.seed)
    model = Bert(tuning.architecture, load_file(base / BASE_WEIGHTS).__getitem__, tuning.dropout)
    names = [*(stage.name for stage in tuning.stages), CRF]
    position = Position(names.index(run.first_stage or names[0]))
    if (run.out / CHECKPOINT).exists():
        run.report(f"resuming from {run.out / CHECKPOINT}")
        position = checkpoint.read_position(run.out / CHECKPOINT, Position)
        checkpoint.restore(run.out / CHECKPOINT, model)
    elif run.pack:
        weights = read_weights(run.pack / WEIGHTS)
        model.load_state_dict({name: torch.tensor(x) for name, x in weights.items()})
        position.sentences |= read_chinese_manifest(run.pack).training.sentences
    vocabulary = Vocabulary(base / TOKENIZER, tuning.architecture.characters)

    def stream(stage: Stage) -> BatchStream:
        seed = f"{run.seed} {stage.name} {position.sentences.get(stage.name)}"
        return BatchStream(dataset.tuning, stats, vocabulary, tuning, stage, seed)

    tune(tuning, model, position, stream, deadline, run.out, run.report)
    export_encoder(model, stats.lexicon, pack)
    return position.sentences


def _validate(run: Run) -> ChineseManifest | None:
    """It validates the run, and returns the manifest of the pack to continue from, if any."""
    tuning = run.recipe.tuning
    names = [*(stage.name for stage in tuning.stages), CRF] if tuning else [CRF]
    if run.first_stage not in (None, *names):
        raise CheckError(f"the recipe has no stage {run.first_stage}; it has {', '.join(names)}")
    if unknown := sorted(
        {*(tuning.errors if tuning else ()), *run.recipe.crf.sought} - MAKERS.keys()
    ):
        raise CheckError(f"the recipe's errors have no {unknown[0]}; name {', '.join(MAKERS)}")
    judged = run.recipe.tagging.judged_from
    if judged and not (tuning and run.data):
        raise CheckError("a recipe with a judge needs tuning, and --data for its counts")
    if not run.pack:
        if tuning and (not run.data or run.first_stage == CRF):
            raise CheckError("without --data or tuning, BERT must come --from a pack")
        return None
    earlier = read_chinese_manifest(run.pack)
    verify(run.pack, earlier.checksums, "install the pack again")
    if not tuning or earlier.base != tuning.base:
        raise CheckError(f"{run.pack} does not have the recipe's BERT, so it cannot be continued")
    if earlier.tagging.judged_from and not judged:
        raise CheckError(f"{run.pack} has a judge, so it needs a recipe with one, such as open")
    return earlier


def _checksums(pack: Path, names: Sequence[str]) -> dict[str, str]:
    return {name: checksum(pack / name) for name in names}


def _fit(
    run: Run,
    pack: Path,
    manifest: ChineseManifest,
    rows: Sequence[tuple[Pool, Sample]],
    usage: Usage | None,
) -> None:
    """It fits the CRFs, and the judge too if there is `usage`."""
    bert, lexicon = load_bert(pack, manifest, announcer(run.report)), read_pack_lexicon(pack)
    encoder = Encoder(*bert, lexicon, bool(usage))
    encoder.prediction = cache(encoder.prediction)  # The judge reads the rows again.
    run.report(f"fitting the CRFs on {len(rows)} sentences that BERT was not tuned on")
    predictions = [(pool, sample, encoder.prediction(sample.text)) for pool, sample in rows]
    fit_on_predictions(pack, predictions, lexicon, run.recipe, usage)
    if usage:
        run.report("trying fixes, for the judge to learn from")
        crfs = Crfs(pack, manifest.tagging, lexicon, usage)
        examples = list(judge_examples(rows, crfs, Proposer(encoder, lexicon, usage)))
        if len({case.right for case in examples}) < 2:
            raise CheckError("the judge needs both right and wrong fixes: it needs more data")
        fit_judge(examples, run.seed).write(pack / JUDGE)
        manifest.training.sentences["judge"] = len(examples)


def train(run: Run) -> None:
    recipe, tuning, earlier = run.recipe, run.recipe.tuning, _validate(run)
    if tuning and earlier and earlier.architecture:
        tuning = dataclasses.replace(tuning, architecture=earlier.architecture)
    if not run.data:
        recipe = dataclasses.replace(recipe, corpora={}, leaks=None)
    own = [unit for path in run.corpora for unit in cged.read_corpus(path)]
    tunes = tuning and run.data and run.first_stage != CRF
    dataset = load_dataset(
        recipe, run.data, own, tuning.held_out if tuning else 1.0, tunes=bool(tunes)
    )
    if not any(x.mistakes for x in chain(*map(dataset.fitting.__getitem__, MISTAKEN))):
        raise CheckError("no sentence with a mistake is left for the CRF: it needs more data")
    pack = run.out / recipe.pack
    pack.mkdir(parents=True, exist_ok=True)
    data = (
        *(earlier.training.data if earlier else ()),
        *(Credit(name, corpus.credit, corpus.terms) for name, corpus in recipe.corpora.items()),
        *(Credit(path.name, "given with --corpus", "not stated") for path in run.corpora),
    )
    sentences = dict(earlier.training.sentences) if earlier else {}
    judged = bool(recipe.tagging.judged_from)
    patterns = (y for x in recipe.corpora.values() for y in (x.files, x.labels, x.truth) if y)
    checksums = data_checksums(patterns, run.data)
    manifest = ChineseManifest(
        JUDGED_FORMAT if judged else FORMAT,
        recipe.pack,
        "zh",
        tuning.base if tuning else None,
        tuning.architecture if tuning else None,
        recipe.tagging,
        Training(run.command, sentences, tuple(dict.fromkeys(data)), asdict(recipe), checksums),
        Calibration({}, {**_THRESHOLDS, **{str(x): y for x, y in recipe.thresholds.items()}}),
        {},
    )
    if tuning:
        resources = LexicalResources(recipe, run.data) if run.data else None
        stats = resources.stats(dataset.tuning) if resources else None
        if tunes and stats:
            sentences |= _tune(run, tuning, dataset, stats, pack)
        if run.pack and run.pack.resolve() != pack.resolve():
            for name in [SPELLING_CRF, *(() if tunes else _ENCODER_FILES)]:
                shutil.copyfile(run.pack / name, pack / name)
        manifest.checksums.update(_checksums(pack, _ENCODER_FILES))
        rows = list(rows_to_fit(dataset.fitting, recipe, stats, random.Random(run.seed)))
        sentences[CRF] = len(rows)
        if judged and resources:
            # The judge must not see counts of the sentences that it learns from. Users may.
            _fit(run, pack, manifest, rows, resources.usage(dataset.tuning))
            resources.usage(dataset.tuning, dataset.fitting).write(pack / USAGE)
            manifest.checksums.update(_checksums(pack, [USAGE, JUDGE]))
        else:
            _fit(run, pack, manifest, rows, None)
    else:
        samples = dataset.fitting["grammar"] + dataset.fitting["corrected"]
        sentences[CRF] = len(samples)
        run.report(f"fitting the CRF on {sentences[CRF]} sentences")
        fit_paper(pack, samples, recipe.crf)
    manifest.checksums.update(_checksums(pack, [GRAMMAR_CRF, *[SPELLING_CRF] * bool(tuning)]))
    write_manifest(pack, manifest)
    run.report(f"wrote the pack {pack}")
