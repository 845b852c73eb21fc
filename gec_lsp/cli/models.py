"""`gec-lsp train`, `calibrate` and `evaluate`. They import the `train` extra only when they run."""

import math
import shlex
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click

from gec_lsp.cli import options
from gec_lsp.cli.progress import progress
from gec_lsp.corpora.prose import Split
from gec_lsp.errors import CheckError
from gec_lsp.packs.manifest import find_pack
from gec_lsp.settings import Sensitivity

_data = click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    multiple=True,
    required=True,
    help="A folder that holds unpacked corpora. May be repeated.",
)
_sample = click.option(
    "--sample",
    type=click.IntRange(min=1),
    default=1000,
    show_default=True,
    help="How many sentences to draw from each kind of clean prose.",
)


@contextmanager
def _train_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise CheckError(
            f"{error.name} is missing: install gec-lsp with its [train] extra"
        ) from error


@click.command()
@_data
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="Where the checkpoint and the packs go. A checkpoint found there is resumed.",
)
@click.option(
    "--recipe",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="By default, the recipe of the shipped packs.",
)
@click.option("--minutes", type=click.FloatRange(min=0, min_open=True), help="The time budget.")
@click.option("--seed", default=1, show_default=True)
@click.option("--from", "pack", metavar="PACK", help="Continue from this pack's weights.")
@click.option("--stage", help="The stage to start at; by default, the first.")
def train(
    data: tuple[Path, ...],
    out: Path,
    recipe: Path | None,
    minutes: float | None,
    seed: int,
    pack: str | None,
    stage: str | None,
) -> None:
    """Train English packs from a recipe."""
    with _train_extra():
        from gec_lsp.training import run
        from gec_lsp.training.recipe import DEFAULT_RECIPE, read_recipe

    # A pack may be published, so the command that it records names no folder of this machine.
    given = {
        "--recipe": recipe and recipe.name,
        "--minutes": minutes and f"{minutes:g}",
        "--seed": str(seed),
        "--from": pack and Path(pack).name,
        "--stage": stage,
    }
    words = [word for flag, value in given.items() if value for word in (flag, value)]
    run.train(
        run.Run(
            recipe=read_recipe(recipe or DEFAULT_RECIPE),
            data=data,
            out=out,
            command=shlex.join(["gec-lsp", "train", "--data", "DATA", "--out", "OUT", *words]),
            report=lambda line: click.echo(f"{time.strftime('%H:%M:%S')} {line}", err=True),
            seed=seed,
            minutes=minutes or math.inf,
            pack=find_pack(pack) if pack else None,
            first_stage=stage,
        )
    )


@click.command()
@click.argument("pack", type=click.Path(exists=True, file_okay=False, path_type=Path))
@_data
@_sample
@click.option("--no-essays", is_flag=True, help="Leave out W&I, which is not for commercial use.")
def calibrate(pack: Path, data: tuple[Path, ...], sample: int, no_essays: bool) -> None:
    """Fit a pack's confidences and thresholds on development data, and write them into it."""
    with _train_extra():
        from gec_lsp.training.calibration import calibrate_pack

    with progress() as report:
        lines = calibrate_pack(
            find_pack(str(pack.resolve())), data, sample, report, use_essays=not no_essays
        )
    click.echo("\n".join(lines))


@click.command()
@_data
@options.english_pack
@click.option(
    "--sensitivity",
    "sensitivities",
    type=options.SENSITIVITY,
    multiple=True,
    default=["normal"],
    show_default=True,
    help="May be repeated, at little cost.",
)
@click.option(
    "--split", type=click.Choice(["test", "development"]), default="test", show_default=True
)
@click.option(
    "--only",
    type=click.Choice(["errors", "false-alarms", "parser"]),
    multiple=True,
    help="Measure just this. May be repeated.",
)
@_sample
def evaluate(
    data: tuple[Path, ...],
    english_pack: str,
    sensitivities: tuple[Sensitivity, ...],
    split: Split,
    only: tuple[str, ...],
    sample: int,
) -> None:
    """Score a pack: ERRANT on learner essays, false alarms on clean prose, and its parser."""
    with _train_extra():
        from gec_lsp.evaluation.measures import Evaluation

    with (
        progress() as report,
        closing(Evaluation(english_pack, data, split, sensitivities, report)) as run,
    ):
        measures = {
            "errors": run.errors,
            "false-alarms": lambda: run.false_alarms(sample),
            "parser": run.parser,
        }
        for name in only or measures:
            click.echo("\n".join([*measures[name](), ""]))
