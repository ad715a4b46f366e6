"""What is left of a process group."""

import os
from contextlib import suppress


def living_members(group):
    members = []
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError), open(f"/proc/{pid}/stat") as stat:
            state, _, member_of = stat.read().rpartition(")")[2].split()[:3]
            members += [pid] * (int(member_of) == group and state != "Z")
    return members
