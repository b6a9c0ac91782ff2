"""How many cores this process may use."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_CGROUPS = Path("/sys/fs/cgroup")
_MEMBERSHIP = Path("/proc/self/cgroup")


def count_cores() -> int:
    """Count the cores that the process may run on, or fewer if its container has a quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([cores or 1, *_quotas()])


def _quotas() -> Iterator[int]:
    """Give the quota, in cores, of each Linux control group that holds the process and has one."""
    for group in _groups():
        with suppress(OSError, ValueError):  # "max" stands for no quota
            quota, period = map(int, (_CGROUPS / group / "cpu.max").read_text().split())
            yield math.ceil(quota / period)
        with suppress(OSError, ValueError):  # the first version of control groups, where -1 does
            files = (_CGROUPS / "cpu" / group / f"cpu.cfs_{x}_us" for x in ("quota", "period"))
            quota, period = (int(file.read_text()) for file in files)
            if quota > 0:
                yield math.ceil(quota / period)


def _groups() -> set[Path]:
    try:
        lines = _MEMBERSHIP.read_text().splitlines()
    except OSError:
        return set()
    own = [Path(line.split(":", 2)[2].lstrip("/")) for line in lines]
    return {group for path in own for group in (path, *path.parents)}
