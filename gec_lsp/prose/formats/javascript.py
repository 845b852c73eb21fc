"""JavaScript and TypeScript, where only a parser tells a comment from JSX text or a pattern."""

import re
from collections.abc import Iterator

import tree_sitter_typescript
from tree_sitter import Language, Parser

from gec_lsp.prose.formats.runs import Run, time_limit

# The grammar with JSX reads plain JavaScript too, but not TypeScript's `<T>value`.
_WITH_JSX = Language(tree_sitter_typescript.language_tsx())
_WITHOUT_JSX = Language(tree_sitter_typescript.language_typescript())
# The parser allows a comment anywhere, even among the text of these.
_TEXT = {"jsx_element", "jsx_text", "string", "template_string"}
# Where it could make no sense of the code, text may follow one of these.
_BEFORE_TEXT = {"jsx_opening_element", "`"}
_NOT_ASCII = re.compile(r"[^\x01-\x7f]")
_CHUNK = 4096


def parsed(source: str, language: str) -> Iterator[Run]:
    """It yields the source's comments and names."""
    # With a byte for each character, the parser's offsets are the source's. The last comment
    # closes any other, which would be read to the end of the file at each of its openers.
    data = _NOT_ASCII.sub("x", source).encode() + b"\n/**/"
    check_time = time_limit(source, language)

    def read(offset: int, _: object) -> bytes:
        check_time()
        return data[offset : offset + _CHUNK]

    cursor = Parser(_WITHOUT_JSX if language == "typescript" else _WITH_JSX).parse(read).walk()
    parents, in_text = [""], [False]
    while node := cursor.node:
        kind = node.type
        if kind == "comment" and not in_text[-1] and node.start_byte < len(source):
            yield Run("comment", node.start_byte, node.end_byte)
        elif "identifier" in kind and not node.child_count:
            yield Run("name", node.start_byte, node.end_byte)
        elif parents[-1] == "ERROR" and kind in _BEFORE_TEXT:
            in_text[-1] = True
        if cursor.goto_first_child():
            parents.append(kind)
            in_text.append(kind in _TEXT or (kind == "ERROR" and in_text[-1]))
            continue
        while not cursor.goto_next_sibling():
            if not cursor.goto_parent():
                return
            del parents[-1], in_text[-1]
