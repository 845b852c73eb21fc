"""How many cores this process may use. onnxruntime counts the machine's, whatever the limits."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

_MEMBERSHIP, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def usable_cores() -> int:
    """It returns how many logical cores its affinity (`taskset`) and its quota (`--cpus`) allow."""
    affinity = getattr(os, "sched_getaffinity", None)  # Only Linux has it.
    allowed = len(affinity(0)) if affinity else os.cpu_count() or 1
    return min([allowed, *map(math.ceil, _quotas())])


def _quotas() -> Iterator[float]:
    """It yields the quota in cores of its control group, and of each visible one above."""
    lines = _MEMBERSHIP.read_text().splitlines() if _MEMBERSHIP.exists() else []
    for _, controllers, name in (line.split(":", 2) for line in lines):
        if not controllers:  # Version 2.
            top, files = _GROUPS, ["cpu.max"]
        elif "cpu" in controllers.split(","):
            top, files = _GROUPS / "cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"]
        else:
            continue
        group = PurePosixPath(name.lstrip("/"))
        for folder in (top / x for x in (group, *group.parents)):
            with suppress(OSError, ValueError):  # No such group here, or a quota of "max".
                quota, period = (int(x) for f in files for x in (folder / f).read_text().split())
                if quota > 0:
                    yield quota / period
