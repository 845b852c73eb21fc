"""A reference to one table, figure or section, which an engine sees as it will be printed."""

import re

# Writers start a label with the kind of thing that it marks.
_NOUNS = {
    noun: re.compile(rf"(?:sub)?(?:{prefixes})[-:._]", re.IGNORECASE)
    for noun, prefixes in {
        "Algorithm": "alg|algo|algorithm",
        "Appendix": "app|appendix",
        "Chapter": "ch|chap|chapter",
        "Definition": "def|definition",
        "Equation": "eq|eqn|equation",
        "Figure": "fig|figure",
        "Lemma": "lem|lemma",
        "Listing": "lst|listing",
        "Section": "sec|section",
        "Table": "tab|tbl|table",
        "Theorem": "thm|theorem",
    }.items()
}
_NOUN = "|".join([*_NOUNS, "Corollary|Proposition|Example|Part|Step|Line|Page"])
_SHORT = r"(?:alg|app|ch|def|eq|eqn|fig|sec|tab|thm)"
_NAMED = re.compile(rf"\b(?:{_NOUN}|{_SHORT}\.)\s+\Z", re.IGNORECASE)
# Here it is one number of several, or part of another noun's phrase.
_NOT_ALONE = re.compile(
    rf"\b(?:an?|the|(?:{_NOUN}|{_SHORT})s\b\.?(?:[\W\d]|and|or|to)*)\s+\Z", re.IGNORECASE
)
# A reference that prints a number alone.
NUMBER = "1"


def noun_of(label: str) -> str | None:
    return next((noun for noun, prefix in _NOUNS.items() if prefix.match(label.strip())), None)


def phrase(label: str, otherwise: str = "Section") -> str:
    return f"{noun_of(label) or otherwise} {NUMBER}"


def after(before: str, printed: str) -> str | None:
    """It returns how a reference reads after these words, or None if a stand-in reads better."""
    if _NAMED.search(before):
        return NUMBER
    return None if printed == NUMBER or _NOT_ALONE.search(before) else printed
