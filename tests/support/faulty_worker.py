"""The real worker process, around an engine that fails as each sentence tells it to.

Its argument is a folder, where it notes each start. A file named `gpu` there gives it a GPU, and
the file's text is what goes wrong with that. It has two cores, unless a file named `cores` says.
"""

import os
import sys
import threading
import time
from pathlib import Path

from gec_lsp.core.edit import Edit
from gec_lsp.core.errors import CheckError
from gec_lsp.worker import host
from gec_lsp.worker.__main__ import main

folder = Path(sys.argv[1])
gpu = (folder / "gpu").read_text() if (folder / "gpu").exists() else None
cores = int((folder / "cores").read_text()) if (folder / "cores").exists() else 2
meeting = threading.Barrier(cores, timeout=10)


def correct(text, device):
    fault, _, once = text.partition(" ")
    if fault == "slow":
        time.sleep(0.2)
    if fault == "meet":  # It waits for such a sentence on each other core.
        meeting.wait()
    if fault == "memory":
        raise RuntimeError(f"{text} is out of memory")
    if fault == "raise":
        raise KeyError(text)
    if fault in ("crash", "hang") and not (once and (folder / text).exists()):
        (folder / text).touch()
        time.sleep(600) if fault == "hang" else os._exit(9)
    return [Edit(0, 1, (text,), device, "", 1.0)]


def load_engine(pack, device, report, search):
    def correct_all(texts):
        if texts[0] == "count":
            return [[Edit(0, 1, (), str(len(texts)), "", 1.0)] for _ in texts]
        if device == "cuda" and gpu == "crashes":
            os._exit(9)
        if device == "cuda" and gpu == "breaks":
            raise RuntimeError("CUDA error: launch failure\nAdvice for programmers")
        if device == "cuda" and gpu.isdigit() and len(texts) > int(gpu):
            raise RuntimeError("CUDA out of memory.")
        return [correct(text, device) for text in texts]

    if device == "cuda" and gpu == "does not load":
        raise OSError("the driver is too old")
    if gpu == "damaged pack":
        raise CheckError("install the pack again")
    if device == "cuda" and gpu == "not downloaded":
        from huggingface_hub.errors import LocalEntryNotFoundError

        raise CheckError("cannot fetch it") from LocalEntryNotFoundError("offline")
    report(f"Loading {pack.name}", None)
    return correct_all


with (folder / "starts").open("a") as starts:
    print(os.getpid(), file=starts)
host.load_engine, host.usable_cores = load_engine, lambda: cores
if gpu is not None:
    host.why_no_gpu = lambda: None
main()
