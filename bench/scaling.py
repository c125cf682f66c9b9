"""Times Osier's debug builds against themselves: by threads, by size, and without the cache.

Each figure is the median wall time of runs that alternate between the builds, each with an empty
cache. Rebuilds of the large program follow.
"""

import argparse
import tempfile
from pathlib import Path

import compile_speed
import workload
from check_speed import STAGE1, Job, measure, show

BUILD = "osier build main.osr -o $CACHE/out"
HELLO = 'fn main() { println("Hello, world!"); }\n'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    large_plan = workload.plan(10 * args.lines, args.seed)
    with tempfile.TemporaryDirectory() as scratch:
        small, large, hello = (Path(scratch, name) for name in ("small", "large", "hello"))
        workload.LANGUAGES["osier"].write(small, workload.plan(args.lines, args.seed))
        workload.LANGUAGES["osier"].write(large, large_plan)
        hello.mkdir()
        (hello / "main.osr").write_text(HELLO)
        builds = [
            ("all threads", BUILD, small),
            ("without the cache", f"OSIER_CACHE_LIMIT=0 {BUILD}", small),
            ("-j 1", f"{BUILD} -j 1", small),
            ("-j 2", f"{BUILD} -j 2", small),
            ("ten times the lines", BUILD, large),
            ("stage1", BUILD, STAGE1),
            ("hello, built and run", "osier run main.osr >/dev/null", hello),
        ]
        rows = measure([Job(*build, "*.osr") for build in builds], args.runs)
    show(rows)
    plain, uncached, one, two, tenfold = (row.seconds for row in rows[:5])
    print(f"two threads are {one / two:.2f} times as fast as one")
    print(f"ten times the lines take {tenfold / plain:.1f} times as long")
    print(f"writing the cache adds {plain / uncached - 1:.0%}")
    print("rebuilds of ten times the lines:")
    compile_speed.show(compile_speed.compare(["osier"], large_plan, args.runs))


if __name__ == "__main__":
    main()
