"""Noticing that the editor has died, when something else holds its end of our input open."""

import os
from collections.abc import Callable


def watch(pid: int | None) -> Callable[[], bool]:
    """It returns a function that tells whether the editor's process is gone.

    An id that cannot be seen from here, as from inside a container, is not watched. Nor is any on
    Windows, where signal 0 would interrupt the process.
    """
    if not pid or pid < 0 or os.name != "posix" or not _exists(pid):
        return lambda: False
    if os.getppid() == pid:
        return lambda: os.getppid() != pid  # This also holds before anything has reaped it.
    return lambda: not _exists(pid)


def _exists(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    except PermissionError:
        pass
    return True
