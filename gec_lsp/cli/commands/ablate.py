"""`gec-lsp ablate`. It imports the `train` extra only when it runs."""

from contextlib import closing
from pathlib import Path

import click

from gec_lsp.cli.commands import lab
from gec_lsp.cli.commands.train import recorded, say
from gec_lsp.cli.reports.progress import progress
from gec_lsp.config.configuration import configure
from gec_lsp.config.settings import Settings
from gec_lsp.core.errors import CheckError
from gec_lsp.packs.manifest import find_pack

# An uncalibrated pack gives an edit this confidence when it finds it as likely as no edit.
_EVEN_ODDS = 0.5


@click.command()
@lab.data()
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="Gets a folder for each variant. Work found there is resumed.",
)
@click.option(
    "--sentences",
    type=click.IntRange(min=1),
    required=True,
    help="How many each variant trains on, over all the stages.",
)
@click.option(
    "--table",
    "tables",
    type=click.Choice([2, 3]),
    multiple=True,
    help="Only this one of the paper's tables.",
)
@click.option("--recipe", metavar="RECIPE", help="As for train.")
@click.option("--stage", help="The stage to start at; by default, the first.")
@click.option("--seed", default=1, show_default=True)
@click.option("--parser-from", metavar="PACK", help="Take this pack's parser and detection head.")
@click.option(
    "--sample",
    type=click.IntRange(min=10),
    help="How many sentences of CoNLL-2014 to score; by default, all.",
)
def ablate(
    data: tuple[Path, ...],
    out: Path,
    sentences: int,
    tables: tuple[int, ...],
    recipe: str | None,
    stage: str | None,
    seed: int,
    parser_from: str | None,
    sample: int | None,
) -> None:
    """Train and score SG-GEC with parts left out, as in the paper's Tables 2 and 3."""
    lender = find_pack(parser_from) if parser_from else None
    with lab.train_extra():
        from gec_lsp.lab.corpora.benchmarks import read_conll14
        from gec_lsp.lab.evaluation.english.errant_scores import Score
        from gec_lsp.lab.evaluation.english.measures import Evaluation
        from gec_lsp.lab.evaluation.english.significance import SUBSETS
        from gec_lsp.lab.training.english import ablation
        from gec_lsp.lab.training.english.recipe import read_recipe
        from gec_lsp.lab.training.english.run import Run
        from gec_lsp.lab.training.shared.recipe_files import find_recipe

    if len(read_conll14(data)) < SUBSETS:  # Fail now, not after training.
        raise CheckError(f"the t-test needs at least {SUBSETS} sentences of CoNLL-2014")
    settings = Settings(cache=configure(None).settings.cache)

    def score(pack: Path) -> list[Score]:
        with (
            progress() as report,
            closing(Evaluation(str(pack.resolve()), data, "test", (), report, settings)) as scorer,
        ):
            return scorer.counts("conll14", _EVEN_ODDS, sample)

    command = recorded(
        "ablate",
        ("--data", "DATA"),
        ("--out", "OUT"),
        ("--sentences", sentences),
        ("--recipe", recipe and Path(recipe).name),
        ("--stage", stage),
        ("--seed", str(seed)),
        ("--parser-from", lender and lender.name),
    )
    plan = read_recipe(find_recipe(recipe, "en"))
    run = Run(plan, data, out, command, say, seed, first_stage=stage, parser_pack=lender)
    for table in ablation.ablate(run, sorted({*tables} or ablation.TABLES), sentences, score):
        click.echo(f"{table}\n")
