"""Plain text as a format must have it, so that none of it is read as markup."""

import re

# What is an entity, an escape or a span of code already is meant as one, and stays.
_IN_HTML = r"[<>]|&(?!#?\w+;)"
_IN_MARKDOWN = r"(?P<code>`[^`]+`)|(?<!\\)(?:[<>*~|]|(?<![^\W_])_|_(?![^\W_]))"
_MARKS = {
    "latex": re.compile(r"(?<!\\)[&%#_$]"),
    "typst": re.compile(r"(?<!\\)[#@*_$<]"),
    "html": re.compile(_IN_HTML),
    "markdown": re.compile(_IN_MARKDOWN),
    "mdx": re.compile(_IN_MARKDOWN),
}
# Markdown gets these too: some of its dialects, and its blocks of HTML, know no `\<`.
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


def escaped(text: str, format: str) -> str:
    entities = {} if format in ("latex", "typst") else _ENTITIES

    def written(mark: re.Match[str]) -> str:
        return mark[0] if mark.lastgroup == "code" else entities.get(mark[0], f"\\{mark[0]}")

    return _MARKS[format].sub(written, text) if format in _MARKS else text
