"""Words that writers mistake for each other."""


def _table(groups: str) -> dict[str, list[str]]:
    """It returns the table of "right: wrong wrong, ...". A word given twice is twice as likely."""
    table: dict[str, list[str]] = {}
    for right, _, wrong in (group.partition(":") for group in groups.split(",")):
        table.setdefault(right.strip(), []).extend(wrong.split())
    return table


PREPOSITIONS = _table("""
    in: on on at at to of into for, on: in in in at of to for about, at: in in on to,
    to: for for in at with on of, for: to to of in during since on, of: for in from about to on,
    with: to by of in for, from: of of in by to, by: with from in for, about: of on for,
    into: in to, during: in while, since: from for, than: that then from as, as: like than,
    like: as, until: to by, among: between, through: by, over: on, towards: to
""")

DETERMINERS = _table("""
    a: an an an the, an: a a a a the, this: these, these: this, those: that, many: much,
    much: many, few: little, fewer: less, another: other, other: others another, every: all,
    any: some, its: it's their, their: there they its, your: you're you, my: me, whose: who's
""")

PRONOUNS = _table("""
    who: which whom, which: who what, that: what, me: I, them: they it, they: them it,
    him: he, us: we, themselves: theirselves themself, myself: me, anything: nothing,
    anyone: nobody, others: other, there: it their, mine: my
""")

VERBS = _table("""
    make: do, do: make, tell: say, say: tell, take: make do bring, have: make do, spend: pass,
    teach: learn, learn: know study, meet: know, watch: see look, see: look watch, hear: listen,
    lend: borrow, raise: rise, lose: loose, affect: effect, accept: except, choose: chose,
    advise: advice, live: leave, become: get, attend: assist, give: make, feel: fill, think: thing
""")

SOUND_ALIKES = _table("""
    than: then, then: than, too: to, to: too, their: there they're, there: their, its: it's,
    your: you're, were: where, where: were, whether: weather, quite: quiet, quiet: quite,
    of: off, off: of, from: form, through: trough though, though: thought, thought: though,
    effect: affect, advice: advise, life: live, know: now, now: know, piece: peace, whole: hole,
    except: expect accept, principle: principal, passed: past, led: lead, want: wont, which: witch,
    thing: think, hear: here, here: hear, buy: by, write: right, choice: choose, and: an, the: he
""")

# Fluent writers' slips. Beside "the" and "of" in the tables above, they would hardly be drawn.
HOMOPHONES = _table("""
    its: it's, their: there they're, there: their, your: you're, whose: who's, than: then,
    then: than, too: to, two: to too, affect: effect, affects: effects, affected: effected,
    effect: affect, effects: affects, lose: loose, loses: looses, losing: loosing, loose: lose,
    accept: except, except: accept, whether: weather, weather: whether, fewer: less, led: lead,
    passed: past, past: passed, principle: principal, principal: principle, advice: advise,
    advise: advice, choose: chose, chose: choose, quite: quiet, quiet: quite, though: thought,
    through: threw thorough, break: brake, piece: peace, whole: hole, write: right, hear: here,
    here: hear, new: knew, knew: new, allowed: aloud, site: sight cite, sight: site, role: roll,
    complement: compliment, precede: proceed, proceed: precede, later: latter, latter: later,
    course: coarse, peak: peek, plain: plane, wait: weight, week: weak, weak: week, sure: shore,
    breathe: breath, breath: breathe, bear: bare, worse: worst, worst: worse, since: sense,
    sense: since, build: built, built: build, send: sent, sent: send, being: begin, where: were,
    than: that, therefore: therefor, parentheses: parenthesis, within: withing, below: bellow,
    discrete: discreet, especially: specially, existing: exiting, exists: exits, ensure: insure,
    performs: preforms, perform: preform, manager: manger, field: filed, safe: save, run: ran,
    formerly: formally, trial: trail, angle: angel, casual: causal, causal: casual, quiet: quit,
    brakes: breaks, breaks: brakes, chosen: chose, shown: showed, known: know, aids: aides,
    believe: belief, prove: proof, extent: extend, extend: extent, success: succeed, loss: lose,
    response: respond, respond: response, addition: edition, devise: device, ours: hours,
    precedes: proceeds, preceding: proceeding, elicit: illicit, imminent: eminent, sent: send,
    stationary: stationery, personnel: personal, rein: reign, waist: waste, waste: waist
""")

# A key missed or struck twice makes another small word. The pairs are from documentation's fixes.
SMALL_WORDS = _table("""
    your: you you you you our, you: your, an: and and on as, and: an an ad, it: is if in,
    is: it if in, by: be be, be: by, of: on if or to, one: on, on: one, they: the, if: in is it of,
    from: form, than: that then, our: out, out: our, or: of, then: the them, there: the,
    the: then they he, as: an at, has: as, may: my, two: to, any: an, do: to, so: to, that: than,
    use: us used, into: in, not: no, now: not, can: an, with: wit, are: is, for: fro or
""")

PLURAL_WORDS = frozenset(
    "these those many several multiple various both all few some other different two three".split()
)


# What a contraction is mistaken for, as (word, ending).
CONTRACTIONS = {
    ("it", "'s"): ["its"],
    ("you", "'re"): ["your"],
    ("they", "'re"): ["their", "there"],
    ("who", "'s"): ["whose"],
    ("we", "'re"): ["were"],
    ("let", "'s"): ["lets"],
}

# Words that get split, as (first part, second part).
COMPOUNDS = [
    tuple(compound.split("|"))
    for compound in """
    some|thing some|times some|one every|one every|thing every|body any|one any|thing no|body
    with|out my|self your|self them|selves it|self an|other now|adays how|ever there|fore
    more|over further|more week|end home|work class|room out|side in|stead al|though through|out
    """.split()
]

# Words that get joined.
PHRASES = {("a", "lot"), ("in", "fact"), ("each", "other"), ("as", "well"), ("at", "least")} | {
    ("every", "day"), ("of", "course"), ("even", "though"), ("no", "one"), ("thank", "you")
}  # fmt: skip

UNCOUNTABLE = set(
    """
    information advice knowledge equipment furniture homework research software feedback evidence
    money luggage progress traffic music transport hardware documentation people children weather
    """.split()
)
