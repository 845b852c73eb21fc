"""Merging a pack with its base model into the user's cache, without torch."""

import hashlib
import os
import shutil
from pathlib import Path

import numpy as np
from filelock import FileLock
from safetensors import safe_open

from gec_lsp.core.errors import CheckError
from gec_lsp.core.folders import cache_folder
from gec_lsp.core.languages import LANGUAGES
from gec_lsp.core.progress import Report
from gec_lsp.packs.base import BASE_WEIGHTS, TOKENIZER, fetch_base
from gec_lsp.packs.chinese_manifest import ChineseManifest
from gec_lsp.packs.manifest import WEIGHTS, Manifest, verify
from gec_lsp.packs.slots import FILLED, WEIGHT_LEVELS, read_slots
from gec_lsp.packs.weights import Floats, quantise, read_weights


def built_pack(pack: Path, manifest: Manifest | ChineseManifest, report: Report) -> Path:
    """The folder with the pack's runnable graphs and tokenizer, built now if it is not there."""
    assert manifest.base
    name = LANGUAGES[manifest.language].name
    cache = cache_folder()
    # A CRF is read from the pack itself, so a new one needs no new build.
    built_from = {file: x for file, x in manifest.checksums.items() if not file.endswith(".crf")}
    contents = hashlib.sha256(repr((built_from, manifest.base.checksums)).encode())
    folder = cache / f"{manifest.language}-{contents.hexdigest()[:16]}"
    if folder.is_dir():
        return folder
    verify(pack, manifest.checksums, "install the pack again")
    draft = folder.with_suffix(".part")
    try:
        cache.mkdir(parents=True, exist_ok=True)
        if draft.exists():
            report(f"Waiting for another process to build the {name} model", None)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.is_dir():
                try:
                    draft.mkdir(exist_ok=True)
                    base = fetch_base(manifest.base, report)
                    for file in [base / TOKENIZER, *pack.glob("*.onnx")]:
                        shutil.copyfile(file, draft / file.name)
                    _fill(pack, base / BASE_WEIGHTS, draft / FILLED, name, report)
                    draft.rename(folder)
                finally:
                    shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        raise CheckError(
            f"cannot build the model in {cache}: {error.strerror}. Set GEC_LSP_CACHE to a folder"
            " with room"
        ) from error
    return folder


def _fill(pack: Path, base: Path, filled: Path, name: str, report: Report) -> None:
    own, slots = read_weights(pack / WEIGHTS), read_slots(pack)

    def read(key: str) -> Floats:
        if key in own:
            return own[key]
        # Opened for each tensor, so that the pages already read leave this process's memory.
        with safe_open(base, "numpy") as tensors:
            return np.asarray(tensors.get_tensor(key), np.float32)

    with filled.open("wb") as file:
        for number, slot in enumerate(slots):
            if number % 16 == 0:
                report(f"Building the {name} model (once)", number / len(slots))
            tensor = np.concatenate([read(key) for key in slot.keys])[: slot.rows]
            if slot.adapter:
                up, gain, down = (own[f"{slot.adapter}.{x}"] for x in ("up", "gain", "down"))
                tensor += (up * gain) @ down
            file.seek(slot.offset)
            if slot.kind == "int8":
                integers, scale = quantise(tensor, WEIGHT_LEVELS)
                file.writelines([integers.T.tobytes(), scale.tobytes()])
            else:
                file.write(tensor.astype(slot.kind).tobytes())
        os.fsync(file.fileno())
