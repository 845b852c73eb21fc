"""What site generators and note-taking programs add to Markdown, and the parser does not know."""

import re
from dataclasses import replace

from gec_lsp.core.text import HAN, STAND_IN, Span
from gec_lsp.prose import references
from gec_lsp.prose.directives import SWITCH
from gec_lsp.prose.formats import markdown_fences
from gec_lsp.prose.formats.markdown_events import Inset
from gec_lsp.prose.passage import Passage
from gec_lsp.prose.scanning import Lookahead, blank, blanked

# Shortcodes: a pair around code, and any that has a line to itself.
_CODE_SHORTCODE = re.compile(
    r"^ *\{(?:\{[<%]|%-?) *(highlight|code|codeblock|math|katex|mermaid)\b", re.MULTILINE
)
_NO_PROSE_LINE = re.compile(
    r"""^\ {0,3}(?:
        \{\{[<%][^{}]*[>%]\}\} | \{%[^{}]*%\} | \{:[^{}\n]*\}
      | \([\w:./\ -]++\)= | \+\+\+(?:\ ++\{.*)?                      # MyST's target, and its break
      | \[TOC\] | \*\[[^][\n]+\]:.* | --8<--.*
      | import\ (?:(?:type\ )?(?:\w++,?\ )?(?:\{.*\}\ |\*\ as\ \w++\ )?from\ )?['"][^'"\n]++['"];?
      | export\ (?:const|default|function)\ (?:[\w$]++;?|.*[=({].*)
    )\ *$""",
    re.MULTILINE | re.VERBOSE,
)
# MkDocs indents the body of an admonition or a tab, as if that were an item of a list.
_ADMONITION = re.compile(r'^( *)(?:(?:!!!|\?\?\?\+?) \w|===\+? ").*', re.MULTILINE)
_ITEM = "-   #"
_EMOJI = r":(?:[a-z][a-z0-9_-]{0,40}|[+-]1):"
# The parser would take its colon for the mark of a definition.
_OPENING_EMOJI = re.compile(rf"^([> ]*+)({_EMOJI})", re.MULTILINE)
_COMMENT_LINE = re.compile(
    r"^ {0,3}(?:\[[^][\n]+\]: (?:#|<>)|\{/\*|(?P<percent>%(?!%))|%).*", re.MULTILINE
)
_EMPTY_COMMENT = re.compile("<!-- *+-->")
_FRONT_MATTER = re.compile(
    r"""\s*+(?:---\n.*?\n(?:---|\.\.\.)|\+\+\+\n\s*+(?:[\w."-]++ *=|[\[#]).*?\n\+\+\+)""", re.DOTALL
)
# The parser would take all from such a rule to the next one for metadata.
_RULE = re.compile(r"^((?:#.*)?\n)---(?=\n(?![\w-]+:))", re.MULTILINE)
_PROSE_BLOCK = rf"""\n[ \t>]*+\n [^\w\\\n$]*+ (?:\d++[.)]\ )?
    (?:[A-Za-z]++,?\ [A-Za-z]{{2}}|[A-Z][a-z]{{2}}|{HAN})"""
# No formula reaches across a fence or a paragraph. An escaped bracket is more often just that.
_MATHS = re.compile(
    r"""
    (?<!`)\$\$(?:(?!\$\$|```|~~~|PROSE).){1,2000}+\$\$(?:\ ?\([\w:-]++\)(?![^\n]))?
  | (?<![^\n])\\begin\{(\w+\*?)\}(?:(?!\\(?:begin|end)\{\1\}|```|~~~).){0,2000}+\\end\{\1\}
  | (?<![^\n])\\\[(?=\s)(?:(?!\\[][])[^`]){1,2000}+\\\]
  | \\\\?\((?=[^\\]{1,3}\\|[^\\]{0,80}(?:[\^=+<>]|\w_|\\\w)) (?:(?!\\\\?[()])[^`\n]){1,400}+ \\\\?\)
    """.replace("PROSE", _PROSE_BLOCK),
    re.VERBOSE | re.DOTALL,
)

_INLINE_FOOTNOTE = re.compile(r"\^\[((?:[^][]|\[[^][]*\])+)\]")
# Pandoc's and MyST's span, and the inline directive of Docusaurus and others.
_SPAN = re.compile(r"(?:(?<!\w):[a-z]{1,30})?\[([^][@]++)\]\{(?:[#.]|[\w-]{1,30}=)[^{}]{0,200}\}")
_SILENT = re.compile(
    rf"""
    \ ?(?<![\w:]){_EMOJI}(?![\w:])
  | \ ?\{{:?\ ?(?:[\#.][A-Za-z]|[\w-]{{1,20}}=|[-=])[^{{}}]{{0,200}}\}}  # attributes
  | \{{[\w:.+-]{{1,60}}\}}(?={STAND_IN})                          # a role, before its target
  | \A\((?:@[\w-]{{0,40}}|ref:[\w/-]{{1,80}})\)\ (?=[A-Z]|{HAN})  # an example's or a text's name
  | \ ?%%[^%]{{1,400}}%% | \ \^[A-Za-z0-9-]+\s*$                  # a comment, or a block's name
    """,
    re.VERBOSE,
)
# The parser leaves bold that closes between a Chinese mark and a character, and undefined links.
_MARKED = re.compile(
    rf"""
    \*\*([^*\s](?:[^*]*[^*\s])?)\*\* | (?<![A-Za-z0-9=])==([^=\s](?:[^=]*[^=\s])?)==
  | (?<![A-Za-z0-9{STAND_IN}\]])\[([^][]+)\]\[[^][]*\]
    """,
    re.VERBOSE,
)
_OPAQUE = re.compile(
    rf"""
    \[[^][@]{{0,60}}(?<!\w)@[^][]{{1,400}}\]                      # a citation
  | \\?@ref\([^()]{{1,200}}\) | \((?:ref|\\?\#eq):[^()\s]{{1,80}}\)   # bookdown's references
  | (?<![\w.])-?@(?:\{{[^{{}}]{{1,200}}\}}|\w++(?:[-:.\#$%&+?~/]\w++)*+)  # a citation in the text
    (?:\ \[(?:pp?|chap|sec|\d)[^][]{{0,80}}\])?
  | \\[A-Za-z]++\*?(?:\[[^][]{{0,80}}\]|\{{[^{{}}]{{0,400}}\}})++         # LaTeX
  | (?<!\S)\#[^\W\d][\w/-]*+                                      # a tag
  | (?!(?P<initial>[A-Za-z])[a-z]{{2,30}}\([A-Z]{{1,6}}(?i:(?P=initial))s?\))  # not "kit(SDK)", but
    (?:(?<![A-Za-z0-9_.])[A-Za-z_][A-Za-z0-9_.]{{0,60}}+|{STAND_IN})  # a function's signature
    \((?!e?s\))(?:[][.,{{}}]\ ?|\ (?=[]\[}}])|[A-Za-z0-9_]){{1,200}}+\)
    """,
    re.VERBOSE,
)


def masked(source: str) -> tuple[str, list[Inset]]:
    """It returns the text for the parser, and the captions that the parser will not find.

    Every character keeps its offset.
    """
    body = front_matter_end(source)
    text = " " * body + _without_code(source[body:])
    hidden, captions = markdown_fences.read(text)
    text = _COMMENT_LINE.sub(_comment, blanked(text, hidden)[body:])
    text = _NO_PROSE_LINE.sub(lambda line: blank(line[0]), text)
    text = _ADMONITION.sub(lambda line: (line[1] + _ITEM).ljust(len(line[0])), text)
    text = _OPENING_EMOJI.sub(lambda x: x[1] + "\N{WORD JOINER}" * len(x[2]), text)
    text = _MATHS.sub(_as_one_word, text)
    return source[:body] + _RULE.sub(r"\1***", text), captions


def front_matter_end(source: str) -> int:
    return front.end() if (front := _FRONT_MATTER.match(source)) else 0


def inline(passage: Passage) -> list[Passage]:
    """It returns the passage without the extensions' marks, and then its footnotes."""
    return [
        _with_stand_ins(part.unwrap(_SPAN).substitute(_SILENT, "").unwrap(_MARKED))
        for part in passage.with_notes_apart(_INLINE_FOOTNOTE)
    ]


def _with_stand_ins(passage: Passage) -> Passage:
    opaque, masks = list(_OPAQUE.finditer(passage.text)), dict(passage.masks)
    for match in opaque:
        span, label = passage.source_span(Span(*match.span())), match[0].removeprefix("@")
        if match[0].startswith("@ref("):
            masks[span] = references.NUMBER
        elif label != match[0] and references.noun_of(label):
            masks[span] = references.phrase(label)
    return replace(passage, masks=masks).replace([x.span() for x in opaque], STAND_IN)


def as_html_comment(comment: str) -> str | None:
    """It returns an empty HTML comment of the same length, if the comment has a directive."""
    return "<!--".ljust(len(comment) - 3) + "-->" if SWITCH.search(comment) else None


def with_directives(text: str, source: str) -> str:
    """It returns the masked text, with what the source has in the place of each such comment."""
    return _EMPTY_COMMENT.sub(lambda x: source[x.start() : x.end()], text)


def _comment(line: re.Match[str]) -> str:
    return as_html_comment(line[0]) or (blank(line[0]) if line["percent"] else line[0])


def _as_one_word(maths: re.Match[str]) -> str:
    """It returns stand-ins for a formula whose lines might be read as a list or an underline."""
    return maths[0] if maths[0][0] == "$" and "\n" not in maths[0] else STAND_IN * len(maths[0])


def _without_code(source: str) -> str:
    ahead, code = Lookahead(source), [Span(0, 0)]
    for opening in _CODE_SHORTCODE.finditer(source):
        closer = rf"\{{(?:\{{[<%]|%-?) *(?:/ *|end){opening[1]} *[->%]+\}}+"
        if opening.start() >= code[-1].end and (closing := ahead.find(closer, opening.end())):
            code.append(Span(opening.start(), closing.end()))
    return blanked(source, code)
