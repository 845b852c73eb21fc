"""What a project says about how its files are read."""

from dataclasses import dataclass
from typing import Literal

# "skip" leaves it out, "name" makes it one word, and "text" reads its last argument in place.
LatexCommand = Literal["skip", "name", "text"]
LatexEnvironment = Literal["skip", "name"]


@dataclass(frozen=True)
class Options:
    skip_patterns: tuple[str, ...] = ()
    # By name. A later entry replaces an earlier one.
    latex_commands: tuple[tuple[str, LatexCommand], ...] = ()
    latex_environments: tuple[tuple[str, LatexEnvironment], ...] = ()
    # These are prose even if they look like code, as `node.js` does: a house term must see them.
    words: frozenset[str] = frozenset()


NO_OPTIONS = Options()
