"""The ablations of the paper's Tables 2 and 3: the same start, sentences and seed for each."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from gec_lsp.core.errors import CheckError
from gec_lsp.lab.evaluation.english.errant_scores import Score
from gec_lsp.lab.evaluation.english.significance import p_value
from gec_lsp.lab.training.english.run import train
from gec_lsp.lab.training.english.starting import Run, start
from gec_lsp.lab.training.english.world import join_world
from gec_lsp.packs.manifest import MANIFEST, WEIGHTS, read_manifest


class Variant(NamedTuple):
    name: str
    title: str
    without: tuple[str, ...] = ()  # Switches of the architecture.
    unweighted: int | None = None  # Which λ of equation 17 is 0.


_FULL = Variant("full", "SG-GEC")
# Each table's first row is what the others are tested against.
TABLES = {
    2: (
        Variant("copy", "Copy-Transformer", ("syntax_encoder", "tree_correction")),
        Variant("tree", "+ dependency tree correction", ("syntax_encoder",)),
        Variant("syntax", "+ syntax-guided encoder", ("tree_correction",)),
        _FULL,
    ),
    3: (
        _FULL,
        Variant("no-relation", "− dependency relation prediction", unweighted=0),
        Variant("no-distance", "− distance prediction", unweighted=1),
        Variant("no-ancestry", "− ancestor–descendant prediction", unweighted=2),
    ),
}


def _with_budget(run: Run, sentences: int) -> Run:
    """It returns the run with stages that share the sentences in proportion, and write no packs."""
    stages = [stage for stage in run.stages if not stage.detection_only]
    if not stages:
        raise CheckError("no stage from there on trains the corrector")
    scale = sentences / sum(stage.sentences for stage in stages)
    stages = [replace(x, sentences=max(1, round(scale * x.sentences)), pack=None) for x in stages]
    sizes = replace(
        run.recipe.architecture,
        copy=True,
        syntax_encoder=True,
        tree_correction=True,
        right_to_left=False,
    )
    recipe = replace(run.recipe, stages=tuple(stages), architecture=sizes)
    return replace(run, recipe=recipe, first_stage=None)


def _check_same_options(run: Run) -> None:
    """It raises if the folder holds variants of other options, which must not share a table."""
    parser = run.parser_pack and read_manifest(run.parser_pack).checksums[WEIGHTS]
    terms = sha256(repr((run.recipe, run.seed, parser)).encode()).hexdigest()
    run.out.mkdir(parents=True, exist_ok=True)
    if not (record := run.out / "terms.sha256").exists():
        record.write_text(terms, encoding="utf-8")
    if record.read_text(encoding="utf-8") != terms:
        raise CheckError(f"{run.out} holds an ablation with other options: name another --out")


def _varied(run: Run, variant: Variant, origin: Path) -> Run:
    recipe = run.recipe
    a, b, c = (0.0 if n == variant.unweighted else x for n, x in enumerate(recipe.losses.tree))
    return replace(
        run,
        recipe=replace(
            recipe,
            losses=replace(recipe.losses, tree=(a, b, c)),
            stages=(*recipe.stages[:-1], replace(recipe.stages[-1], pack=variant.name)),
        ),
        out=run.out / variant.name,
        report=lambda line: run.report(f"{variant.name}: {line}"),
        pack=origin,
        without=variant.without,
    )


def _table(number: int, counts: Mapping[Variant, Sequence[Score]]) -> Iterator[str]:
    first = TABLES[number][0]
    title = f"Table {number}, {len(counts[first])} sentences"
    yield f"{title:<34}{'P':>7}{'R':>7}{'F0.5':>7}{'p':>8}"
    for variant in TABLES[number]:
        total, test = sum(counts[variant], Score()), ""
        if variant != first:
            p = p_value(counts[variant], counts[first])
            test = f"{p:>8.3f} " + "*" * sum(p < level for level in (0.1, 0.05, 0.01))
        figures = f"{total.precision:>7.1f}{total.recall:>7.1f}{total.f():>7.1f}"
        yield f"{variant.title:<34}{figures}{test}".rstrip()
    yield f"p: paired t-test against {first.title}. * is below 0.1, ** 0.05 and *** 0.01."


def ablate(
    run: Run, tables: Sequence[int], sentences: int, score: Callable[[Path], Sequence[Score]]
) -> list[str]:
    """It trains what `run.out` still lacks, and returns the tables to the main process."""
    run, world, origin = _with_budget(run, sentences), join_world(), run.out / "start"
    run.check_data()
    if world.is_main:
        _check_same_options(run)
        if not (origin / MANIFEST).exists():
            run.write_pack(*start(run, run.base_folder(), world.device), origin)
    world.barrier()
    counts = {}
    for variant in dict.fromkeys(variant for number in tables for variant in TABLES[number]):
        own = _varied(run, variant, origin)
        if not ((pack := own.out / variant.name) / MANIFEST).exists():
            train(own)
        if world.is_main:
            counts[variant] = score(pack)
            own.report(f"F0.5 {sum(counts[variant], Score()).f():.1f}")
    return ["\n".join(_table(number, counts)) for number in tables if world.is_main]
