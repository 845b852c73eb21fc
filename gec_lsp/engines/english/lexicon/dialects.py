"""How a word's spelling changes across the Atlantic. The dictionaries say which guess is a word."""

import re
from collections.abc import Iterator

# Parts of words, British first. Variants that both dialects use, such as "judgement" and "adapter",
# are left out, although each dictionary lists only one.
_PARTS = [
    pair.split("/")
    for pair in """
    our/or is/iz ys/yz tre/ter bre/ber chre/cher gre/ger tred/tered tring/tering ll/l l/ll enc/ens
    ae/e oe/e aero/air aluminium/aluminum ageing/aging artefact/artifact cheque/check cosy/cozy
    cosi/cozi draught/draft grey/gray jewellery/jewelry kerb/curb liquorice/licorice maths/math
    manoeuvre/maneuver manoeuvred/maneuvered manoeuvr/maneuver mould/mold moult/molt
    moustache/mustache plough/plow practis/practic programme/program pyjama/pajama sceptic/skeptic
    speciality/specialty specialities/specialties storeys/stories storey/story sulph/sulf tyre/tire
    learnt/learned spelt/spelled spilt/spilled spoilt/spoiled
    """.split()
]
# Whole words that one dialect prefers, although the other's dictionary may list them too.
_VARIANTS = {
    frozenset(pair.split("/"))
    for pair in """
    burnt/burned dreamt/dreamed dwelt/dwelled knelt/kneeled leant/leaned leapt/leaped learnt/learned
    smelt/smelled spelt/spelled spilt/spilled spoilt/spoiled got/gotten orientated/oriented
    focussed/focused focussing/focusing focusses/focuses benefitted/benefited benefitting/benefiting
    afterwards/afterward backwards/backward downwards/downward onwards/onward towards/toward
    upwards/upward amidst/amid amongst/among whilst/while
    acknowledgement/acknowledgment acknowledgements/acknowledgments adaptor/adapter
    adaptors/adapters adviser/advisor advisers/advisors analogue/analog axe/ax catalogue/catalog
    catalogues/catalogs dialogue/dialog dialogues/dialogs disc/disk discs/disks doughnut/donut
    doughnuts/donuts enquire/inquire enquiry/inquiry enquiries/inquiries glamour/glamor
    judgement/judgment judgements/judgments mediaeval/medieval mum/mom okay/ok yoghurt/yogurt
    """.split()
}
# Words that are right whether or not a dictionary lists them.
ACCEPTED = frozenset().union(*_VARIANTS, ["themself"])


def are_variants(word: str, other: str) -> bool:
    """It returns whether two lower-case words are accepted variants of each other."""
    return {word, other} in _VARIANTS


def respellings(word: str, dialect: str) -> Iterator[str]:
    """It yields what the lower-case `word` might be in that dialect, by one change, then two."""

    def changed(text: str) -> Iterator[str]:
        for british, american in _PARTS:
            old, new = (british, american) if dialect == "american" else (american, british)
            yield from (text[: x.start()] + new + text[x.end() :] for x in re.finditer(old, text))

    yield from (once := list(changed(word)))
    for text in once:
        yield from changed(text)
