"""An edit's reason, in one line of plain words."""

_REPLACED = {
    "ADJ:FORM": "The comparison needs a different form: {right}, not {wrong}.",
    "CONTR": "This is written {right}, not {wrong}.",
    "DET": "The noun takes {right} here, not {wrong}.",
    "MORPH": "A different form of the word fits here: {right}, not {wrong}.",
    "NOUN:INFL": "{wrong} is not a form of this noun: use {right}.",
    "NOUN:NUM": "Singular or plural: {right} fits here, not {wrong}.",
    "NOUN:POSS": "Check the possessive: {right}, not {wrong}.",
    "ORTH": "Capitals or spacing: this is written {right}, not {wrong}.",
    "PREP": "The preposition here is {right}, not {wrong}.",
    "PRON": "The pronoun here is {right}, not {wrong}.",
    "PUNCT": "The punctuation here should be {right}, not {wrong}.",
    "SPELL": "{wrong} looks like a misspelling of {right}.",
    "VERB:FORM": "The verb needs a different form here: {right}, not {wrong}.",
    "VERB:INFL": "{wrong} is not a form of this verb: use {right}.",
    "VERB:SVA": "The verb should agree with its subject: {right}, not {wrong}.",
    "VERB:TENSE": "The tense does not fit: {right}, not {wrong}.",
    "WO": "These words are out of order: {right}.",
}
# By what the governor is to the changed word.
_GOVERNED = {
    "subject": "{wrong} should agree with its subject, {governor}: use {right}.",
    "antecedent": "{wrong} should agree with {governor}, which its clause describes: use {right}.",
    "singular": "After {governor}, the noun is singular: {right}, not {wrong}.",
    "plural": "After {governor}, the noun is plural: {right}, not {wrong}.",
    "noun": "{wrong} should agree with its noun, {governor}: use {right}.",
    "plural noun": "The article {wrong} does not go with the plural {governor}.",
    "bare noun": "The noun {governor} needs an article here: {right}.",
    "base": "After {governor}, the verb takes its base form: {right}, not {wrong}.",
    "perfect": "After {governor}, the verb is a past participle: {right}, not {wrong}.",
    "participle": "After {governor}, the verb is a participle: {right}, not {wrong}.",
    "gerund": "After the preposition {governor}, the verb ends in -ing: {right}, not {wrong}.",
    "preposition": "{governor} takes the preposition {right} here, not {wrong}.",
    "missing preposition": "{governor} needs the preposition {right} here.",
    "direct object": "{governor} takes its object directly, without {wrong}.",
    "vowel": "Use {right} before {governor}, which starts with a vowel sound.",
    "consonant": "Use {right} before {governor}, which starts with a consonant sound.",
}
_NAMES = {
    "DET": "The determiner",
    "PREP": "The preposition",
    "PRON": "The pronoun",
    "VERB": "The verb",
}
_MARKS = {",": "comma", ".": "full stop", ";": "semicolon", ":": "colon", "-": "hyphen"}


def dialect_reason(dialect: str, wrong: str, right: str) -> str:
    return f"The {dialect.capitalize()} spelling is ‘{right}’, not ‘{wrong}’."


def governed_reason(role: str, governor: str, wrong: str, right: str) -> str:
    wrong, right = wrong.strip(), right.strip()
    if role in ("bare noun", "plural noun"):  # Not the next word, whose case may change too.
        wrong, right = wrong.partition(" ")[0], right.lower().partition(" ")[0]
    return _GOVERNED[role].format(governor=f"‘{governor}’", wrong=f"‘{wrong}’", right=f"‘{right}’")


def is_hyphenation(wrong: str, right: str) -> bool:
    return wrong != right and wrong.replace("-", " ") == right.replace("-", " ")


def reason(code: str, wrong: str, right: str) -> str:
    operation, _, kind = code.partition(":")
    wrong, right = wrong.strip(), right.strip()
    if {wrong.lower(), right.lower()} == {"a", "an"}:
        sound = "vowel" if right.lower() == "an" else "consonant"
        return f"Use ‘{right}’ before a {sound} sound."
    if is_hyphenation(wrong, right):
        return f"Write ‘{right}’ here, not ‘{wrong}’."
    if wrong and right and operation != "R":  # The next word's case changes too.
        problem = "is missing" if operation == "M" else "is not needed"
        return f"Something {problem} here: ‘{right}’, not ‘{wrong}’."
    if operation == "R":
        template = _REPLACED.get(kind, "{right} fits better here than {wrong}.")
        return template.format(wrong=f"‘{wrong}’", right=f"‘{right}’")
    return f"{_named(kind, wrong or right)} {'is missing' if right else 'is not needed'} here."


def tentative_reason(code: str, wrong: str, right: str, governor: str = "") -> str:
    """Returns what may be wrong, and states no rule."""
    wrong, right = wrong.strip(), right.strip()
    beside = f"with ‘{governor}’" if governor else "here"
    if wrong and right:
        return f"‘{right}’ may fit better {beside} than ‘{wrong}’."
    problem = "may be missing" if right else "may not be needed"
    return f"{_named(code.partition(':')[2], wrong or right)} {problem} {beside}."


def _named(kind: str, text: str) -> str:
    name = "The article" if text.lower() in ("a", "an", "the") else _NAMES.get(kind, "")
    return f"A {_MARKS[text]}" if text in _MARKS else f"{name} ‘{text}’".lstrip()
