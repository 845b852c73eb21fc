"""Passages that go on with a sentence after a block of code, a formula or a list."""

import re
from collections.abc import Iterable, Iterator

from gec_lsp.core.text import STAND_IN
from gec_lsp.prose.passage import Passage
from gec_lsp.prose.scanning import BLANK_LINE, ends_mid_sentence

_STOP = re.compile(r"""(?<!\be\.g)(?<!\bi\.e)[.?!。？！]["'’”)\]]*\s*\Z""")
_TITLE_OR_GREETING = re.compile(rf"[A-Z][^:{STAND_IN}]{{0,60}}")
# Writers put a stop before a block and still go on with these.
_CONNECTIVE = re.compile(r"(?:and|but|or|so|then|where|which|whose|with|for|to|such)\b")
_BLANK_LINE = re.compile(BLANK_LINE)


def with_continuations(source: str, passages: Iterable[Passage]) -> Iterator[tuple[Passage, bool]]:
    """It yields each passage, and whether its first words are the rest of an earlier sentence."""
    paragraph = previous = None
    for passage in passages:
        if not any(map(str.isalpha, passage.text)):
            continue
        small = passage.text.lstrip()[0].islower() and not passage.fragment
        yield passage, bool(small and previous and _continues(source, paragraph, previous, passage))
        paragraph, previous = paragraph if passage.fragment else passage, passage


def _continues(source: str, paragraph: Passage | None, previous: Passage, passage: Passage) -> bool:
    """It returns whether a passage continues `previous`, perhaps a list item, or `paragraph`."""
    text = passage.text.lstrip()
    between = source[previous.ends[len(previous.text.rstrip()) - 1] : passage.starts[-len(text)]]
    if between.isspace() and not _BLANK_LINE.search(between) and ends_mid_sentence(previous.text):
        return True
    if not paragraph:
        return False
    interrupted, lead = previous is not paragraph or bool(between.strip()), paragraph.text.strip()
    if _STOP.search(lead[-12:]):
        return interrupted and bool(_CONNECTIVE.match(text))
    return (
        interrupted or ends_mid_sentence(lead.rstrip(",")) or not _TITLE_OR_GREETING.fullmatch(lead)
    )
