"""MDX: Markdown with imports, JSX and expressions, and with no indented code."""

import re
from collections.abc import Iterator

from gec_lsp.core.text import STAND_IN, Span, replace
from gec_lsp.prose.formats import html, markdown
from gec_lsp.prose.formats.markdown_extensions import as_html_comment, front_matter_end
from gec_lsp.prose.formats.markdown_fences import LEAD
from gec_lsp.prose.guards import preserving
from gec_lsp.prose.passage import Passage
from gec_lsp.prose.scanning import Lookahead, blank

# What Markdown's reader sees of a tag: nothing, or the end of a passage.
_NOTHING = "\N{WORD JOINER}"
_BREAK = f"{_NOTHING}<p>"
_EMPTY_LINE = re.compile(rf"^[ \t>]*+((?:{_NOTHING}(?:<p>)?[ \t]*+)++)$", re.MULTILINE)
_UNINDENTED = re.compile(r"\n|[^ \t].*+\n?")

_MARKUP = re.compile(
    rf"""
    ^{LEAD}(?P<fence>`{{3,}}+(?!.*`)|~{{3,}}+)
  | ^(?P<module>(?<![^\n]\n)(?:import|export)[ ]
      | import[ ](?:[{{*'"]|.*\bfrom[ ]['"]) | export[ ](?:const|default|function|let|var|\{{))
  | ^(?P<quoted>[ \t]*+>)
  | \\. | <!--(?s:.*?)(?:-->|\Z) | <(?:[a-z]{{2,12}}://|br\b)[^<>]*+>
  | \$(?![\s$])[^$\n"]{{1,200}}+(?<!\s)\$ | (?P<ticks>\$\$|(?<!`)`{{1,8}}+(?!`))
  | (?P<brace>\{{) | <(?P<slash>/?)(?P<name>[A-Za-z_$][\w$.:-]*+|(?=>))
    """,
    re.MULTILINE | re.VERBOSE,
)
_ATTRIBUTES = r"""(?:SPACE|[\w$.:=-]++|"[^"]*+"|'[^']*+')*+(?P<next>\{|/?>|)"""
_IN_TAG = re.compile(_ATTRIBUTES.replace("SPACE", r"\s"))
_IN_QUOTED_TAG = re.compile(_ATTRIBUTES.replace("SPACE", r"\n[ \t>]*+|\s"))
# An apostrophe after a letter is in JSX's text, as are two slashes after a colon.
_IN_CODE = re.compile(
    r"""
    [{}`] | \n[ \t]*+\n(?![ \t\n]) | /\*(?s:.*?)(?:\*/|\Z) | (?<![:\w])//.*
  | "(?:\\.|[^"\\\n])*+" | (?<!\w)'(?:\\.|[^'\\\n])*+'
  | [(,=:][ ]?/(?![/*>])(?:\\.|\[[^]\n]{0,80}\]|[^/\\\n\[]){1,200}+/
    """,
    re.VERBOSE,
)
_IN_TEMPLATE = re.compile(r"\\.|`|\$\{", re.DOTALL)
_COMMENT = re.compile(r"\{\s*+(?:/\*(?:(?!\*/).)*+\*/\s*+|//[^\n]*+\s*+|\#[\w-]++)?\}", re.DOTALL)
_SPACE = re.compile(r"""\{(["'])[ ]\1\}""")
# A component with one of these in its name shows its children as they are.
_VERBATIM = re.compile(
    r"(?:pre|script|style|textarea|head)$|.*(?:Code|Command|Console|Diagram|FileTree|Kbd|Keyboard"
    r"|Latex|LaTeX|Live|Math|Mermaid|Playground|Pre$|Sandpack|Script|Shell|Snippet|Source|Syntax"
    r"|TeX|Terminal)"
)
_NOT_READ = html.STAND_INS | html.LEFT_OUT
_ANOTHER_STARTS = re.compile(r"\s*+<\w|[ \t]*+\n\s*+[A-Z]")
_LINE_ENDS = re.compile(r"[ \t]*+(?:$|</)", re.MULTILINE)

_PRESERVES_MARKUP = preserving(r"[{}<>]", r"(?:import|export)\b")


def _code_end(source: str, start: int, *, module: bool = False) -> int:
    """It returns the end of the expression, or the block of imports, that opens there.

    A parser of JavaScript would need to be told that end, so this only pairs the braces.
    """
    opened: list[str] = []
    while token := (_IN_TEMPLATE if opened[-1:] == ["`"] else _IN_CODE).search(source, start):
        start = token.end()
        if token[0] == "}" or (token[0] == "`" and opened[-1:] == ["`"]):
            del opened[-1:]
        elif token[0] in ("{", "${", "`"):
            opened.append(token[0])
        if not opened and (token[0][0] == "\n" or not module):
            return start
    return len(source)


def _tag_end(source: str, start: int, *, quoted: bool) -> tuple[int, str]:
    """It returns where a tag ends, and the marks that close it, if it has them."""
    while True:
        part = (_IN_QUOTED_TAG if quoted else _IN_TAG).match(source, start)
        assert part  # Every part of the pattern is optional.
        if part["next"] != "{":
            return part.end(), part["next"]
        start = _code_end(source, part.start("next"))


def _masks(source: str) -> Iterator[tuple[Span, str]]:
    """It yields each span of JavaScript or JSX, with a mask of that length in Markdown."""
    ahead, end, quote_end = Lookahead(source), front_matter_end(source), 0
    masked = end  # Where the last mask ends.
    while match := _MARKUP.search(source, end):
        (start, end), mask = match.span(), None
        if match["fence"]:
            closer = re.compile(rf"\n[ \t>]*+{match['fence']}+[ \t]*+$|\Z", re.MULTILINE)
            start, end = match.start("fence"), next(closer.finditer(source, end)).end()
            mask = blank(source[start:end])
        elif match["module"] and not _in_paragraph(source, start, masked):
            end = _code_end(source, start, module=True)
            mask = blank(source[start:end])
        elif match["quoted"]:
            quote_end = source.find("\n", end)
        elif match["ticks"]:
            ticks = re.escape(match["ticks"])
            closing = ahead.in_paragraph(rf"(?<!`){ticks}(?!`)", end)
            end = closing.end() if closing else end
        elif match["brace"]:
            end = _code_end(source, start)
            mask = _expression(source[start:end])
        elif match["name"] is not None:
            end, closer_marks = _tag_end(source, end, quoted=start < quote_end)
            end, mask = _element(source, match, end, closer_marks)
        if mask is not None:
            yield Span(start, masked := end), mask.ljust(end - start, _NOTHING)


def _in_paragraph(source: str, start: int, masked: int) -> bool:
    """It returns whether the line above is a paragraph's, which no import or export interrupts."""
    above = source[source.rfind("\n", 0, max(0, start - 1)) + 1 : start].strip()
    return masked < start - 1 and bool(above) and not above.startswith(("#", ":::", "<!--"))


def _expression(code: str) -> str:
    if _COMMENT.fullmatch(code):
        return as_html_comment(code) or ""
    return f"{_NOTHING} " if _SPACE.fullmatch(code) else STAND_IN * len(code)


def _element(source: str, tag: re.Match[str], end: int, closer: str) -> tuple[int, str]:
    """It returns where the tag ends, or its element if unread, and how their mask starts."""
    name, start, closes = tag["name"], tag.start(), bool(tag["slash"])
    is_void = closer != ">" or name in ("hr", "img", "input")
    if not is_void and not closes and (_VERBATIM.match(name) or name in _NOT_READ):
        found = source.find(f"</{name}>", end)
        end, is_void = len(source) if found < 0 else found + len(f"</{name}>"), True
    if is_void:
        opens_line = source[max(0, start - 80) : start].rstrip(" \t")[-1:] in ("", "\n", ">")
        is_silent = name in html.LEFT_OUT or (opens_line and _LINE_ENDS.match(source, end))
        return end, "" if is_silent else STAND_IN * (end - start)
    if name[:1].islower():
        breaks = name not in html.INLINE
    else:  # A component may be a block or a part of a sentence.
        breaks = closes and bool(_ANOTHER_STARTS.match(source, end))
    return end, _BREAK if breaks and end - start >= len(_BREAK) else ""


def passages(source: str) -> list[Passage]:
    text = replace(source, _masks(source))
    text = _EMPTY_LINE.sub(lambda line: line[0].removesuffix(line[1]) + blank(line[1]), text)
    pieces = [Span(*line.span()) for line in _UNINDENTED.finditer(text)] or [Span(0, 0)]
    return [passage.guarded(_PRESERVES_MARKUP) for passage in markdown.read(source, text, pieces)]
