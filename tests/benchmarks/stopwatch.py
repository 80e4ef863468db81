"""Timing a command."""

import subprocess
import sys

# In a small process of its own, because a child starts with its parent's peak memory.
STOPWATCH = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - started, used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e9)
"""


def run_timed(command):
    """Wall seconds, CPU seconds and peak gigabytes."""
    said = subprocess.check_output([sys.executable, "-c", STOPWATCH, *command], stderr=subprocess.DEVNULL)
    return [float(figure) for figure in said.split()]
