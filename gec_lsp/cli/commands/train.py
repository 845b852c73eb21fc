"""`gec-lsp train` and `calibrate`. They import the `train` extra only when they run."""

import dataclasses
import math
import shlex
import time
from pathlib import Path

import click

from gec_lsp.cli.commands import lab
from gec_lsp.cli.reports.progress import progress
from gec_lsp.core.languages import Language
from gec_lsp.packs.manifest import MANIFEST, find_pack, read_header


def say(line: str) -> None:
    click.echo(f"{time.strftime('%H:%M:%S')} {line}", err=True)


def recorded(command: str, *given: tuple[str, object]) -> str:
    """A command line for a pack's manifest. A flag whose value is True stands alone."""
    words = [x for flag, value in given if value for x in (flag, value) if x is not True]
    return shlex.join(["gec-lsp", command, *map(str, words)])


@click.command()
@lab.data(required=False)
@lab.language
@click.option(
    "--corpus",
    "corpora",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    multiple=True,
    help="Chinese: a file of your own in the CGED format. May be repeated.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="Where the checkpoint and the packs go. A checkpoint found there is resumed.",
)
@click.option(
    "--recipe",
    metavar="RECIPE",
    help="A TOML file, or a shipped recipe such as “open” or “paper”.",
)
@click.option("--minutes", type=click.FloatRange(min=0, min_open=True), help="The time budget.")
@click.option("--seed", default=1, show_default=True)
@click.option("--from", "pack", metavar="PACK", help="Continue from this pack's weights.")
@click.option("--stage", help="The stage to start at; by default, the first.")
@click.option("--right-to-left", is_flag=True, help="English: train a model that re-ranks.")
def train(
    data: tuple[Path, ...],
    language: Language,
    corpora: tuple[Path, ...],
    out: Path,
    recipe: str | None,
    minutes: float | None,
    seed: int,
    pack: str | None,
    stage: str | None,
    right_to_left: bool,
) -> None:
    """Train packs from a recipe."""
    if corpora and language != "zh":
        raise click.UsageError("--corpus needs --language zh.")
    if right_to_left and language != "en":
        raise click.UsageError("--right-to-left is only for English.")
    if not data and not corpora:
        raise click.UsageError("Missing option '--data'.")
    # A pack may be published, so the command that it records names no folder of this machine.
    command = recorded(
        "train",
        ("--language", language != "en" and language),
        ("--data", data and "DATA"),
        *(("--corpus", path.name) for path in corpora),
        ("--out", "OUT"),
        ("--recipe", recipe and Path(recipe).name),
        ("--minutes", minutes and f"{minutes:g}"),
        ("--seed", str(seed)),
        ("--from", pack and Path(pack).name),
        ("--stage", stage),
        ("--right-to-left", right_to_left),
    )
    rest = (out, command, say, seed, minutes or math.inf)
    start = find_pack(pack, language) if pack else None
    with lab.train_extra():
        from gec_lsp.lab.training.chinese import run as chinese
        from gec_lsp.lab.training.chinese.recipe import read_chinese_recipe
        from gec_lsp.lab.training.english import run
        from gec_lsp.lab.training.english.recipe import read_recipe
        from gec_lsp.lab.training.shared.recipe_files import find_recipe

    path = find_recipe(recipe, language)
    if language == "zh":
        chinese.train(chinese.Run(read_chinese_recipe(path), data, corpora, *rest, start, stage))
    else:
        english = read_recipe(path)
        if right_to_left and english.architecture.tagger:
            raise click.UsageError("--right-to-left needs a recipe on T5, such as the default.")
        if right_to_left:
            sizes = dataclasses.replace(english.architecture, right_to_left=True)
            english = dataclasses.replace(english, architecture=sizes)
        run.train(run.Run(english, data, *rest, start, stage))


@click.command()
@click.argument("pack", type=click.Path(exists=True, file_okay=False, path_type=Path))
@lab.data()
@lab.sample
@click.option("--no-essays", is_flag=True, help="Leave out W&I, which is not for commercial use.")
def calibrate(pack: Path, data: tuple[Path, ...], sample: int, no_essays: bool) -> None:
    """Fit a pack's confidences and thresholds on development data, and write them into it."""
    with lab.train_extra():
        from gec_lsp.lab.training.chinese.calibration import calibrate_chinese_pack
        from gec_lsp.lab.training.english.calibration import calibrate_pack

    with progress() as report:
        if (pack / MANIFEST).is_file() and read_header(pack).language == "zh":
            lines = calibrate_chinese_pack(pack, data, sample, report)
        else:
            pack = find_pack(str(pack.resolve()))
            lines = calibrate_pack(pack, data, sample, report, use_essays=not no_essays)
    click.echo("\n".join(lines))
