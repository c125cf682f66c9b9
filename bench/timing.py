"""Times one command."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CACHE_VARIABLES = ["CACHE", "OSIER_CACHE", "GOCACHE", "ZIG_GLOBAL_CACHE_DIR"]


def timed(command: str, folder: Path, cache: Path) -> tuple[float, float]:
    """Runs a shell command. Returns its wall seconds and its largest process's peak megabytes."""
    environment = os.environ | dict.fromkeys(CACHE_VARIABLES, str(cache))
    with tempfile.NamedTemporaryFile("r") as peak:
        # A direct child would start with this process's memory as its peak.
        measured = ["time", "--format=%M", f"--output={peak.name}", "sh", "-c", command]
        start = time.perf_counter()
        done = subprocess.run(measured, cwd=folder, env=environment, check=False)
        seconds = time.perf_counter() - start
        if done.returncode:
            sys.exit(f"failed: {command}")
        return seconds, int(peak.read()) / 1024
