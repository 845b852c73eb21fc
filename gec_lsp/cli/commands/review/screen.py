"""A finding as `review` shows it: a word diff in its context, and the keys that apply."""

import re
from collections.abc import Iterator, Mapping
from itertools import takewhile
from operator import eq

from rich.text import Text

from gec_lsp.cli.commands.review.session import Prompt
from gec_lsp.cli.reports.formats import printable
from gec_lsp.core.codes import kind_of
from gec_lsp.core.text import HAN, LINE_END
from gec_lsp.prose.sentences import LONGEST

# The lines around a finding are shown if they have no more characters than this. Else its sentence.
_ROOM = 240
_PIECE = re.compile(rf"(?:(?!{HAN})[\w'’])+|.", re.DOTALL)

HELP = """\
y    accept the first fix
1-9  accept the fix of that number
e    edit the sentence
n    skip it for now
i    ignore this finding from now on
w    add the word to the dictionary
a    accept this fix, and each later one of its code: if it is safe, only the safe ones
u    undo the last decision
q    quit: what was accepted is saved already"""


def shown(prompt: Prompt) -> Iterator[Text]:
    finding, checked = prompt.finding, prompt.checked
    kind = kind_of(finding.code)
    unsafe = "unsafe fix" * (bool(finding.replacements) and not finding.safe)
    labels = checked.cell(finding), kind and kind.name, finding.code, unsafe
    names = ", ".join(filter(None, labels))
    about = f"  {names}  ({len(checked.findings):,} left in this file)"
    yield Text.assemble((printable(checked.where(finding)), "bold"), (printable(about), "dim"))
    yield Text(printable(finding.message))
    yield from _in_context(prompt)
    if len(finding.replacements) > 1:
        choices = (f"‘{printable(x)}’" if x else "delete it" for x in finding.replacements[:9])
        yield keys({str(number): choice for number, choice in enumerate(choices, 1)})
    elif not finding.replacements:
        yield Text("There is no fix to offer.", "dim")


def keys(labels: Mapping[str, str]) -> Text:
    pairs = (Text.assemble((key, "bold cyan"), " ", label) for key, label in labels.items())
    return Text("  ").join(pairs)


def _in_context(prompt: Prompt) -> Iterator[Text]:
    lines, span = prompt.checked.lines, prompt.span
    first = max(0, lines.locate(span.start)[0] - 1)
    start, end = lines.line(first).start, lines.line(lines.locate(span.end)[0] + 1).end
    before, after = lines.text[start : span.start], lines.text[span.end : end]
    if end - start > _ROOM:
        sentence = prompt.sentence
        start = max(sentence.starts[0], span.start - LONGEST)
        end = min(sentence.ends[-1], span.end + LONGEST)
        first, column = lines.locate(start)
        goes_on = end < lines.line(lines.locate(end)[0]).end
        before = "..." * bool(column) + lines.text[start : span.start]
        after = lines.text[span.end : end] + "..." * goes_on
    old, fixes = span.of(lines.text), prompt.finding.replacements
    marked = _word_diff(old, fixes[0]) if fixes else [(f"[{old}]", "bold yellow")]
    parts = [(before, ""), *marked, (after, "")]
    text = Text.assemble(*(("\n".join(map(printable, LINE_END.split(x))), y) for x, y in parts))
    for number, line in enumerate(text.split("\n"), first + 1):
        if line.plain.strip():
            yield Text.assemble((f"{number:>5} | ", "dim"), line)


def _word_diff(old: str, new: str) -> list[tuple[str, str]]:
    """It returns the styled pieces of a word diff, with Git's marks, which need no colour."""
    ours, theirs = _PIECE.findall(old), _PIECE.findall(new)
    head = sum(takewhile(bool, map(eq, ours, theirs)))
    tail = sum(takewhile(bool, map(eq, ours[head:][::-1], theirs[head:][::-1])))
    removed, added = ("".join(x[head : len(x) - tail]) for x in (ours, theirs))
    return [
        ("".join(ours[:head]), ""),
        (removed and f"[-{removed}-]", "bold red"),
        (added and f"{{+{added}+}}", "bold green"),
        ("".join(ours[len(ours) - tail :]), ""),
    ]
