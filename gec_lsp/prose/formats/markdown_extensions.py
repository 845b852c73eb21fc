"""What site generators and note-taking programs add to Markdown, and the parser does not know."""

import re

from gec_lsp.core.text import STAND_IN
from gec_lsp.prose.directives import SWITCH
from gec_lsp.prose.passage import Passage
from gec_lsp.prose.scanning import Lookahead

# Shortcodes: a pair around code, and any that has a line to itself.
_CODE_SHORTCODE = re.compile(
    r"^ *\{(?:\{[<%]|%-?) *(highlight|code|codeblock|math|katex|mermaid)\b", re.MULTILINE
)
_NO_PROSE_LINE = re.compile(
    r"""^\ {0,3}(?:
        \{\{[<%][^{}]*[>%]\}\} | \{%[^{}]*%\} | \{:[^{}\n]*\} | :::.*
      | \[TOC\] | \*\[[^][\n]+\]:.* | --8<--.*
      | import\ .*['"];? | export\ (?:const|default|function)\ .*
    )\ *$""",
    re.MULTILINE | re.VERBOSE,
)
# MkDocs indents the body of an admonition or a tab, as if that were an item of a list.
_ADMONITION = re.compile(r'^( *)(?:(?:!!!|\?\?\?\+?) \w|===\+? ").*', re.MULTILINE)
_ITEM = "-   #"
_EMOJI = r":(?:[a-z][a-z0-9_-]{0,40}|[+-]1):"
# The parser would take its colon for the mark of a definition.
_OPENING_EMOJI = re.compile(rf"^([> ]*+)({_EMOJI})", re.MULTILINE)
_COMMENT_LINE = re.compile(r"^ {0,3}(?:\[[^][\n]+\]: (?:#|<>)|\{/\*|%).*", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\s*---\n.*?\n(?:---|\.\.\.)", re.DOTALL)
# The parser would take all from such a rule to the next one for metadata.
_RULE = re.compile(r"^((?:#.*)?\n)---(?=\n(?![\w-]+:))", re.MULTILINE)
# No formula reaches across the end of a fenced block. An escaped bracket is more often just that.
_MATHS = re.compile(
    r"""
    (?<!`)\$\$(?:(?!\$\$|```|~~~).){1,2000}+\$\$
  | (?<![^\n])\\begin\{(\w+\*?)\}(?:(?!\\(?:begin|end)\{\1\}|```|~~~).){0,2000}+\\end\{\1\}
  | (?<![^\n])\\\[(?=\s)(?:(?!\\[][])[^`]){1,2000}+\\\]
  | \\\\?\((?=[^\\]{1,3}\\|[^\\]{0,80}(?:[\^=+<>]|\w_|\\\w)) (?:(?!\\\\?[()])[^`\n]){1,400}+ \\\\?\)
    """,
    re.VERBOSE | re.DOTALL,
)

_INLINE_FOOTNOTE = re.compile(r"\^\[((?:[^][]|\[[^][]*\])+)\]")
_SILENT = re.compile(
    rf"""
    \ ?(?<![\w:]){_EMOJI}(?![\w:])
  | \ ?\{{:?\ ?(?:[\#.][A-Za-z]|[\w-]{{1,20}}=)[^{{}}]{{0,200}}\}}  # attributes
  | \{{[\w:-]{{1,30}}\}}(?={STAND_IN})                            # a role, before its target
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
    \[[^][@]{{0,20}}(?<!\w)@[^][]{{1,200}}\]                      # a citation
  | (?<!\S)\#[^\W\d][\w/-]*+                                      # a tag
  | (?:(?<![A-Za-z0-9_.])[A-Za-z_][A-Za-z0-9_.]{{0,60}}+|{STAND_IN})  # a function's signature
    \((?!e?s\))(?:[][.,{{}}]\ ?|\ (?=[]\[}}])|[A-Za-z0-9_]){{1,200}}+\)
    """,
    re.VERBOSE,
)


def masked(source: str) -> str:
    """As the parser should see it. Every character keeps its offset."""
    text = _COMMENT_LINE.sub(_as_html_comment, _without_code(source))
    text = _NO_PROSE_LINE.sub(lambda line: _blank(line[0]), text)
    text = _ADMONITION.sub(lambda line: (line[1] + _ITEM).ljust(len(line[0])), text)
    text = _OPENING_EMOJI.sub(lambda x: x[1] + "\N{WORD JOINER}" * len(x[2]), text)
    text = _MATHS.sub(_as_one_word, text)
    body = front.end() if (front := _FRONT_MATTER.match(text)) else 0
    return text[:body] + _RULE.sub(r"\1***", text[body:])


def inline(passage: Passage) -> list[Passage]:
    """The passage without their marks, and then its footnotes."""
    notes = [passage.cut(*note.span(1)) for note in _INLINE_FOOTNOTE.finditer(passage.text)]
    return [
        part.substitute(_SILENT, "").unwrap(_MARKED).substitute(_OPAQUE, STAND_IN)
        for part in (passage.substitute(_INLINE_FOOTNOTE, ""), *notes)
    ]


def _blank(text: str) -> str:
    return re.sub(".", " ", text)


def _as_html_comment(line: re.Match[str]) -> str:
    switch = SWITCH.search(line[0])
    comment = f"<!--gec:{line[0][switch.start('verb') : switch.end()]}-->" if switch else ""
    return comment.ljust(len(line[0])) if 0 < len(comment) <= len(line[0]) else line[0]


def _as_one_word(maths: re.Match[str]) -> str:
    """The lines of a formula may look like a list or an underline. The parser reads the others."""
    return maths[0] if maths[0][0] == "$" and "\n" not in maths[0] else STAND_IN * len(maths[0])


def _without_code(source: str) -> str:
    ahead, pieces, done = Lookahead(source), [], 0
    for opening in _CODE_SHORTCODE.finditer(source):
        closer = rf"\{{(?:\{{[<%]|%-?) *(?:/ *|end){opening[1]} *[->%]+\}}+"
        if opening.start() >= done and (closing := ahead.find(closer, opening.end())):
            code = source[opening.start() : closing.end()]
            pieces += [source[done : opening.start()], _blank(code)]
            done = closing.end()
    return "".join([*pieces, source[done:]])
