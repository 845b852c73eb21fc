"""Which files of the Hugging Face cache gec-lsp put there. Other programs share that cache."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import cattrs

from gec_lsp.core.folders import cache_folder

FORMAT = 1


@dataclass(frozen=True)
class Download:
    format: int
    model: str
    file: str  # Its entry in a snapshot.
    size: int  # bytes
    modified: int  # It differs if the file was removed, and another program fetched it again.


def note_download(model: str, file: Path) -> None:
    with suppress(OSError):  # The file is then only left alone.
        download = _download(model, file.parent.resolve() / file.name)
        _note(download).parent.mkdir(parents=True, exist_ok=True)
        _note(download).write_text(json.dumps(asdict(download)), encoding="utf-8")


def own_downloads() -> Iterator[Download]:
    """It yields those in the hub's present cache. A note may come from another `HF_HOME`."""
    hub = _hub()
    for note in sorted(cache_folder().glob("downloads/*.json")):
        with suppress(OSError, ValueError, TypeError, cattrs.BaseValidationError):
            noted = cattrs.structure(json.loads(note.read_bytes()), Download)
            file = Path(noted.file)
            is_inside = file.parent.resolve().is_relative_to(hub)
            if is_inside and noted == _download(noted.model, file):
                yield noted


def remove_downloads(downloads: Sequence[Download]) -> None:
    """The hub's library keeps the bytes that another revision or model also links to."""
    from huggingface_hub import scan_cache_dir  # A built pack never needs the hub.

    files = {Path(x.file) for x in downloads}
    cache = scan_cache_dir(_hub())
    held = (x for repo in cache.repos for revision in repo.revisions for x in revision.files)
    cache.delete_files(*(x for x in held if x.file_path in files)).execute()
    for download in downloads:
        if not Path(download.file).exists():
            _note(download).unlink(missing_ok=True)


def _hub() -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE).resolve()


def _download(model: str, file: Path) -> Download:
    status = file.stat()
    return Download(FORMAT, model, str(file), status.st_size, status.st_mtime_ns)


def _note(download: Download) -> Path:
    name = hashlib.sha256(ascii(download.file).encode()).hexdigest()[:16]
    return cache_folder() / "downloads" / f"{name}.json"
