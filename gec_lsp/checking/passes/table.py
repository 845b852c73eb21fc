"""The table of passes. A new one is a module with one of these functions, and a row here."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from gec_lsp.checking.passes import (
    brackets,
    capitals,
    chinese_marks,
    code_spacing,
    consistency,
    directives,
    english_marks,
    house_terms,
    script,
    spacing,
    terms,
    widths,
)
from gec_lsp.checking.passes.prose import Found, Prose
from gec_lsp.core.codes import CONSISTENCY
from gec_lsp.core.edit import Edit
from gec_lsp.core.text import Span


class Pass(NamedTuple):
    finds: Callable[[Prose], Iterable[Found]] = lambda prose: ()
    # Whether it rules out a model's edit of a sentence.
    vetoes: Callable[[Prose, str, Edit], bool] = lambda prose, sentence, edit: False
    # What is wrong with the check, not with the prose. Offsets are into the source.
    warns: Callable[[Prose], Iterable[Edit]] = lambda prose: ()
    # Whether it counts uses in the whole document. A part of one is then not enough for it.
    document_wide: bool = False
    # Whether a model's finding at the same place matters more. Otherwise the pass wins.
    yields_to_model: bool = False


# Where two find something at one place, the earlier wins.
PASSES = {
    "house terms": Pass(house_terms.finds, house_terms.vetoes),
    "Chinese marks": Pass(chinese_marks.finds),
    "widths": Pass(widths.finds),
    "English marks": Pass(english_marks.finds),
    "touching": Pass(code_spacing.finds),
    "brackets": Pass(brackets.finds),
    "capitals": Pass(capitals.finds),
    # A model knows nothing of a name, so its guess at one must not win.
    **{
        CONSISTENCY + x: Pass(
            partial(consistency.finds, x), document_wide=True, yields_to_model=x != "name"
        )
        for x in consistency.COMPARISONS
    },
    CONSISTENCY + "spacing": Pass(spacing.finds, document_wide=True, yields_to_model=True),
    "script": Pass(vetoes=script.vetoes),
    "terms": Pass(vetoes=terms.vetoes),
    "directives": Pass(warns=directives.warns),
}


def findings_of(
    prose: Prose, passes: Iterable[Pass], wanted: Callable[[Found], bool]
) -> Iterator[list[tuple[Pass, Found]]]:
    """It returns what the passes find in one sentence after another, with no two at one place.

    Of one pass's that overlap, the first stays, and then the longest.
    """
    by_sentence: dict[int, list[tuple[Pass, Found]]] = {}
    # In the source, since a pass may read a sentence in its own way.
    taken: dict[int, list[Span]] = {}
    for row in passes:
        for found in sorted(row.finds(prose), key=lambda x: (x.edit.start, -x.edit.end)):
            sentence, span = found.sentence, found.sentence.source_span(found.span)
            others = taken.setdefault(sentence.starts[0], [])
            if wanted(found) and not any(map(span.overlaps, others)):
                others.append(span)
                by_sentence.setdefault(id(sentence), []).append((row, found))
    return iter(by_sentence.values())
