"""The model cannot know the sound or the number of what it did not see."""

from gec_lsp.engines.english.filters.candidate import Candidate


def allows(edit: Candidate) -> bool:
    return edit.hidden.isdisjoint(edit.change.source) and not _depends_on_hidden(edit)


def _depends_on_hidden(edit: Candidate) -> bool:
    change, code, source, _, hidden, _ = edit
    parse, (these, _) = source.parse, change
    following = these.stop
    while following < len(source.words) and source.words[following].text in "\"'([":
        following += 1
    if code.endswith("DET"):
        return following in hidden or any(parse.heads[index] in hidden for index in these)
    if code != "R:VERB:SVA":
        return False
    verb = these[0]
    predicates = {verb, parse.heads[verb]} if parse.pos(verb) == "AUX" else {verb}
    return verb - 1 in hidden or any(
        parse.heads[index] in predicates and parse.relations[index].startswith("nsubj")
        for index in hidden
    )
