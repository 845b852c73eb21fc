"""Fences that are more than code: MyST's directives, Pandoc's divs, and knitr's chunks."""

import re
from collections.abc import Iterator

from gec_lsp.core.text import HAN, Span
from gec_lsp.prose.formats import sphinx
from gec_lsp.prose.formats.markdown_events import Inset
from gec_lsp.prose.scanning import lines

# Besides Sphinx's, those of Jupyter Book and bookdown. Prose, or a title, may follow the name.
_TITLED = (sphinx.ADMONITIONS | sphinx.TITLED) | set(
    """aside conjecture corollary definition example exercise lemma margin observation proof
    proposition remark tab-item theorem""".split()
)
# Their bodies are prose. Roles find a glossary's terms by their words.
_CONTAINERS = (_TITLED | sphinx.CONTAINERS | sphinx.VERSIONS) - {"csv-table", "glossary"} | set(
    "block block2 blockquote figure-md solution".split()
)

# What may come before a fence on its line: the marks of quotations and of lists.
LEAD = r"[ \t>]*+(?:(?:[-*+]|\d{1,9}[.)])[ ]++)*+"
_FENCE = re.compile(
    rf"{LEAD}(?P<marks>`{{3,}}+(?!.*`)|~{{3,}}+|:{{3,}}+)\s*+"
    r"(?P<info>(?:\{(?:\w++:)?(?P<name>[A-Za-z][\w-]*+)(?:\}|[, ].*\})\s*+)?(?P<title>.*))"
)
_MARGIN = re.compile(r"[ \t>]*+")
_ANY = re.compile(r"```|~~~|:::|\{\{[<%]")

# Text that starts with a lowercase letter is as likely a name, or an expression.
_QUOTED = rf"""(?P<quote>["'])(?P<quoted>(?:[A-Z]|{HAN})(?:(?!(?P=quote))[^\\\n])*+)(?P=quote)"""
_CAPTION_OPTION = re.compile(
    rf"""(?::|(?:\#|//|%%)\|[ ]?)?(?:alt|caption|(?:fig|tbl|lst)[-.](?:cap|alt)):[ ]++
    (?:{_QUOTED}|(?P<plain>(?:[A-Z]|{HAN}).*))""",
    re.VERBOSE,
)
_CAPTION_ATTRIBUTE = re.compile(rf"\b(?:fig\.(?:cap|alt)|caption|alt) ?= ?{_QUOTED}")


def read(source: str) -> tuple[list[Span], list[Inset]]:
    """It returns the spans to hide so that the parser reads the prose inside, and the captions."""
    hidden: list[Span] = []
    captions: list[Inset] = []
    code: re.Match[str] | None = None  # The fence of the open block of code.
    opened: list[str] = []  # The marks of the directives around, if they are not colons.
    options = ""  # The form that options may take on the next line.
    for line in lines(source) if _ANY.search(source) else ():
        fence, margin = _FENCE.match(source, *line), _MARGIN.match(source, *line)
        assert margin  # Every part of the pattern is optional.
        rest = Span(margin.end(), line.end)
        text = rest.of(source)
        if options and not fence:
            options, is_option = _after(options, text)
            if is_option:
                hidden += [rest] * (not code or _has_colons(code))
                captions += _captions(_CAPTION_OPTION.match(source, *rest))
                continue
        options = ""
        if code:
            hidden += [rest] * _has_colons(code)
            if fence and _closes(fence, code["marks"]) and _indent(fence) < _indent(code) + 4:
                code = None
        elif not fence:
            if text.startswith(("{{<", "{{%")):
                captions += _captions(*_CAPTION_ATTRIBUTE.finditer(source, *rest))
        else:
            name = (fence["name"] or "").lower()
            closes = bool(opened) and _closes(fence, opened[-1])
            is_prose = name in _CONTAINERS or (_has_colons(fence) and not name)
            if closes or is_prose or _has_colons(fence):
                hidden.append(Span(fence.start("marks"), line.end))
            if closes:
                opened.pop()
            elif not is_prose:
                code = fence
            elif not _has_colons(fence):
                opened.append(fence["marks"])
            if name:
                options = "any"
                captions += _captions(*_CAPTION_ATTRIBUTE.finditer(source, *rest))
            if name in _TITLED and fence["title"]:
                title = Span(*fence.span("title"))
                captions.append(Inset(title, [title]))
    return hidden, captions


def _has_colons(fence: re.Match[str]) -> bool:
    return fence["marks"][0] == ":"


def _indent(fence: re.Match[str]) -> int:
    return fence.start("marks") - fence.start()


def _closes(fence: re.Match[str], marks: str) -> bool:
    return fence["marks"].startswith(marks) and not fence["info"]


def _after(options: str, line: str) -> tuple[str, bool]:
    """It returns the form of the options after this line, and whether it is one of theirs."""
    if line.rstrip() == "---" and options in ("any", "yaml"):
        return "yaml" if options == "any" else "", True
    if options == "yaml":
        return options, True
    # With no blank line before it, a line may be the rest of the last option's value.
    continues = options == "long" and bool(line)
    if continues or line.startswith((":", "#|", "# |", "//|", "%%|")):
        return "long" if continues or line.rstrip().endswith(("|", ">")) else "short", True
    return "", False


def _captions(*values: re.Match[str] | None) -> Iterator[Inset]:
    for value in filter(None, values):
        span = Span(*value.span("quoted" if value["quote"] else "plain"))
        yield Inset(span, [span], quotes=f"{value['quote']}\\" if value["quote"] else ":#")
