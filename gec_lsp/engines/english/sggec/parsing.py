"""Trees from a parser other than the pack's own."""

from collections.abc import Callable, Sequence

from gec_lsp.engines.english.edits.words import Parse, Word

# A tree for each sentence, over exactly the words that it is given.
Parser = Callable[[Sequence[Sequence[Word]]], list[Parse]]


def relation_numbers(parse: Parse, known: Sequence[str]) -> list[int]:
    """Each word's relation, as an index into a pack's own.

    One that the pack lacks becomes its plain type, another subtype of that, or UD's catch-all.
    Tags need no such thing, since no model reads them.
    """

    def nearest(relation: str) -> int:
        plain = relation.partition(":")[0]
        kin = (x for x in known if x.startswith(f"{plain}:"))
        return next((known.index(x) for x in (plain, *kin, "dep") if x in known), 0)

    return [known.index(x) if x in known else nearest(x) for x in parse.relations]
