"""`gec-lsp evaluate`. It imports what it scores with only when it runs."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from itertools import chain
from pathlib import Path

import click

from gec_lsp.cli import options
from gec_lsp.cli.commands import lab
from gec_lsp.cli.reports.progress import progress
from gec_lsp.config.configuration import configure
from gec_lsp.config.settings import Settings
from gec_lsp.core.edit import Sensitivity
from gec_lsp.core.languages import LANGUAGES, Language
from gec_lsp.core.search import GREEDY, Search
from gec_lsp.lab.corpora.fixes import has_fixes
from gec_lsp.lab.corpora.proofread import has_proofread
from gec_lsp.lab.corpora.prose import Split

# The other English measures each need a corpus or a pass of their own, so they wait to be named.
_USUAL = ("errors", "false-alarms", "parser")
_COMPARED = ("errors", "conll14")


def _print(measures: Mapping[str, Callable[[], Iterator[str]]], only: Sequence[str]) -> None:
    if unknown := [name for name in only if name not in measures]:
        raise click.UsageError(f"--only {unknown[0]} is not a measure of this language.")
    for name in only or measures:
        click.echo("\n".join([*measures[name](), ""]))


@click.command()
@lab.data()
@lab.language
@options.english_pack
@click.option(
    "--chinese-pack",
    metavar="PACK",
    help=f"Implies --language zh, whose default pack is {LANGUAGES['zh'].default_pack}.",
)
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
    type=click.Choice(
        [
            *("proofread", "fixes", *_USUAL, "guards", "conll14", "jfleg", "blimp", "calibration"),
            *("spelling", "ecspell"),
        ]
    ),
    multiple=True,
    help=f"Measure just this. May be repeated. By default, English has {', '.join(_USUAL)},"
    " and proofread and fixes if those corpora are there.",
)
@click.option(
    "--corrected",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="With --only conll14 or jfleg: score this file of tokenised corrections, not a pack.",
)
@click.option(
    "--against",
    metavar="PACK",
    help="Compare with this English pack, run greedily, by a paired t-test on errors or conll14.",
)
@click.option(
    "--submissions",
    type=click.Path(file_okay=False, path_type=Path),
    help="Chinese: write each CGED task's submission file into this folder.",
)
@lab.sample
@options.settings("cache")
@options.search
def evaluate(
    data: tuple[Path, ...],
    language: Language,
    english_pack: str,
    chinese_pack: str | None,
    sensitivities: tuple[Sensitivity, ...],
    split: Split,
    only: tuple[str, ...],
    corrected: Path | None,
    against: str | None,
    submissions: Path | None,
    sample: int,
    search: Search,
    **given: object,
) -> None:
    """Score a pack on corrected text, and count its false alarms on clean prose."""
    if corrected and (against or only not in (("conll14",), ("jfleg",))):
        raise click.UsageError("--corrected needs one --only, conll14 or jfleg, and no --against.")
    if against and (language == "zh" or chinese_pack or set(only or _USUAL).isdisjoint(_COMPARED)):
        raise click.UsageError("--against compares English packs, on errors or conll14.")
    if not search.is_greedy and (language == "zh" or chinese_pack):
        raise click.UsageError("--beam, --ensemble, --rerank and --parser are for English.")
    with progress() as report, ExitStack() as stack:
        if language == "zh" or chinese_pack:
            from gec_lsp.lab.evaluation.chinese.measures import ChineseEvaluation

            pack = chinese_pack or LANGUAGES["zh"].default_pack
            chinese = ChineseEvaluation(pack, data, split, sensitivities, report)
            measures = {
                "proofread": chinese.proofread,
                "fixes": chinese.fixes,
                "ecspell": chinese.ecspell,
                "errors": lambda: chinese.errors(submissions),
                "spelling": chinese.spelling,
                "false-alarms": lambda: chinese.false_alarms(sample),
            }
            optional = ("proofread", "fixes", "ecspell")
            absent = [x for x in optional if not any((y / x).is_dir() for y in data)]
            _print(measures, only or [name for name in measures if name not in absent])
            return
        if submissions:
            raise click.UsageError("--submissions needs --language zh.")
        with lab.train_extra():
            from gec_lsp.lab.evaluation.english.measures import Benchmark, Evaluation

        # No other setting of the user's may change a score.
        settings = Settings(cache=configure(None, options.layer(given)).settings.cache)

        def evaluation(pack: str, search: Search) -> Evaluation:
            made = Evaluation(pack, data, split, sensitivities, report, settings, search)
            return stack.enter_context(closing(made))

        english = evaluation(english_pack, search)
        other = evaluation(against, GREEDY) if against else None

        def compared(benchmark: Benchmark) -> Iterable[str]:
            return english.against(other, benchmark) if other else ()

        measures = {
            "proofread": english.proofread,
            "fixes": english.fixes,
            "guards": english.guards,
            "errors": lambda: chain(english.errors(), compared("errors")),
            "false-alarms": lambda: english.false_alarms(sample),
            "parser": english.parser,
            "conll14": lambda: chain(english.conll14(corrected), compared("conll14")),
            "jfleg": lambda: english.jfleg(corrected),
            "blimp": lambda: english.blimp(sample),
            "calibration": english.calibration,
        }
        present = ("proofread",) * has_proofread(data) + ("fixes",) * has_fixes(data)
        _print(measures, only or present + _USUAL)
