import ctypes
import os
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from gec_lsp import CheckError
from gec_lsp.core import access_lists
from gec_lsp.core.atomic_write import save

# It gets the signal with the draft on disk.
STOPPED = """
import os, sys, time
from pathlib import Path
from threading import Thread
from gec_lsp.core import atomic_write

os.fsync = lambda file: (os.kill(os.getpid(), int(sys.argv[1])), time.sleep(0.2))
atomic_write.clean_up_on_signals()
thread = Thread(target=atomic_write.save, args=(Path(sys.argv[2]), b"old", b"new"))
(thread.start(), thread.join()) if sys.argv[3] == "thread" else thread.run()
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a.md").write_bytes(b"old")
    return tmp_path / "a.md"


def folder_of(file):
    return {x.name: x.read_bytes() for x in file.parent.iterdir()}


@pytest.mark.parametrize(
    ("prefix", "number", "where", "status", "content"),
    [
        ([], signal.SIGTERM, "main", -signal.SIGTERM, b"old"),
        (["env", "--default-signal"], signal.SIGHUP, "main", -signal.SIGHUP, b"old"),
        ([], signal.SIGTERM, "thread", -signal.SIGTERM, b"new"),
        (["nohup"], signal.SIGHUP, "main", 0, b"new"),
    ],
)
def test_a_signal_during_a_write_leaves_no_temporary_file(
    file, prefix, number, where, status, content
):
    command = [*prefix, sys.executable, "-c", STOPPED, str(number.value), file, where]
    assert subprocess.run(command, capture_output=True).returncode == status
    assert folder_of(file) == {"a.md": content}


# The other systems' calls are stand-ins that behave as their manuals say.


@pytest.mark.parametrize("result", [0, -1])
def test_macos_copies_the_access_list_or_leaves_the_file(file, monkeypatch, result):
    def copyfile(source, target, state, flags):
        calls.append((Path(os.fsdecode(source)), Path(os.fsdecode(target)).read_bytes(), flags))
        return result

    calls = []
    monkeypatch.setattr(access_lists, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(ctypes, "CDLL", lambda *_, **__: SimpleNamespace(copyfile=copyfile))
    if result:
        with pytest.raises(CheckError):
            save(file, b"old", b"new")
    else:
        save(file, b"old", b"new")
    assert calls == [(file, b"new", 5)]
    assert folder_of(file) == {"a.md": b"old" if result else b"new"}


@pytest.mark.parametrize("works", [True, False])
def test_windows_replaces_the_file_or_puts_it_back(file, monkeypatch, works):
    def replace_file(target, draft, backup, *others):
        Path(target).rename(backup)
        return works and Path(draft).rename(target)

    monkeypatch.setattr(access_lists, "sys", SimpleNamespace(platform="win32"))
    windows = SimpleNamespace(
        WinDLL=lambda *_, **__: SimpleNamespace(ReplaceFileW=replace_file),
        WinError=lambda number: OSError(number, "cannot move it"),
        get_last_error=lambda: 1177,
    )
    monkeypatch.setattr(access_lists, "ctypes", windows)
    if works:
        save(file, b"old", b"new")
    else:
        with pytest.raises(CheckError, match="cannot move it"):
            save(file, b"old", b"new")
    assert folder_of(file) == {"a.md": b"new" if works else b"old"}
