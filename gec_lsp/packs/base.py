"""Getting the base model: from the pack, a folder that the user names, or the Hugging Face hub."""

import errno
import io
import logging
import os
from functools import partial
from pathlib import Path
from typing import Any

from gec_lsp.core.errors import CheckError
from gec_lsp.core.progress import Report
from gec_lsp.packs.downloads import note_download
from gec_lsp.packs.manifest import Base, OwnBase, verify

BASE_WEIGHTS, TOKENIZER = "model.safetensors", "tokenizer.json"
_NO_ROOM = (errno.ENOSPC, errno.EFBIG, errno.EROFS, errno.EACCES)


def fetch_base(base: Base, report: Report) -> Path:
    """It returns the folder that holds the base's files, checked against the manifest."""
    if isinstance(base, OwnBase):
        verify(base.folder, base.checksums, "install the pack again")
        return base.folder
    if named := os.environ.get("GEC_LSP_BASE"):
        folder = Path(named) / base.model.rpartition("/")[2]
        verify(folder, base.checksums, f"the folder must hold {base.model} at {base.revision[:7]}")
        return folder
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # Else even a cached file opens a connection.
    _suit_socks()
    # Imported here because a built pack needs neither the hub nor the time that its import takes.
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from tqdm import tqdm

    message = f"Downloading {base.model} ({base.megabytes} MB, once)"

    class Bar(tqdm):  # type: ignore[type-arg]
        def __init__(self, initial: int = 0, **_: Any) -> None:
            super().__init__(initial=initial, file=io.StringIO(), mininterval=0.5)

        def display(self, msg: str | None = None, pos: int | None = None) -> None:
            report(message, min(1.0, self.n / (base.megabytes * 1e6)))

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        for name in base.checksums:
            there = try_to_load_from_cache(base.model, name, revision=base.revision)
            get = partial(hf_hub_download, base.model, name, revision=base.revision, tqdm_class=Bar)
            try:
                path = Path(get(token=False))
            except Exception as error:
                # The user's token is only for a private model or mirror, which asks for it.
                if not (_is_refusal(error) or _is_refusal(error.__cause__)):
                    raise
                path = Path(get(token=None))
            if not isinstance(there, str):
                note_download(base.model, path)
            # What a killed download of this file left behind is never resumed.
            for leftover in path.resolve().parent.glob(f"{path.resolve().name}.*.incomplete"):
                leftover.unlink(missing_ok=True)
    except Exception as error:  # The hub, its HTTP client and its Xet client share no error type.
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        advice = (
            "Set HF_HOME to a folder with room"
            if getattr(error, "errno", None) in _NO_ROOM
            else "Check the connection and HF_ENDPOINT"
        )
        raise CheckError(
            f"cannot fetch {base.model} ({base.megabytes} MB): {cause}. {advice}, or put the model"
            " in a folder and set GEC_LSP_BASE"
        ) from error
    verify(path.parent, base.checksums, "delete the file it links to, and try again")
    return path.parent


def _is_refusal(error: BaseException | None) -> bool:
    return getattr(getattr(error, "response", None), "status_code", None) in (401, 403)


def _suit_socks() -> None:
    for name, address in os.environ.items():
        if name.lower().endswith("_proxy") and address.lower().startswith("socks"):
            os.environ["HF_HUB_DISABLE_XET"] = "1"  # Its own client is not known to speak SOCKS.
            # GNOME's settings write a scheme that the hub's client refuses.
            os.environ[name] = address.replace("socks://", "socks5://", 1)
