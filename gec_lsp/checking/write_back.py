"""From fixes of a sentence's clean text to fixes of the source that harm nothing around them."""

import re
from itertools import takewhile
from os.path import commonprefix

from gec_lsp.core.text import LINE_END, Span, columns
from gec_lsp.prose import normalisation
from gec_lsp.prose.passage import Passage

Fixes = tuple[str, ...]

_SPACES = re.compile("[ \t\u00a0]+")
_HYPHENATED = re.compile(r"[-\u2010\u00ad][ \t]*[\r\n]")
_WIDE_LETTER = re.compile("[Ａ-Ｚａ-ｚ]")
# After the prose of a cell's line: markup that closes, the padding, and the border.
_PADDING = re.compile(r"[^\s|]*+( *+)\|(?!\S)")


def is_verbatim(source: str, sentence: Passage, span: Span) -> bool:
    """It returns whether the source has just these characters, in any form, with no markup."""
    raw, clean = _SPACES.sub(" ", sentence.source_span(span).of(source)), span.of(sentence.text)
    return (
        _is_boundary(sentence, span.start)
        and _is_boundary(sentence, span.end)
        and (raw == clean or normalisation.folded(raw) == normalisation.folded(clean))
    )


def _is_boundary(sentence: Passage, index: int) -> bool:
    """It returns False for an index between the letters of a ligature."""
    return index in (0, len(sentence.text)) or sentence.ends[index - 1] <= sentence.starts[index]


def _breaks(source: str, sentence: Passage, span: Span) -> list[int]:
    """It returns the indices at which a word continues after a hyphen and a line break."""
    return [
        index
        for index in range(span.start + 1, span.end)
        if sentence.text[index] != " "
        and _HYPHENATED.match(
            source,
            sentence.ends[index - 1] - (sentence.text[index - 1] in "-\u2010"),
            sentence.starts[index],
        )
    ]


def only_hyphenates(source: str, sentence: Passage, span: Span, fix: str) -> bool:
    """It returns whether a fix only joins or splits a word at a line's end, which is ambiguous."""
    letters = {re.sub("[-\u2010 ]", "", x) for x in (span.of(sentence.text), fix)}
    return len(letters) == 1 and bool(_breaks(source, sentence, span))


def on_one_line(source: str, sentence: Passage, span: Span, fixes: Fixes) -> tuple[Span, Fixes]:
    """It returns the span and the fixes, cut to the changed half of a word broken over lines."""
    for index in _breaks(source, sentence, span) if fixes else ():
        left, right = sentence.text[span.start : index], sentence.text[index : span.end]
        if halves := _remainders(fixes, left, ""):
            return Span(index, span.end), halves
        if halves := _remainders(fixes, "", right):
            return Span(span.start, index), halves
    return span, fixes


def _remainders(fixes: Fixes, left: str, right: str) -> Fixes:
    """It returns the best fixes without the unchanged half, while the rest is part of a word."""

    def remainder(fix: str) -> str:
        if not (fix.startswith(left) and fix.endswith(right)):
            return ""
        kept = fix[len(left) : len(fix) - len(right)]
        return kept if (kept[:1] if left else kept[-1:]).strip() else ""

    return tuple(takewhile(bool, map(remainder, fixes)))


def _in_writers_form(source: str, sentence: Passage, span: Span, fix: str) -> str:
    """It returns the fix with its unchanged parts as in the source, and its new ones to match."""
    clean, (start, end) = span.of(sentence.text), sentence.source_span(span)
    left = span.start + len(commonprefix([clean, fix]))  # noqa: RUF071 (these are not paths)
    while not _is_boundary(sentence, left):
        left -= 1
    kept = left - span.start
    right = span.end - len(commonprefix([clean[kept:][::-1], fix[kept:][::-1]]))  # noqa: RUF071
    while not _is_boundary(sentence, right):
        right += 1
    new = fix[kept : len(fix) - (span.end - right)]
    whole = sentence.span.of(source)
    if sentence.capitals:
        new = new.upper()
    if len(_WIDE_LETTER.findall(whole)) * 2 > len(sentence.text):
        new = new.translate(normalisation.WIDE).replace(" ", "\u3000" if "\u3000" in whole else " ")
    elif "'" in sentence.text and "'" not in whole:
        new = new.replace("'", next((x for x in normalisation.APOSTROPHES if x in whole), "'"))
    before = source[start : sentence.ends[left - 1]] if left > span.start else ""
    after = source[sentence.starts[right] : end] if right < span.end else ""
    return before + new + after


def writable_fixes(source: str, sentence: Passage, span: Span, fixes: Fixes) -> Fixes:
    """It returns a verbatim span's fixes, up to one that would harm markup or a link to it."""

    def is_allowed(fix: str) -> bool:
        return is_harmless(source, sentence, sentence.source_span(span), fix) and (
            bool(fix) or not _is_enclosed(source, sentence, span)
        )

    in_source = (_in_writers_form(source, sentence, span, x) for x in fixes)
    return tuple(takewhile(is_allowed, in_source))


def is_harmless(source: str, sentence: Passage, span: Span, fix: str) -> bool:
    """It returns whether a sentence's quotes and guards let a fix replace a span of the source."""
    old = span.of(source)
    # An apostrophe against the quotes that close a docstring would close it too soon.
    closes = fix.endswith("'") and source.startswith("'", span.end) and not old.endswith("'")
    return not (closes or any(fix.count(x) > old.count(x) for x in sentence.quotes)) and all(
        guard(source, span, fix) for guard in sentence.guards
    )


def _is_enclosed(source: str, sentence: Passage, span: Span) -> bool:
    """It returns whether deleting the span would join markup, as in `****`, or empty its line."""
    start, end = sentence.source_span(span)

    def is_prose(index: int, offset: int) -> bool:
        if not 0 <= index < len(sentence.text):
            return False
        here = Span(index, index + 1)
        beside = sentence.starts[index] <= offset < sentence.ends[index]
        return beside and is_verbatim(source, sentence, here)

    return (
        not is_prose(span.start - 1, start - 1)
        and not is_prose(span.end, end)
        and (_is_plain(source[start - 1 : start]) == _is_plain(source[end : end + 1]))
    )


def _is_plain(character: str) -> bool:
    """It returns whether it is a space or a line's end, which forms no markup with anything."""
    return not character.strip()


def within_width(fixes: Fixes, old: str, room: int) -> tuple[Fixes, int]:
    """It returns the fixes before the first that is too wide, and the columns left over."""
    fixes = tuple(takewhile(lambda fix: columns(fix) - columns(old) <= room, fixes))
    return fixes, room - max([0, *(columns(fix) - columns(old) for fix in fixes)])


def pad_to_border(
    source: str, sentence: Passage, span: Span, fixes: Fixes, limit: int
) -> tuple[Span, Fixes]:
    """It returns the span and fixes for a grid's cell, padded so that its border stays in place.

    `span` is in the source, as is `limit`, where the next finding starts.
    """
    old = span.of(source)
    same = tuple(takewhile(lambda fix: columns(fix) == columns(old), fixes))
    if same or not fixes:
        return span, same
    line_end = LINE_END.search(source, span.end)
    stop = line_end.start() if line_end else len(source)
    padding = _PADDING.match(source, max(end for end in sentence.ends if end <= stop))
    if not padding or padding.end() > limit:
        return span, ()
    remainder, spaces = source[span.end : padding.start(1)], len(padding[1])
    fixes, _ = within_width(fixes, old, max(0, spaces - 1))
    padded = tuple(x + remainder + " " * (spaces + columns(old) - columns(x)) for x in fixes)
    return Span(span.start, padding.end(1)) if padded else span, padded
