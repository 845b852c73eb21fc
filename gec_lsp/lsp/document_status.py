"""A file's status: whether it is clean or merely not checked, and where its sentences go."""

import re
import shlex
from collections.abc import Sequence
from typing import Literal, NamedTuple

from gec_lsp.config.settings import Settings
from gec_lsp.core.text import counted
from gec_lsp.lsp.open_document import OpenDocument

_REASONS = {
    "unknown format": "gec-lsp does not know its format",
    "excluded": "it is excluded by the settings",
    "paused": "checking is paused",
    "no language": "none of it is in a language that the settings ask for",
    "other language": "most of it is in a language that gec-lsp does not check here",
    "unsaved": "its changes will be checked when it is saved",
}
# A command may pass the token on, as `env GEC_LSP_TOKEN=…` or `--token …` does.
_SECRET = re.compile(r"(?i)(\w=|(?:token|password|secret)\s+)\S+")


class DocumentStatus(NamedTuple):
    state: Literal["pending", "clean", "findings", "unchecked", "failed"]
    reason: str  # Why it is unchecked, in a word or two.
    message: str
    remote: str  # The address or the command that its sentences go to. Empty: they stay here.
    findings: int = 0


def document_status(parts: Sequence[OpenDocument]) -> DocumentStatus:
    """It returns a document's or a notebook's status. In a check, the last result stands."""
    name, remote = parts[0].document.name, _remote(parts[0].configuration.settings)
    readable = [x for x in parts if x.document.format] or parts
    shown = [mark for x in readable if x.published for mark in x.published.marks]
    recorded = sum(mark.recorded for mark in shown)
    besides = f", besides {recorded:,} in the baseline" if recorded else ""
    if not (reason := readable[0].skip_reason):
        if failure := next((x.fault for x in readable if x.fault), None):
            return DocumentStatus("failed", "", failure, remote)
        if not all(x.has_result for x in readable):
            return DocumentStatus("pending", "", f"{name} is being checked", remote)
        if any(x.state.unsaved for x in readable):
            reason = "unsaved"
        elif found := len(shown) - recorded:
            message = f"{name} has {counted(found, 'finding')}{besides}"
            return DocumentStatus("findings", "", message, remote, found)
        elif sum(x.foreign - x.readable for x in readable) > 0:
            reason = "other language" if any(x.readable for x in readable) else "no language"
        elif any(not mark.recorded for x in readable for mark in x.marks):  # They are deferred.
            message = f"{name} has a sentence that is being written"
            return DocumentStatus("pending", "", message, remote)
        else:
            return DocumentStatus("clean", "", f"{name} has no findings{besides}", remote)
    return DocumentStatus("unchecked", reason, f"{name} is not checked: {_REASONS[reason]}", remote)


def _remote(settings: Settings) -> str:
    return settings.worker_url or _SECRET.sub(r"\1…", shlex.join(settings.worker_command))
