"""Headings that links in their own file find by their words, so that a fix would break those."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence, Set
from urllib.parse import unquote

from gec_lsp.core.text import STAND_IN, Span
from gec_lsp.prose.passage import Passage

_FRAGMENT = r"""(?<![\#&])\#(?P<fragment>[^\s\#()<>"'`\]]++)"""
# Besides an address, a wiki link and Pandoc's `[Heading]` and `[text][Heading]`.
_MARKDOWN_LINK = re.compile(
    rf"""\[\[[^][\#]*+\#(?P<wiki>[^][|]++) | {_FRAGMENT} | \[(?P<label>[^][\#]++)\](?![(\[:])""",
    re.VERBOSE,
)
_LABEL = re.compile(r"(?<![][])\[[^][]++\](?![(\[])")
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
    """It returns a name's letters, which are all that every generator's anchor keeps."""
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", name))).casefold()


def same_name(source: str, span: Span, fix: str) -> bool:
    """It returns whether a fix changes only capitals, and so keeps a link's target."""
    return fix.lower() == span.of(source).lower()


def _names(links: re.Pattern[str], source: str) -> set[str]:
    return {unquote(link[link.lastindex]) for link in links.finditer(source) if link.lastindex}


def rst_targets(source: str) -> set[str]:
    """It returns the keys of the titles, terms and links that references name without a label."""

    def normal(name: str) -> str:
        return " ".join(name.lower().split())

    labels = set(map(normal, _RST_LABEL.findall(source)))
    return {key_of(x) for x in _names(_RST_LINK, source) if normal(x) not in labels} - {""}


def markdown_targets(source: str) -> set[str]:
    """It returns the keys of the headings that its links lead to."""
    return set(map(key_of, _names(_MARKDOWN_LINK, source)))


def _keys(heading: str) -> set[str]:
    """It returns the keys by which a link may find a heading in Markdown."""
    shown = _ADDRESS.sub("", heading)
    keys = {key_of(shown), key_of(_TAG.sub("", shown))}  # Brackets may be part of some code.
    return set() if _OWN_ID.search(heading) else keys


def is_target(heading: str, targets: Set[str]) -> bool:
    """It returns whether a link leads to a heading, which is in Markdown."""
    return not _keys(heading).isdisjoint(targets)


def in_markdown(source: str, passages: list[Passage], headings: Sequence[Span]) -> list[Passage]:
    """It returns the passages, with linked headings guarded and a stand-in for each `[Heading]`."""
    targets = markdown_targets(source) if headings else set()
    linked = [span for span in headings if is_target(span.of(source), targets)]
    edges = [edge for span in linked for edge in span]
    keys = {key for span in linked for key in _keys(span.of(source))}

    def guarded(passage: Passage) -> Passage:
        if passage.text and bisect_right(edges, passage.starts[0]) % 2:
            return passage.guarded(same_name)
        labels = _LABEL.finditer(passage.text)
        return passage.replace([x.span() for x in labels if key_of(x[0]) in keys], STAND_IN)

    return list(map(guarded, passages)) if linked else passages
