"""The text that explains a kind of finding, and the local file that a diagnostic links to."""

from gec_lsp.core.atomic_write import save
from gec_lsp.core.codes import TERM, Kind, kind_of
from gec_lsp.core.errors import CheckError
from gec_lsp.core.folders import cache_folder


def explanation(kind: Kind) -> str:
    """It returns a kind's explanation, in Markdown that also reads well as plain text."""
    examples = (
        f"## {code}{'…' * (code == TERM)}\n\n- Wrong: {wrong}\n- Right: {right}"
        for code, (wrong, right) in kind.examples.items()
    )
    switches = (
        "## To switch it off\n\n"
        f'- In the settings: `ignore = ["{kind.name}"]`\n'
        f"- For one line, in a comment: `gec: ignore[{kind.name}]`\n"
        f"- For a stretch, in comments: `gec: off[{kind.name}]`, and later `gec: on`\n\n"
        "A code, or the start of one, works in place of the name."
    )
    return "\n\n".join([f"# {kind.name}", kind.description, *examples, switches]) + "\n"


def link_to(code: str) -> str | None:
    """It returns the URI of a file with the explanation, which it writes to the cache if needed.

    Each call reads the file, because the cache may be deleted at any time. None if the code has no
    explanation, or the cache cannot be written.
    """
    if not (kind := kind_of(code)):
        return None
    path, text = cache_folder() / "codes" / f"{kind.name}.md", explanation(kind).encode()
    try:
        if (old := path.read_bytes() if path.exists() else None) != text:
            save(path, old, text)
    except (CheckError, OSError):
        return None
    return path.absolute().as_uri()
