"""Ten times the document, in each format: parsing, and mapping findings back. No model runs."""

import gc
import re
import time
from itertools import count

from gec_lsp.checking.document import DocumentCheck
from gec_lsp.core.edit import Edit
from gec_lsp.core.text import LineIndex, Span
from gec_lsp.lsp.positions import to_ranges
from gec_lsp.prose.formats.table import FORMATS, sentences

ROUNDS = 3
# In a sample, @ is a number that makes each copy's sentences new.
PROSE = "Open teh file @ first. It is “large”, so wait 😀. 我们买了@本书。"
# For each format: a stretch of a document, and a stretch of a document that is a single line.
SAMPLES = {
    "plaintext": (f"Part @\n\n{PROSE}\nSee docs/a.md.\n\n- {PROSE}\n\n", f"{PROSE} See a/b.md. "),
    "markdown": (
        f"# Part @\n\n{PROSE}\nUse `x` **now**.\n\n- [A link](b.md)\n\n> {PROSE}\n\n"
        "```\ncode\n```\n\n| a | b |\n|-|-|\n| It fits | $x$ |\n\n",
        f"{PROSE} Use `x` **now**, as [a link](b.md) says.<br>It is $x$. ",
    ),
    "latex": (
        f"\\section{{Part @}}\n{PROSE}\nIt is $x$~\\cite{{a}}. % Note\n\n\\begin{{itemize}}\n"
        f"\\item \\emph{{{PROSE}}}\\footnote{{A note.}}\n\\end{{itemize}}\n\\[ x^2 \\]\n\n",
        f"{PROSE} It is \\emph{{not}} $x$~\\cite{{a}}.\\footnote{{A note.}} ",
    ),
    "restructuredtext": (
        f"Part\n====\n\n{PROSE}\nUse ``x`` *now*::\n\n    code\n\n.. note::\n\n   {PROSE}\n\n"
        "- `A link <b>`_\n\n",
        f"{PROSE} Use ``x`` *now*, as `a link <b>`_ and :ref:`c` say. ",
    ),
    "html": (
        f"<h2>Part @</h2>\n<p>{PROSE}\nUse <code>x</code> &amp; y.</p>\n<script>x</script>\n"
        f"<ul>\n<li><a href='b'>{PROSE}</a>\n</ul>\n",
        f"<div><p>{PROSE} Use <code>x</code> &amp; <b>y</b>.</p><!-- Note --></div>",
    ),
    "typst": (
        f"= Part @\n\n{PROSE}\nUse `x` *now*. // Note\n\n#let x = 1\n- #emph[{PROSE}]\n\n$ x $\n\n",
        f"{PROSE} Use `x` *now*, #emph[not] $x$.#footnote[A note.] ",
    ),
    "gitcommit": (f"{PROSE}\nSee `x`.\n\n- {PROSE}\n# Note\n\n", f"{PROSE} See `x` in 12ab34cd. "),
    "mdx": (
        f"import A from './a'\n\n# Part @\n\n<Note kind='a' b={{{{ c: 1 }}}}>\n"
        f"    {PROSE}\n</Note>\n\n```js\ncode\n```\n\n- {PROSE}\n\n",
        f"{PROSE} It is {{f(x)}}, as <Link to='b'>`x`</Link> and <Icon /> say. ",
    ),
    "asciidoc": (
        f"== Part @\n\n{PROSE}\nUse `x` *now*.\n\n[source]\n----\ncode\n----\n\n* {PROSE}\n\n"
        "|===\n|It fits |<<b>>\n|===\n\n",
        f"{PROSE} Use `x` *now*, as link:b[a link] says.footnote:[A note.] ",
    ),
    "org": (
        f"* TODO Part @ :a:\n{PROSE}\nUse =x= /now/.\n\n#+begin_src c\ncode\n#+end_src\n\n"
        f"- {PROSE}\n\n| It fits | $x$ |\n\n",
        f"{PROSE} Use =x= /now/, as [[b][a link]] says.[fn::A note.] ",
    ),
    "jupyter": (
        f'{{"cell_type": "markdown", "source": [\n"# Part @\\n",\n"{PROSE}"\n]}},\n'
        f'{{"cell_type": "code", "source": ["f(x)  # {PROSE}"], "outputs": [{{"text": "x"}}]}},\n',
        f'{{"cell_type": "markdown", "source": "{PROSE} Use \\"x\\".\\n"}}, ',
    ),
    "mail": (
        f"On Monday, Ann wrote:\n> {PROSE}\n\n{PROSE}\nIt is a caf=C3=A9 in a lo=\nng line.\n\n",
        f"{PROSE} It is a caf=C3=A9. ",
    ),
    "python": (
        f'def f@(x):\n    """{PROSE}\n\n    Args:\n        x: If x is set.\n    """\n'
        f"    return g(x, 'y')  # {PROSE}\n\n\n",
        f"# {PROSE} If x is set, call `g`. ",
    ),
    "c": (
        f"/**\n * {PROSE}\n */\nint f@(int x) {{\n  return g(x, 1); // {PROSE}\n}}\n\n",
        f"/* {PROSE} */ int f@(int x) {{ return g(x, 1); }} ",
    ),
    "javascript": (
        f"/** {PROSE} */\nfunction f@(x) {{\n  return `${{x}}`; // {PROSE}\n}}\n\n",
        f"/* {PROSE} */ function f@(x) {{ return g(x, 'y'); }} ",
    ),
    "bash": (f'# {PROSE}\n# {PROSE}\nf@() {{\n  echo "$x"\n}}\n\n', f"# {PROSE} "),
}
# What a document needs around its copies of a sample.
FRAMES = {
    "jupyter": '{{"cells": [{}{{}}]}}',
    "mail": "Content-Type: text/plain; charset=utf-8\n"
    "Content-Transfer-Encoding: quoted-printable\n\n{}",
}
COMMENTS = "# _,// _,-- _,; _,% _,/* _ */,(* _ *),! _,' _,{- _ -},<!-- _ -->,{# _ #},rem _,\\ _"


class Typos:
    """In place of a `CachedWorker`, with every answer in its cache."""

    def of(self, language, settings):
        return self

    def threshold(self, sensitivity, code):
        return 0.5

    def recall(self, texts):
        return {
            text: tuple(
                Edit(*x.span(), ("the",), "R:SPELL", "", 1) for x in re.finditer("teh", text)
            )
            for text in texts
        }


def comments(language):
    """It returns samples for a language, in the first style of comment that it reads."""
    for style in COMMENTS.split(","):
        comment = style.replace("_", PROSE)
        if sentences(f"{comment}\n", language):
            return f"{comment}\n{comment}\nx = f(@);\n\n", f"{comment} "
    return f"x = f(@);\n{PROSE}\n\n", f"x = f(@); {PROSE} "


def document(sample, copies):
    numbers = count(100_000)
    return "".join(sample.replace("@", str(next(numbers))) for _ in range(copies)) + "\n"


def seconds(texts, format):
    """It returns processor time. Checks are kept, so many small ones hold as much as one large."""
    gc.collect()
    start, checks = time.process_time(), []
    for text in texts:
        checks.append(check := DocumentCheck(Typos(), text, format))
        to_ranges(LineIndex(text), [Span(x.start, x.end) for x in check.findings()], "utf-16")
    return time.process_time() - start


def growth(sample, format, size):
    """It returns the seconds for the large document, and how many times the small one's that is."""
    copies = max(1, size // len(sample))
    frame = FRAMES.get(format, "{}")
    small, large = (frame.format(document(sample, x)) for x in (copies, 10 * copies))
    rounds = [(seconds([small] * 10, format), seconds([large], format)) for _ in range(ROUNDS)]
    ten_small, one_large = map(min, zip(*rounds, strict=True))
    return one_large, 10 * one_large / ten_small


def measure(arguments, folder):
    print(f"{10 * arguments.size:,} characters against {arguments.size:,}, in processor time")
    print(f"  {'':<18}{'in lines':>24}{'as a single line':>24}")
    worst = 0
    for format in FORMATS if arguments.every_language else SAMPLES:
        found = [growth(x, format, arguments.size) for x in SAMPLES.get(format) or comments(format)]
        cells = (f"{1000 * taken:.0f} ms, {ratio:4.1f} times" for taken, ratio in found)
        print(f"  {format:<18}", *(f"{cell:>24}" for cell in cells), sep="", flush=True)
        worst = max(worst, *(ratio for _, ratio in found))
    print(f"  at worst: {worst:.1f} times as long")
