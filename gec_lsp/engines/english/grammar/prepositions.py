"""The prepositions that common verbs and adjectives choose for their objects."""

from gec_lsp.engines.english.edits.classifier import lemmas

# By base form. The empty preposition is for verbs whose object learners give one.
_CHOSEN_BY = {
    "": "answer approach attend contact discuss emphasise emphasize enjoy enter influence lack"
    " marry mention reach resemble visit",
    "about": "anxious care complain concerned curious dream enthusiastic excited forget hear know"
    " learn passionate speak talk think worry",
    "at": "aim arrive bad excel glance good laugh look shout smile stare",
    "for": "account apologise apologize apply ask care eligible famous grateful hope look pay"
    " prepare ready responsible search suitable vote wait",
    "from": "benefit borrow derive differ different escape graduate inherit recover suffer",
    "in": "arrive believe engage fluent interested invest involve participate result specialise"
    " specialize succeed",
    "of": "accuse afraid approve ashamed aware capable composed consist dream fond full"
    " independent jealous proud scared think tired typical",
    "on": "agree base comment concentrate count depend dependent focus insist keen rely",
    "to": "according accustomed adapt addicted apply attach belong close contribute equal"
    " equivalent happen lead listen married object refer relate relevant reply respond similar"
    " speak talk",
    "with": "agree angry argue associate communicate compatible compete comply consistent cope"
    " deal disagree familiar interact interfere pleased satisfied",
}
# Before one of these, a preposition is the noun's choice: "arrive at night", "good at first".
_ADVERBIAL = frozenset(
    "afternoon average beginning case day end evening example fact first foot future general hour"
    " instance last least minute moment month morning night noon past purpose second summer time"
    " way week weekend while winter year monday tuesday wednesday thursday friday saturday sunday"
    " january february march april may june july august september october november december".split()
)


def chooses(word: str, preposition: str, noun: str) -> bool:
    adverbial = noun[0].isdigit() or lemmas(noun) & _ADVERBIAL
    return not adverbial and not lemmas(word).isdisjoint(_CHOSEN_BY.get(preposition, "").split())
