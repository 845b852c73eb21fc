"""Literals that Pygments does not know, and in which it would take a program's data for comments.

Each runs to the end of the file if it is not closed: what may be data is not prose.
"""

import re
from functools import cache

from gec_lsp.prose.scanning import blank

# A pattern's group `data` is a literal. The rest is passed over, so that nothing in it opens one.
_STRING = r'"(?:[^"\\\n]|\\[\s\S])*+"'
_CHARACTER = r"'(?:[^'\\\n]|\\.)'"
_HASH = rf"(?<!\S)\#.* | {_STRING} | '[^'\n]*+'"
_SLASHES = rf"//.* | /\*[\s\S]*?(?:\*/|\Z) | {_CHARACTER}"
_SHELL = r"""\\. | (?<!\S)\#.* | \(\([^\n]{0,200}?\)\) | '[^'\n]*+' | "(?:(?!\$\()[^"\n])*+" """


def _until(opener: str, closer: str) -> str:
    return rf"(?P<data>{opener}[\s\S]*?(?:{closer}|\Z))"


def _heredoc(opener: str) -> str:
    """It returns the pattern of a here-document's opener, which names its closing tag."""
    return (
        rf"""(?P<heredoc>{opener}(?:["'](?P<quoted>[^"'\n]++)["']|\\?(?P<tag>[^\W\d][\w.-]*+)))"""
    )


def _sql_string(quote: str) -> str:
    """It returns the pattern of an SQL string. Only in some dialects does a backslash escape."""
    escaped = rf"\\{quote}(?=\w|(?:[^{quote}\\\n]|\\.){{0,400}}+{quote}(?!\w))"
    inside = rf"[^{quote}\\]|{quote}{quote}|{escaped}|\\[^{quote}]?"
    return rf"{quote}\\{quote}(?=[\s,;)]) | {quote}(?:{inside})*+(?:{quote}|\Z)"


_TEMPLATE_LINE = r"[ \t]*+(?:\{[{%].*+)?$"
_SHELL_HEREDOC = _heredoc(r"(?<!<)<<-?[ \t]*+")
_MANY_QUOTES = r"""(?P<quotes>"{3,}+)[\s\S]*?(?:(?P=quotes)|\Z)"""
# Not a list comprehension, which has an arrow.
_QUASI_QUOTE = _until(r"\[(?:[A-Z]\w*+\.)*+[a-z]\w*+\|(?![^]]{0,80}<-)", r"\|\]")
_PATTERNS = {
    "bash tcsh": f"{_SHELL_HEREDOC} | {_SHELL}",
    # A comment has a line of its own in these. Anywhere else, its mark is part of a value.
    "docker": rf"^[ \t]*+\#.* | {_SHELL_HEREDOC} | (?P<data>\#.*) | {_SHELL}",
    "desktop ini systemd": r"^[ \t]*+[\#;].* | (?P<data>[\#;].*)",
    "make": _until(r"^[ ]*+(?:(?:export|override)[ ]++)*define[ ]", r"^[ ]*+endef\b"),
    "perl": rf"""{_heredoc(r"(?<![0-9)<])<<~?")} | (?P<data>^__DATA__$[\s\S]*) | {_HASH}
        | ^=[a-z][\s\S]*?(?:^=cut|\Z)""",
    "puppet": rf"{_heredoc(r'@[(][ ]*+')} | {_HASH}",
    "vim": rf"""{_heredoc(r"(?<=[ =])<<[ ]*+(?:(?:trim|eval)[ ]++)*(?=[A-Z])")} | ^[ \t]*+".*""",
    "powershell": rf"""<\#[\s\S]*?(?:\#>|\Z) | {_HASH} | (?P<data>(?<=[\w/])\#[^\s"'()]*+)""",
    # The lexer misses an escaped quotation mark.
    "cmake": r"""\#.* | (?P<data>"(?:[^"\\]|\\[\s\S])*+")""",
    "cython mojo python vyper": r"""\\\\ | (?P<data>\\["'])""",
    # It looks for comments in all of a macro's definition, even in its strings.
    "arduino c cpp cuda objective-c objective-c++": rf"""
        {_SLASHES} | R"(?P<mark>[^\s()\\]{{0,16}})\([\s\S]*?(?:\)(?P=mark)"|\Z)
      | (?P<data>(?="[^"\n]*/[/*]){_STRING}) | {_STRING}""",
    # Code within a string may have strings of its own.
    "csharp": rf"""{_SLASHES} | @\$?"(?:[^"]|"")*+"
      | (?P<data>{_MANY_QUOTES} | \$"(?!"")(?:\{{[^{{}}\n]*+\}}|\\.|[^"\n])*+") | {_STRING}""",
    "kotlin": rf"""{_SLASHES} | "{{3}}[\s\S]*?(?:"{{3}}|\Z)
      | (?P<data>"(?:\$\{{[^{{}}\n]*+\}}|\\.|[^"\n])*+")""",
    "erlang": rf"%.* | \$. | (?P<data>{_MANY_QUOTES}) | {_STRING}",
    # The output that an example must print, and the C code above `import "C"`, are comments.
    "go": rf"""(?P<data>//[ ]*+(?i:(?:unordered[ ])?output:).*+(?:\n[ \t]*+//.*+)*+
        | (?:/\*(?:(?!\*/|/\*)[\s\S])*+\*/\n|(?://.*+\n){{1,200}}+)(?=import[ ]"C"))
      | {_SLASHES} | `[^`]*+` | {_STRING}""",
    "graphql": rf"\#.* | (?P<data>{_MANY_QUOTES}) | {_STRING}",
    "haskell": rf"""--.* | {_CHARACTER} | {_STRING}
      | {_QUASI_QUOTE}""",
    "jsonnet": rf"{_SLASHES} | {_HASH} | {_until('[|]{3}', '[|]{3}')}",
    "ocaml": rf"{_CHARACTER} | {_STRING} | {_until('[{](?P<mark>[a-z_]*+)[|]', '[|](?P=mark)[}]')}",
    "rust": rf"""{_SLASHES} | {_until('(?<![a-z_])[bc]?r(?P<mark>[#]*+)"', '"(?P=mark)')}
      | "(?:[^"\\]|\\[\s\S])*+" """,
    "splus": rf"""\#.* | (?P<data>\b[rR](?P<quote>["'])(?P<mark>-*+)[(\[{{]
        [\s\S]*?(?:[)\]}}](?P=mark)(?P=quote)|\Z)) | {_STRING}""",
    "sql sql+jinja": rf"""--.* | /\*[\s\S]*?(?:\*/|\Z) | (?P<data>
        {_sql_string("'")} | {_sql_string('"')} | `[^`\n]*+`
      | \b[qQ]'[\[{{(<][\s\S]*?(?:[]}})>]'|\Z) | (?<=FROM[ ]stdin;)\n[\s\S]*?(?:^\\\.$|\Z)
      | (?P<mark>(?<![A-Za-z])[$][A-Za-z_]*+[$])[\s\S]*?(?:(?P=mark)|\Z))""",
    # A template's line in a block scalar has no indent, and the lexer takes it for the end.
    "yaml yaml+jinja": rf"""
        ^(?P<lead>[ ]*+)(?!\#)(?:[^\n\#]*?[ ])?[|>][-+0-9]{{0,2}}(?:[ ]++\#.*+)?[ ]*+\n
        (?P<data>(?:{_TEMPLATE_LINE}\n)*+(?P<indent>(?P=lead)[ ]++).*+
          (?:\n(?:(?P=indent).*+|{_TEMPLATE_LINE}))*+)""",
    "swift": rf"""{_SLASHES} | {_until('(?<![#])(?P<mark>[#]++)"', '"(?P=mark)')} | {_STRING}""",
}
_BY_LANGUAGE = {x: pattern for names, pattern in _PATTERNS.items() for x in names.split()}


@cache
def _pattern(language: str) -> re.Pattern[str]:
    return re.compile(rf"{_BY_LANGUAGE[language]} | \n", re.VERBOSE | re.MULTILINE)


def blanked(source: str, language: str) -> str:
    """It returns the source with a number for each such literal. Every offset stays the same."""
    if language not in _BY_LANGUAGE:
        return source
    pieces, tags, done, position = [], [], 0, 0
    while match := _pattern(language).search(source, position):
        start, position = match.span()
        if match.lastgroup in ("data", "heredoc"):
            start = match.start(match.lastgroup)
            pieces += [source[done:start], "0", blank(source[start + 1 : position])]
            done = position
        if match.lastgroup == "heredoc":
            tags.append(match["quoted"] or match["tag"])
        elif match[0] == "\n" and tags:
            position = _after_heredocs(source, position, tags)
            pieces += [source[done:start], blank(source[start:position])]
            done, tags = position, []
    return "".join([*pieces, source[done:]])


def _after_heredocs(source: str, position: int, tags: list[str]) -> int:
    for tag in tags:
        # Puppet marks the margin with a bar.
        closer = re.compile(rf"^[ \t|-]*+{re.escape(tag)}$", re.MULTILINE).search(source, position)
        position = closer.end() if closer else len(source)
    return position
