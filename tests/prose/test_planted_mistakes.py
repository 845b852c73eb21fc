"""Random documents with mistakes in their prose and in their code. Only the prose may change.

In a block, PROSE and DATA each stand for a sentence with a mistake.
"""

import ast
import random
import re

import pytest
from docutils.core import publish_doctree

from gec_lsp.prose.formats.code_names import LANGUAGES
from tests.prose.test_program_data import DATA
from tests.support.fixing import corrected

# Fixes that keep the length, lengthen, shorten, insert and remove.
MISTAKES = {
    "We saw teh cat.": "We saw the cat.",
    "She ate a egg.": "She ate an egg.",
    "We saw an dog.": "We saw a dog.",
    "He is in garden.": "He is in the garden.",
    "We ran to to it.": "We ran to it.",
}
FIXES = {
    "teh": "the",
    r"\ba(?= egg)": "an",
    "an(?= dog)": "a",
    "(?<= in)": " the",
    " to(?= to)": "",
}
# In a grid, a sentence is padded to this width.
CELL = 24

BLOCKS = {
    "plaintext": [
        "PROSE",
        "- PROSE\n- PROSE",
        "> PROSE\n> PROSE",
        'print("DATA")',
        'a = "DATA"',
        "def f(a):\n    DATA\n\n    DATA",
    ],
    "markdown": [
        "## PROSE",
        "PROSE `DATA` *PROSE*",
        "1. PROSE\n2. [PROSE](a 'DATA')",
        "```\nDATA\n```",
        "| a |\n|---|\n| PROSE |",
        "<!-- DATA -->",
        '<p><img alt="PROSE" title="DATA"></p>',
        "$$\nDATA\n$$",
    ],
    "latex": [
        r"\section{PROSE}",
        r"PROSE\footnote{PROSE} \emph{PROSE} % DATA",
        r"See \lstinline[language=C]|% DATA|. PROSE",
        r"See \mintinline{c}{% DATA}. PROSE",
        "\\begin{lstlisting}[caption={PROSE}, label={DATA}]\nDATA\n\\end{lstlisting}",
        "\\lstnewenvironment{listed}{}{DATA}\n\\begin{listed}\n{ DATA\n\\end{listed}",
        "\\begin{pythoncode}\nDATA\n\\end{pythoncode}",
        r"\includegraphics[alt={PROSE}]{DATA}\caption[PROSE]{PROSE}",
        r"\[ \mathrm{DATA} \]",
    ],
    "restructuredtext": [
        "PROSE\n" + "=" * CELL,
        "PROSE ``DATA`` *PROSE*",
        "PROSE\n\n::\n\n   DATA",
        ".. code:: text\n\n   DATA",
        ".. figure:: a.png\n   :alt: PROSE\n\n   PROSE",
        ".. note:: PROSE",
        ".. DATA",
        f"+-{'-' * CELL}+-{'-' * CELL}+\n| CELL| CELL|\n+-{'-' * CELL}+-{'-' * CELL}+",
        "=  =====\na  PROSE\n=  =====",
    ],
    "html": [
        '<p title="DATA">PROSE <b>PROSE</b></p>',
        '<figure><img src="DATA" alt="PROSE"><figcaption>PROSE</figcaption></figure>',
        "<pre>DATA</pre>",
        "<script>// DATA\n</script>",
        "<!-- DATA -->",
    ],
    "typst": [
        "= PROSE",
        "PROSE `DATA` // DATA",
        '#figure(image("DATA", alt: "PROSE"), caption: [PROSE])',
        '#let a = (alt: "DATA")',
        '#if a == "DATA" [PROSE] else { "DATA" } PROSE',
        '#context f("DATA") is here. PROSE',
    ],
    "gitcommit": ["PROSE", "- PROSE", "# DATA", "Run it\n\n```\nDATA\n```"],
    "python": [
        "# PROSE",
        'def f(a="DATA"):\n    """PROSE"""\n    return """DATA"""  # PROSE',
        'class A(\n    B,\n):\n    # noqa\n    r"""PROSE\n\n    >>> f("DATA")\n    """',
        'async def f(): """PROSE"""',
    ],
    "julia": ['"""\nPROSE\n"""\nf(a) = "DATA"', "#= PROSE =#"],
    "javascript": ["a = <p>{/* PROSE */} // DATA\n</p>;", "/**\n * PROSE\n */"],
    "emacs-lisp": ['(defun f ()\n  "PROSE"\n  "DATA")'],
    "elixir": ['@doc """\nPROSE\n"""\ndef f, do: "DATA"'],
}
for (language, marker), sources in DATA.items():
    if marker:
        BLOCKS.setdefault(language, []).extend([f"{marker} PROSE", *sources])


def planted(format, rng):
    """A document, and the same with its prose corrected."""
    blocks = rng.choices(BLOCKS[format], k=rng.randint(2, 8))
    pieces = re.split("(PROSE|DATA|CELL)", "\n\n".join(blocks) + "\n")
    wrong, right = pieces[:], pieces[:]
    for index in range(1, len(pieces), 2):
        mistake, width = rng.choice(list(MISTAKES)), CELL * (pieces[index] == "CELL")
        wrong[index] = mistake.ljust(width)
        right[index] = (mistake if pieces[index] == "DATA" else MISTAKES[mistake]).ljust(width)
    line_end = rng.choice(["\n", "\r\n"])
    return ("".join(x).replace("\n", line_end) for x in (wrong, right))


@pytest.mark.parametrize("format", BLOCKS)
def test_the_prose_alone_changes(format):
    rng = random.Random(format)
    for _ in range(8 if format in LANGUAGES else 40):
        source, expected = planted(format, rng)
        assert corrected(source, format, FIXES) == expected


def test_pythons_tree_is_the_same_apart_from_docstrings():
    def tree(source):
        module = ast.parse(source)
        for node in ast.walk(module):
            kinds = ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef
            if isinstance(node, kinds) and ast.get_docstring(node):
                del node.body[0]
        return ast.dump(module)

    rng, changed = random.Random(1), 0
    for _ in range(60):
        source, _ = planted("python", rng)
        if 'b["c"]' not in source:  # Only Python 3.12 reads that string.
            fixed = corrected(source, "python", FIXES)
            changed += fixed != source
            assert tree(fixed) == tree(source)
    assert changed > 20


def test_docutils_finds_the_same_structure():
    def structure(source):
        tree = publish_doctree(source, settings_overrides={"report_level": 5})
        return [node.tagname for node in tree.findall()]

    rng = random.Random(1)
    for _ in range(15):
        source, _ = planted("restructuredtext", rng)
        assert structure(corrected(source, "restructuredtext", FIXES)) == structure(source)
