"""A project's regular expressions, which run on RE2: it never backtracks, so none can hang."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, cast

import re2

from gec_lsp.core import deadline
from gec_lsp.core.errors import CheckError

# A search's time is at most in proportion to this count of instructions, and to its text.
_LARGEST_PROGRAM = 20_000
_SECONDS, _SECONDS_PER_MILLION = 2, 10


def _options(megabytes: int) -> Any:
    options = re2.Options()
    options.log_errors, options.max_mem = False, megabytes << 20
    return options


@lru_cache(maxsize=1024)
def compiled(pattern: str) -> re.Pattern[str]:
    """It returns RE2's compiled pattern, which has no type annotations but works like `re`'s."""
    try:
        found = re2.compile(pattern, _options(8))
    except UnicodeError as error:
        raise CheckError(f"{pattern!r} is not text") from error
    except re2.error as error:
        cause = error.args[0].decode(errors="replace")
        if cause.startswith(("invalid perl operator", "invalid named", "invalid escape")):
            cause += " (the syntax is RE2's, which has no lookaround or backreferences)"
        raise CheckError(f"{pattern!r} is not a pattern: {cause}") from error
    if "\b" in pattern:
        raise CheckError(f"{pattern!r} holds a backspace: in TOML, put a pattern in single quotes")
    if found.programsize > _LARGEST_PROGRAM:
        raise CheckError(f"{pattern!r} is too large a pattern: repeat less, or split it")
    return cast(re.Pattern[str], found)


def escape(text: str) -> str:
    return str(re2.escape(text))


def pattern_set(patterns: Sequence[str]) -> Callable[[str], list[int]]:
    """It returns a function that finds, in one pass, which of the patterns occur in a text."""
    together = re2.Set.SearchSet(_options(64))
    try:
        for pattern in patterns:
            together.Add(pattern)
        together.Compile()
    except re2.error as error:
        raise CheckError(f"the {len(patterns):,} patterns are too large together") from error
    return lambda text: sorted(together.Match(text) or ())


def time_limit(setting: str, length: int) -> Callable[[], None]:
    """It returns a function to call between searches in a text, which raises once time is up.

    Each search is linear, but one for every match may read to the text's end every time.
    """
    seconds = _SECONDS + _SECONDS_PER_MILLION * length // 1_000_000
    return deadline.time_limit(f"matching {setting}", seconds)
