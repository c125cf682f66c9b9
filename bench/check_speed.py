"""Times `osier check` with a cold cache beside tcc's build of the same program in C.

The generated program is measured at one size and at ten times that, and then stage 1 is checked.
Each time is the median wall time of runs that alternate between the compilers.
"""

import argparse
import json
import statistics
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

import workload
from timing import timed

STAGE1 = Path(__file__).resolve().parent.parent / "stage1"
CHECK = "osier check main.osr"
TCC = "tcc -g main.c p*/*.c -o out"


@dataclass
class Row:
    name: str
    lines: int
    seconds: float
    megabytes: float


@dataclass
class Job:
    name: str
    command: str
    folder: Path
    sources: str


def measure(jobs: list[Job], runs: int) -> list[Row]:
    samples: list[list[tuple[float, float]]] = [[] for _ in jobs]
    for _ in range(runs):
        for job, results in zip(jobs, samples, strict=True):
            with tempfile.TemporaryDirectory() as cache:
                results.append(timed(job.command, job.folder, Path(cache)))
    return [
        Row(
            job.name,
            sum(file.read_bytes().count(b"\n") for file in job.folder.rglob(job.sources)),
            statistics.median(seconds for seconds, _ in results),
            max(megabytes for _, megabytes in results),
        )
        for job, results in zip(jobs, samples, strict=True)
    ]


def measure_generated(lines: int, seed: int, runs: int) -> list[Row]:
    modules = workload.plan(lines, seed)
    with tempfile.TemporaryDirectory() as scratch:
        osier, c = Path(scratch, "osier"), Path(scratch, "c")
        workload.LANGUAGES["osier"].write(osier, modules)
        workload.LANGUAGES["c"].write(c, modules)
        jobs = [Job("osier check", CHECK, osier, "*.osr"), Job("tcc build", TCC, c, "*.[ch]")]
        return measure(jobs, runs)


def show(rows: list[Row]) -> None:
    print(f"{'':20}{'lines':>11}{'seconds':>10}{'lines/s':>12}{'peak MB':>10}")
    for row in rows:
        speed = row.lines / row.seconds
        print(f"{row.name:20}{row.lines:11,}{row.seconds:10.3f}{speed:12,.0f}{row.megabytes:10.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    small = measure_generated(args.lines, args.seed, args.runs)
    large = measure_generated(10 * args.lines, args.seed, args.runs)
    rows = small + large + measure([Job("osier check stage1", CHECK, STAGE1, "*.osr")], args.runs)
    if args.json:
        print(json.dumps([asdict(row) for row in rows]))
        return
    show(rows)
    print(f"osier check takes {small[0].seconds / small[1].seconds:.2f} times as long as tcc")
    print(f"ten times the lines take {large[0].seconds / small[0].seconds:.1f} times as long")


if __name__ == "__main__":
    main()
