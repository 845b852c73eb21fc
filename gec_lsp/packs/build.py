"""Merging a pack with its base model into the user's cache, without torch."""

import os
import shutil
from pathlib import Path

import numpy as np
from safetensors import safe_open

from gec_lsp.core.errors import CheckError
from gec_lsp.core.languages import LANGUAGES
from gec_lsp.core.progress import Report
from gec_lsp.packs.base import BASE_WEIGHTS, TOKENIZER, fetch_base
from gec_lsp.packs.builds import Buildable, build_folder, lock
from gec_lsp.packs.integrity import is_intact, note_repair, seal, watch
from gec_lsp.packs.manifest import WEIGHTS, verify
from gec_lsp.packs.slots import FILLED, WEIGHT_LEVELS, picked_rows, read_slots
from gec_lsp.packs.weights import Floats, quantise, read_weights


def built_pack(pack: Path, manifest: Buildable, report: Report) -> Path:
    """It returns the folder with the pack's graphs and tokenizer, which it builds if need be."""
    folder, name = build_folder(manifest), LANGUAGES[manifest.language].name
    if not is_intact(folder):
        verify(pack, manifest.checksums, "install the pack again")
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            if folder.with_suffix(".part").exists():
                report(f"Waiting for another process to build the {name} model", None)
            with lock(folder):
                if not folder.exists():
                    _build(pack, manifest, folder, report)
                elif not is_intact(folder):
                    _repair(pack, manifest, folder, report)
        except OSError as error:
            raise CheckError(
                f"cannot build the model in {folder.parent}: {error.strerror}. Set GEC_LSP_CACHE to"
                " a folder with room"
            ) from error
    watch(folder)
    return folder


def _repair(pack: Path, manifest: Buildable, folder: Path, report: Report) -> None:
    name = LANGUAGES[manifest.language].name
    note_repair()
    report(f"The built {name} model is damaged, so it is built again", None)
    try:
        _build(pack, manifest, folder, report)
    except CheckError as error:
        raise CheckError(f"the built model in {folder} is damaged; {error}") from error


def _build(pack: Path, manifest: Buildable, folder: Path, report: Report) -> None:
    assert manifest.base
    draft, name = folder.with_suffix(".part"), LANGUAGES[manifest.language].name
    try:
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        base = fetch_base(manifest.base, report)
        for file in [base / TOKENIZER, *pack.glob("*.onnx")]:
            shutil.copyfile(file, draft / file.name)
        _fill(pack, base / BASE_WEIGHTS, draft / FILLED, name, report)
        seal(draft, pack)
        if folder.exists():
            shutil.rmtree(folder)
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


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
            if slot.pick:
                np.save(picked_rows(filled.parent, slot.pick), rows := own[slot.pick].astype(int))
                tensor = tensor[rows]
            file.seek(slot.offset)
            if slot.kind == "int8":
                integers, scale = quantise(tensor, WEIGHT_LEVELS)
                file.writelines([integers.T.tobytes(), scale.tobytes()])
            else:
                file.write(tensor.astype(slot.kind).tobytes())
        os.fsync(file.fileno())
