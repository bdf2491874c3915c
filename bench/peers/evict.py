"""Stand in for a memory limit: keep the pages that a process holds of a store within a budget.

It takes pages in turn, whether they are in use or not, where the kernel would spare the busy ones. Needs root.

usage: evict.py PID STORE BYTES
"""

import ctypes
import itertools
import os
import re
import sys
import time
from pathlib import Path

PROCESS_MADVISE = 440
MADV_PAGEOUT = 21
SLICE_BYTES = 32 << 20

pid, store, budget = int(sys.argv[1]), os.path.realpath(sys.argv[2]), float(sys.argv[3])
libc = ctypes.CDLL(None, use_errno=True)
process = os.pidfd_open(pid)


def mapped_bytes() -> int:
    return 1024 * int(re.search(r"RssFile:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1])


def slices() -> list[tuple[int, int]]:
    lines = [line for line in Path(f"/proc/{pid}/maps").read_text().splitlines() if store in line]
    ranges = [[int(address, 16) for address in line.split()[0].split("-")] for line in lines]
    return [(at, min(SLICE_BYTES, end - at)) for start, end in ranges for at in range(start, end, SLICE_BYTES)]


for piece in itertools.cycle(slices()):
    while mapped_bytes() <= budget:
        time.sleep(0.01)
    if libc.syscall(PROCESS_MADVISE, process, (ctypes.c_size_t * 2)(*piece), 1, MADV_PAGEOUT, 0) < 0:
        raise OSError(ctypes.get_errno(), "process_madvise")
