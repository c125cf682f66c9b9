"""Times clean release builds of one generated program by Osier, and by rustc with overflow checks.

Each figure is the median wall time. Both executables must print the same checksum.
"""

import argparse
import tempfile
from pathlib import Path

import workload
from compile_speed import measure

BUILDS = {
    "osier": "osier build main.osr --release -o out",
    "rust": "rustc --edition 2024 -C opt-level=3 -C overflow-checks=on main.rs -o out",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    modules, rows = workload.plan(options.lines, 1), {}
    for language, command in BUILDS.items():
        with tempfile.TemporaryDirectory() as scratch:
            row = measure(language, command, False, modules, options.runs, Path(scratch))
        print(f"{language:8}{row['clean']:8.2f} s{row['MB']:8.0f} MB", flush=True)
        rows[language] = row
    if rows["osier"]["prints"] != rows["rust"]["prints"]:
        raise SystemExit("the programs disagree")
    print(f"Osier takes {rows['osier']['clean'] / rows['rust']['clean']:.2f} of rustc's time")


if __name__ == "__main__":
    main()
