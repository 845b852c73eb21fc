"""Headings that links in their own file find by their words, so that a fix would break those."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence, Set
from dataclasses import replace
from urllib.parse import unquote

from gec_lsp.core.text import Span
from gec_lsp.prose.passage import Passage

_FRAGMENT = r"""(?<![\#&])\#(?P<fragment>[^\s\#()<>"'`\]]++)"""
# Besides an address, a wiki link and Pandoc's `[Heading]` and `[text][Heading]`.
_MARKDOWN_LINK = re.compile(
    rf"""\[\[[^][\#]*+\#(?P<wiki>[^][|]++) | {_FRAGMENT} | \[(?P<label>[^][\#]++)\](?![(\[:])""",
    re.VERBOSE,
)
_OWN_ID = re.compile(r"\{:?\s*+\#[^{}]*+\}\s*+(?:\n|\Z)")
_ADDRESS = re.compile(r"\]\([^()]*+\)|\]\[[^][]*+\]")
_TAG = re.compile(r"<[^<>]*+>")

_RST_LINK = re.compile(
    r"""
    ``(?:[^`]|`(?!`))++``
  | :(?:ref|term|any):`(?:[^`<]*+<)?(?:[\w/-]++:(?!\s))?(?P<role>[^`<>]++)>?`
  | :[\w.+:-]{1,40}:`[^`]++`
  | `[^`<]*+<(?:(?P<embedded>[^`<>]+)_|[^`<>\#]*+\#(?P<fragment>[^`<>]++)|[^`<>]*+)>`_
  | `(?P<phrase>[^`<]++)`_
  | (?<![\w.-])(?P<word>[^\W_]++(?:[-_.][^\W_]++)*+)__?(?!\w)
    """,
    re.VERBOSE,
)
_RST_LABEL = re.compile(r"^[ \t]*+\.\. _`?([^:`\n]++)`?:", re.MULTILINE)


def key_of(name: str) -> str:
    """Its letters alone, which are what every generator's anchor has of a heading."""
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", name))).casefold()


def _names(links: re.Pattern[str], source: str) -> set[str]:
    return {unquote(link[link.lastindex]) for link in links.finditer(source) if link.lastindex}


def rst_targets(source: str) -> set[str]:
    """The keys of the titles, terms and links that references name, where no label does."""

    def normal(name: str) -> str:
        return " ".join(name.lower().split())

    labels = set(map(normal, _RST_LABEL.findall(source)))
    return {key_of(x) for x in _names(_RST_LINK, source) if normal(x) not in labels} - {""}


def markdown_targets(source: str) -> set[str]:
    """The keys of the headings that its links lead to."""
    return set(map(key_of, _names(_MARKDOWN_LINK, source)))


def is_target(heading: str, targets: Set[str]) -> bool:
    """`heading` is in Markdown."""
    shown = _ADDRESS.sub("", heading)
    keys = {key_of(shown), key_of(_TAG.sub("", shown))}  # Brackets may be part of some code.
    return not _OWN_ID.search(heading) and not keys.isdisjoint(targets)


def in_markdown(source: str, passages: list[Passage], headings: Sequence[Span]) -> list[Passage]:
    """The passages, with those marked that are headings which a link leads to."""
    targets = markdown_targets(source) if headings else set()
    edges = [edge for span in headings if is_target(span.of(source), targets) for edge in span]
    return [
        replace(x, linked=True) if x.text and bisect_right(edges, x.starts[0]) % 2 else x
        for x in passages
    ]
