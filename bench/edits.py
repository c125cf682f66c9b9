"""Times rebuilds of a copy of stage 1 after edits of several kinds.

Each edit is made to the original text, and differs from run to run. Each figure is the median wall
time.
"""

import argparse
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from check_speed import STAGE1
from timing import timed

# name: (file, what to replace by what), where `#` stands for a number
EDITS = {
    "nothing": ("base/text.osr", {}),
    "a comment": ("base/text.osr", {"pub fn quoted": "// Edit #.\npub fn quoted"}),
    "a body": ("base/text.osr", {"bytes.len() + 2": "bytes.len() + #"}),
    "a signature": (
        "base/source.osr",
        {"offset: u32) -> i64 {": "offset: u32) -> i64 where [u8; #]: Copy {"},
    ),
    "a record's field": (
        "base/source.osr",
        {
            "text: OnceLock<String>,": "text: OnceLock<String>, spare: [u8; #],",
            "text: OnceLock.new(),": "text: OnceLock.new(), spare: [0; #],",
        },
    ),
    "a generic function": (
        "base/table.osr",
        {"let id = self.next_id();": "let id = self.next_id(); assert(id.0 != u32.MAX - #);"},
    ),
}


def rebuild(name: str, command: str, folder: Path, cache: Path, runs: int) -> float:
    relative, replacements = EDITS[name]
    file = folder / relative
    original, times = file.read_text(), []
    for run in range(runs):
        text = original
        for old, new in replacements.items():
            if old not in text:
                sys.exit(f"the edit of {name} needs `{old}` in {relative}")
            text = text.replace(old, new.replace("#", str(run + 3)), 1)
        if replacements:
            file.write_text(text)
        times.append(timed(command, folder, cache)[0])
    file.write_text(original)
    timed(command, folder, cache)
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--no-release", action="store_true", help="leave out the release builds")
    args = parser.parse_args()
    modes = [("debug", "", list(EDITS), args.runs), ("release", "--release", ["a body"], 1)]
    for mode, flag, names, runs in modes[: 1 if args.no_release else 2]:
        with tempfile.TemporaryDirectory() as scratch:
            folder, cache = Path(scratch, "stage1"), Path(scratch, "cache")
            shutil.copytree(STAGE1, folder)
            time.sleep(2)  # the compiler distrusts the time stamps of files this fresh
            command = f"osier build main.osr {flag} -o ../out"
            clean = timed(command, folder, cache)[0]
            print(f"{mode + ' build of stage1':24}{'seconds':>10}{'of clean':>10}")
            print(f"{'clean':24}{clean:10.3f}", flush=True)
            for name in names:
                seconds = rebuild(name, command, folder, cache, runs)
                print(f"{name:24}{seconds:10.3f}{seconds / clean:10.0%}", flush=True)


if __name__ == "__main__":
    main()
