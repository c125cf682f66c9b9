"""Keeps Zig's compiler running and asks it for updates, as `zig build --watch` does."""

import os
import struct
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

# A message is a tag, a length and that many bytes. The report of errors ends each update.
HEADER = struct.Struct("<II")
UPDATE, ERROR_REPORT = 1, 1


@contextmanager
def resident_zig(zig: str, folder: Path, cache: Path) -> Iterator[Callable[[], float]]:
    """Gives a function that brings the executable up to date and returns the seconds taken."""
    command = [zig, "build-exe", "main.zig", "-fincremental", "--listen=-", "--name", "out"]
    with subprocess.Popen(
        [*command, "--cache-dir", str(cache / "resident")],
        cwd=folder,
        env=os.environ | {"ZIG_GLOBAL_CACHE_DIR": str(cache)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as compiler:

        def update() -> float:
            assert compiler.stdin and compiler.stdout
            start = time.perf_counter()
            compiler.stdin.write(HEADER.pack(UPDATE, 0))
            compiler.stdin.flush()
            while header := compiler.stdout.read(HEADER.size):
                tag, length = HEADER.unpack(header)
                body = compiler.stdout.read(length)
                if tag == ERROR_REPORT:
                    if any(body):
                        sys.exit("the resident Zig compiler reports errors")
                    return time.perf_counter() - start
            sys.exit("the resident Zig compiler has ended")

        try:
            yield update
        finally:
            compiler.kill()
