"""Trees from the scores of a pack's own parser, or from another parser."""

from collections.abc import Callable, Mapping, Sequence

from gec_lsp.engines.english.edits.words import Parse, Word
from gec_lsp.engines.english.sggec.tree import best_tree
from gec_lsp.engines.graph import Array
from gec_lsp.packs.architecture import Architecture

# A tree for each sentence, over exactly the words that it is given.
Parser = Callable[[Sequence[Sequence[Word]]], list[Parse]]


def best_parse(found: Mapping[str, Array], sizes: Architecture) -> Parse:
    """It returns the tree for the outputs of the parser's graph, for one sentence."""
    heads = best_tree(found["arcs"][0])
    scores = found["as_dependent"][0] @ found["as_head"][0, heads, :, None]
    return Parse(
        tuple(sizes.tags[tag] for tag in found["tags"][0].argmax(-1)),
        tuple(heads),
        tuple(sizes.relations[relation] for relation in scores[..., 0].argmax(-1)),
    )


def relation_numbers(parse: Parse, known: Sequence[str]) -> list[int]:
    """It returns each word's relation, as an index into a pack's own.

    One that the pack lacks becomes its plain type, another subtype of that, or UD's catch-all.
    Tags need no such thing, since no model reads them.
    """

    def nearest(relation: str) -> int:
        plain = relation.partition(":")[0]
        kin = (x for x in known if x.startswith(f"{plain}:"))
        return next((known.index(x) for x in (plain, *kin, "dep") if x in known), 0)

    return [known.index(x) if x in known else nearest(x) for x in parse.relations]
