"""A project's options for how its files are parsed."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

# "skip" leaves it out, "name" makes it one word, and "text" reads its last argument in place.
LatexCommand = Literal["skip", "name", "text"]
LatexEnvironment = Literal["skip", "name"]


class Definition(NamedTuple):
    """A LaTeX macro, as it was written."""

    name: str  # A command's has no backslash. An environment's is in braces.
    arguments: str  # A letter for each: `m` in braces, `o` in brackets, or `s` for a star.
    body: str  # For an environment, what opens it.


@dataclass(frozen=True)
class Options:
    skip_patterns: tuple[str, ...] = ()
    # By name. A later entry replaces an earlier one.
    latex_commands: tuple[tuple[str, LatexCommand], ...] = ()
    latex_environments: tuple[tuple[str, LatexEnvironment], ...] = ()
    # These are prose even if they look like code, as `node.js` does: a house term must see them.
    words: frozenset[str] = frozenset()
    latex_definitions: tuple[Definition, ...] = ()  # Those of the file's project, in order.
    latex_preamble: bool = False  # Whether the whole file is a part of its project's preamble.


NO_OPTIONS = Options()
