"""The citations of natbib, biblatex, apacite and their kin, and which are words of a sentence."""

import re
from collections.abc import Mapping

from gec_lsp.prose.builder import PassageBuilder
from gec_lsp.prose.formats import latex_groups as groups
from gec_lsp.prose.meanings import REFERENCE, UNKNOWN

# After these a citation is a noun, as in "shown by [3]". Elsewhere the sentence reads without it.
_BEFORE_A_NOUN = re.compile(
    r"""(?:^ | [.,:;(] | [献见見] | \b(?:also|although|and|as|because|between|but|by|following|for
      |from|in|including|like|of|on|or|see|than|that|to|unlike|using|whereas|while|with))\s*$""",
    re.IGNORECASE | re.VERBOSE,
)
_AUTHORS = re.compile(r"\bal\.\s*$")
_NEW_SENTENCE = re.compile(r"\s++[A-Z]|[ \t]*+(?:\n[ \t]*+\n|\n?\Z)")
# The notes before biblatex's several citations, and before apacite's.
_NOTES = re.compile(r"(?:\([^()]{0,200}\)){0,2}(?:<[^<>]{0,200}>)?(?=[\[{])")
_NEXT = re.compile(r"[,;]?[\s~-]{0,8}\\([A-Za-z]+)\*?")


def read(
    builder: PassageBuilder, ends: Mapping[int, int], name: re.Match[str], start: int, end: int
) -> int:
    """It returns where reading goes on. `name` is a match of `latex_commands.CITATION`."""
    source = builder.source

    def after_arguments(position: int) -> int:
        notes = _NOTES.match(source, groups.after_space(source, position))
        spaced = name[0].endswith("s")
        found = groups.arguments(source, ends, notes.end(), spaced=spaced) if notes else []
        return found[-1].end if found else position

    end = after_arguments(end)
    if name["name"] or name["year"]:
        builder.stand_in(start, end, meaning=UNKNOWN if name["name"] else REFERENCE)
        return end
    # Several in a row are one, as in "[1], [2]".
    while (more := _NEXT.match(source, end)) and more[1] == name[0]:
        end = after_arguments(more.end())
    if name["mark"]:
        builder.omit(end)
    else:
        bracket(builder, start, end)
    return end


def bracket(builder: PassageBuilder, start: int, end: int) -> None:
    """It adds a citation that prints a bracket, if the sentence needs it as a noun."""
    before = builder.tail(16)
    follows_stop = before.rstrip().endswith(".") and _NEW_SENTENCE.match(builder.source, end)
    if _BEFORE_A_NOUN.search(before) and not follows_stop and not _AUTHORS.search(before):
        builder.stand_in(start, end, meaning=REFERENCE)
    else:
        builder.omit(end)
