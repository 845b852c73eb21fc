"""Words that anyone may make from another, such as "callee", "prover" and "unsandboxed"."""

import re
from collections.abc import Callable

_PREFIX = re.compile("(?:un|pre|non|sub|multi|auto|over|under|inter|post|meta|pseudo)(.{4,})")
_SUFFIX = re.compile("(.{3,}?)(ee|er|able|ability|ness|less|wise|like)s?")


def is_derived(word: str, is_word: Callable[[str], bool]) -> bool:
    if (match := _PREFIX.fullmatch(word)) and (
        is_word(match[1]) or _is_suffixed(match[1], is_word)
    ):
        return True
    return _is_suffixed(word, is_word)


def _is_suffixed(word: str, is_word: Callable[[str], bool]) -> bool:
    if not (match := _SUFFIX.fullmatch(word)):
        return False
    stem, suffix = match.groups()
    joints = {stem, stem + "e", re.sub(r"(.)\1$", r"\1", stem), re.sub("i$", "y", stem)}
    # "Controler" and "digestable" are only the wrong way to join a word that exists.
    others = (joints | {stem + stem[-1], re.sub("y$", "i", stem)}) - {stem}
    rivals = [*(x + suffix for x in others), stem + suffix.replace("ab", "ib")]
    return any(map(is_word, joints)) and not any(is_word(x) for x in rivals if x != stem + suffix)
