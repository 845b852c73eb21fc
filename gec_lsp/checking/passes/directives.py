"""Warnings about the codes in a document's `gec:` directives."""

from collections.abc import Iterable, Iterator
from functools import cache

from gec_lsp.checking.passes.prose import Prose
from gec_lsp.core.codes import DIRECTIVE, selector_error
from gec_lsp.core.edit import Edit
from gec_lsp.prose.directives import SWITCH, selectors_in
from gec_lsp.prose.passage import Passage, Suppression

# A document with more selectors that match nothing gets warnings for only so many.
_MAX_WARNINGS = 20


def warns(prose: Prose) -> Iterator[Edit]:
    """It yields a warning for each selector that matches no code."""
    if not (in_force := _selectors(prose.sentences)):
        return
    source, terms = prose.source, [term.code for term in prose.settings.terms]
    problem_of, count = cache(lambda selector: selector_error(selector, terms)), 0
    for selector in (x for switch in SWITCH.finditer(source) for x in selectors_in(switch)):
        if selector[0] in in_force and (problem := problem_of(selector[0])):
            yield Edit(*selector.span(), (), DIRECTIVE, problem, 1.0)
            if (count := count + 1) == _MAX_WARNINGS:
                return


def _selectors(sentences: Iterable[Passage]) -> set[str]:
    """It returns the selectors in force. Only the format can tell a directive from an example."""
    seen: set[Suppression] = set()
    for suppression in {x for sentence in sentences for x in sentence.suppressions}:
        while suppression and suppression not in seen:
            seen.add(suppression)
            suppression = suppression.earlier
    return {selector for suppression in seen for selector in suppression.selectors}
