"""Whether an English word takes "a" or "an", as far as its spelling tells."""

import re

# The first that matches decides. None is for words that people say in both ways, and for rare ones.
_SOUNDS = [
    (re.compile(pattern), article)
    for pattern, article in [
        ("hour|honest|honou?r|heir", "an"),
        ("herb|histor|homage|hotel|habitu|hors$|hon$|x|y[^aeiou]|oui|oner|eul|ubun|ug[^l]", None),
        ("eu|ew|once$|one(s|ness|self|time)?$|unanim|unary|ukr", "a"),
        ("uni(m|n|d[ei]o|den|ss|r)", "an"),  # "un-" before "important", "informed", "identified"
        ("uni|u[bfkrstv][aeiou]", "a"),
        ("[aeiou]", "an"),
        ("[a-z]", "a"),
    ]
]


def article_by_spelling(word: str) -> str | None:
    """It returns the article of a word that is not read letter by letter, or None if unsure."""
    return next((article for sound, article in _SOUNDS if sound.match(word.lower())), None)
