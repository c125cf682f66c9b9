"""Times the programs of bench/programs in Osier, Rust and C, and checks that their outputs agree.

A time is the least wall time of runs that alternate between the builds. A ratio is the other
build's time divided by Osier's, so above 1 Osier is faster.
"""

import argparse
import hashlib
import json
import random
import shutil
import statistics
import string
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from timing import timed

PROGRAMS = Path(__file__).resolve().parent / "programs"
CASES = PROGRAMS.parent.parent / "tests" / "cases" / "programs"
BUILD = PROGRAMS.parent.parent / "build" / "programs"
CLANGS = ["clang-22", "clang-21", "clang-20", "clang-19", "clang"]


def words(generator: random.Random, count: int) -> list[str]:
    """Words whose frequencies fall with their rank, as in prose. A few letters are not ASCII."""
    letters = string.ascii_lowercase * 20 + "éß"
    vocabulary = [
        "".join(generator.choices(letters, k=generator.randint(2, 11))) for _ in range(50_000)
    ]
    return generator.choices(vocabulary, [1 / rank for rank in range(1, 50_001)], k=count)


def prose(lines: int) -> str:
    generator = random.Random(1)
    supply = words(generator, 1_000_000)
    starts = (generator.randrange(len(supply)) for _ in range(lines))
    return "".join(" ".join(supply[at : at + generator.randint(1, 12)]) + "\n" for at in starts)


def users(count: int) -> str:
    generator = random.Random(1)
    supply = words(generator, 100_000)
    return json.dumps(
        [
            {
                "id": number,
                "name": " ".join(generator.choices(supply, k=2)),
                "active": generator.random() < 0.5,
                "note": '"' + " ".join(generator.choices(supply, k=8)) + '"\n',
                "tags": generator.choices(supply, k=generator.randint(0, 5)),
                "scores": [generator.randrange(1000) for _ in range(generator.randint(0, 9))],
                "place": {
                    "latitude": (generator.randrange(10**5, 9 * 10**6) * 10 + 1) / 10**6,
                    "longitude": (generator.randrange(10**5, 18 * 10**6) * 10 + 1) / 10**6,
                },
            }
            for number in range(count)
        ],
        ensure_ascii=False,
    )


@dataclass
class Program:
    name: str
    group: str
    release_size: int
    debug_size: int
    make_input: Callable[[int], str] | None = None


SUITE = [
    Program("n_body", "numeric", 5_000_000, 300_000),
    Program("spectral_norm", "numeric", 2500, 700),
    Program("fannkuch", "numeric", 10, 9),
    Program("mandelbrot", "numeric", 1200, 600),
    Program("matrix_product", "numeric", 800, 250),
    Program("mandelbrot_simd", "simd", 2400, 0),
    Program("matrix_product_simd", "simd", 1200, 0),
    Program("binary_trees", "library", 17, 15),
    Program("word_frequency", "library", 1_500_000, 150_000, prose),
    Program("integer_map", "library", 3_000_000, 200_000),
    Program("sorting", "library", 3_000_000, 300_000),
    Program("json", "library", 50_000, 5000, users),
    Program("numbers", "library", 1000, 200),
    Program("lines", "library", 3_000_000, 400_000, prose),
    # The other programs among the cases take no longer than starting a process does.
    Program("bigint", "cases", 0, 0),
    Program("primes", "cases", 0, 0),
    Program("sha256", "cases", 0, 0),
]

# The builds of each mode, Osier's first. Those of Rust are named after their Cargo profiles.
# Those with `Simd` are built for this processor, and their C needs AVX2 and FMA.
MODES = {
    "release": ["osier", "release", "checked", "c"],
    "simd": ["osier", "c"],
    "debug": ["osier", "dev"],
}
GROUPS = {
    "release": ["numeric", "library"],
    "simd": ["simd"],
    "debug": ["numeric", "library", "cases"],
}
TITLES = {"release": "Rust", "checked": "Rust, checked", "dev": "Rust", "c": "C"}


def build(name: str, mode: str, kind: str) -> Path:
    output = BUILD / f"{name}-{kind}-{mode}"
    source = str((PROGRAMS if (PROGRAMS / f"{name}.osr").exists() else CASES) / name)
    if kind == "osier":
        command = ["osier", "build", f"{source}.osr", "-o", str(output)]
        command += ["--release"] * (mode != "debug") + ["--cpu", "native"] * (mode == "simd")
    elif kind == "c":
        clang = next(filter(shutil.which, CLANGS), "clang")
        command = [clang, "-std=gnu2x", "-O3", "-ffp-contract=off", f"{source}.c", "-o"]
        command += [str(output), "-lm"] + ["-lcjson"] * (name == "json")
        command += ["-march=native"] * (mode == "simd")
    else:
        output = BUILD / ("debug" if kind == "dev" else kind) / name
        command = ["cargo", "build", "--quiet", "--locked", "--profile", kind, "--bin", name]
        command += ["--target-dir", str(BUILD)]
    if subprocess.run(command, cwd=PROGRAMS, check=False).returncode:
        sys.exit(f"failed: {' '.join(command)}")
    return output


def measure(program: Program, mode: str, runs: int) -> list[tuple[float, float]]:
    """The seconds and the peak megabytes of each build."""
    size = program.release_size if mode != "debug" else program.debug_size
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        arguments = str(size)
        if program.make_input:
            (folder / "input").write_text(program.make_input(size), encoding="utf-8")
            arguments = "input <input"
        for kind in MODES[mode]:
            (folder / kind).symlink_to(build(program.name, mode, kind))
        outputs = set()
        for kind in MODES[mode]:
            timed(f"./{kind} {arguments} >output", folder, folder)
            outputs.add(hashlib.sha256((folder / "output").read_bytes()).digest())
        if len(outputs) > 1:
            sys.exit(f"the {mode} builds of {program.name} print different things")
        rounds = [
            [timed(f"./{kind} {arguments} >/dev/null", folder, folder) for kind in MODES[mode]]
            for _ in range(runs)
        ]
    return [
        (min(seconds for seconds, _ in samples), max(peak for _, peak in samples))
        for samples in zip(*rounds, strict=True)
    ]


def print_row(name: str, seconds: str, cells: list[str]) -> None:
    print(f"{name:<20}{seconds:>9}" + "".join(f"{cell:>15}" for cell in cells), flush=True)


def report(programs: list[Program], mode: str, runs: int) -> None:
    titles = [TITLES[kind] for kind in MODES[mode][1:]]
    print_row(mode, "Osier, s", [*titles, f"memory / {titles[0]}"])
    groups: dict[str, list[list[float]]] = {}
    for program in programs:
        (seconds, peak), *others = measure(program, mode, runs)
        ratios = [other / seconds for other, _ in others] + [peak / others[0][1]]
        groups.setdefault(program.group, []).append(ratios)
        print_row(program.name, f"{seconds:.3f}", [f"{ratio:.2f}" for ratio in ratios])
    for group, rows in groups.items():
        means = [statistics.geometric_mean(column) for column in zip(*rows, strict=True)]
        print_row(f"mean of {group}", "", [f"{mean:.2f}" for mean in means])
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the programs to time (default: all)")
    parser.add_argument("--mode", choices=list(MODES), help="time only these builds")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    if unknown := set(options.names) - {program.name for program in SUITE}:
        parser.error(f"there is no program {', '.join(sorted(unknown))}")
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    BUILD.mkdir(parents=True, exist_ok=True)
    programs = [each for each in SUITE if each.name in options.names or not options.names]
    for mode in [options.mode] if options.mode else MODES:
        if chosen := [each for each in programs if each.group in GROUPS[mode]]:
            report(chosen, mode, options.runs)


if __name__ == "__main__":
    main()
