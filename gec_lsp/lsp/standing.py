"""Whether a file is clean or merely not checked, and where its sentences go."""

import re
import shlex
from collections.abc import Sequence
from typing import Literal, NamedTuple

from gec_lsp.config.settings import Settings
from gec_lsp.core.text import counted
from gec_lsp.lsp.opened import Open

_REASONS = {
    "unknown format": "gec-lsp does not know its format",
    "excluded": "it is excluded by the settings",
    "paused": "checking is paused",
    "no language": "none of it is in a language that the settings ask for",
    "unsaved": "its changes will be checked when it is saved",
}
# A command may pass the token on, as `env GEC_LSP_TOKEN=…` or `--token …` does.
_SECRET = re.compile(r"(?i)(\w=|(?:token|password|secret)\s+)\S+")


class Standing(NamedTuple):
    state: Literal["pending", "clean", "findings", "unchecked", "failed"]
    reason: str  # Why it is unchecked, in a word or two.
    message: str
    remote: str  # The address or the command that its sentences go to. Empty: they stay here.
    findings: int = 0


def standing(parts: Sequence[Open]) -> Standing:
    """Of a document, or of a notebook's cells. While a check runs, the last result stands."""
    name, remote = parts[0].document.name, _remote(parts[0].configuration.settings)
    readable = [x for x in parts if x.document.format] or parts
    languages = {x.in_language for x in readable}
    if not (reason := readable[0].obstacle):
        if failure := next((x.failure for x in readable if x.failure), None):
            return Standing("failed", "", failure, remote)
        if not all(x.known for x in readable):
            return Standing("pending", "", f"{name} is being checked", remote)
        if any(x.state.unsaved for x in readable):
            reason = "unsaved"
        elif found := sum(len(x.published.marks) for x in readable if x.published):
            message = f"{name} has {counted(found, 'finding')}"
            return Standing("findings", "", message, remote, found)
        elif False in languages and True not in languages:
            reason = "no language"
        else:
            return Standing("clean", "", f"{name} has no findings", remote)
    return Standing("unchecked", reason, f"{name} is not checked: {_REASONS[reason]}", remote)


def _remote(settings: Settings) -> str:
    return settings.worker_url or _SECRET.sub(r"\1…", shlex.join(settings.worker_command))
