"""`gec-lsp explain`."""

import click

from gec_lsp.core.codes import KINDS, NOTICES, Kind, covers, kind_of, selector_error
from gec_lsp.core.errors import CheckError
from gec_lsp.core.explanations import explanation


@click.command()
@click.argument("code", required=False)
def explain(code: str | None) -> None:
    """Explain a code or a kind of finding, or list them all."""
    if not code:
        click.echo("\n\n".join(map(_summary, KINDS)))
    elif code in NOTICES:
        click.echo(NOTICES[code])
    elif kinds := _kinds(code):
        click.echo("\n".join(map(explanation, kinds)), nl=False)
    else:
        raise CheckError(selector_error(code))


def _kinds(selector: str) -> list[Kind]:
    if kind := kind_of(selector):
        return [kind]
    return [kind for kind in KINDS if any(covers(selector, code) for code in kind.examples)]


def _summary(kind: Kind) -> str:
    wrong, right = next(iter(kind.examples.values()))
    heading = f"{click.style(kind.name, bold=True)} ({', '.join(kind.examples)})"
    return f"{heading}\n  {kind.description}\n  {wrong} -> {right}"
