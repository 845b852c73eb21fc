"""Putting one file in another's place, with the other's access control list.

Python copies one only on Linux, where it is an extended attribute.
"""

import ctypes
import os
import shutil
import sys
from pathlib import Path

_COPYFILE_ACL, _COPYFILE_XATTR = 1, 4  # From macOS's copyfile.h.


def copy_access(source: Path, target: Path) -> None:
    """It copies the owner, mode, access list and attributes. On Windows, see `replace`."""
    theirs, ours = source.stat(), target.stat()
    if (theirs.st_uid, theirs.st_gid) != (ours.st_uid, ours.st_gid):
        os.chown(target, theirs.st_uid, theirs.st_gid)
    shutil.copystat(source, target)
    os.utime(target)  # Build tools must see that it changed.
    if sys.platform == "darwin":
        copyfile = ctypes.CDLL(None, use_errno=True).copyfile
        flags = _COPYFILE_ACL | _COPYFILE_XATTR
        if copyfile(os.fsencode(source), os.fsencode(target), None, flags) < 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def replace(temporary: Path, target: Path) -> None:
    """It moves a file over the target. On Windows, a rename would lose the access list."""
    if sys.platform == "win32" and target.exists():
        # Without a backup, a failure halfway would have deleted the target.
        backup = temporary.with_name(f"{temporary.name}-old")
        replace_file = ctypes.WinDLL("kernel32", use_last_error=True).ReplaceFileW
        if not replace_file(str(target), str(temporary), str(backup), 0, None, None):
            error = ctypes.WinError(ctypes.get_last_error())
            if not target.exists():
                backup.replace(target)
            raise error
        backup.unlink()
    else:
        temporary.replace(target)
