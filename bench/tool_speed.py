"""Times fmt, doc, test, references and rename on the generated program, in two sizes.

Each module gets a test. References and rename go by a function that every module calls, and by one
that few do, in a server that has checked the whole program. Each figure is the median wall time
in seconds, with the processor time in parentheses.
"""

import argparse
import os
import statistics
import tempfile
import time
from pathlib import Path

import workload
from language_client import Client, Cost
from timing import timed

COMMANDS = {
    "fmt --check": "osier fmt --check .",
    "doc": "rm -rf ../site && osier doc -o ../site >/dev/null",
    "test, clean": "osier clean && osier test >/dev/null",
    "test, again": "osier test >/dev/null",
}


def median(costs: list[Cost]) -> str:
    wall, processor = (statistics.median(column) for column in zip(*costs))
    return f"{wall:.3f} ({processor:.3f})"


def run(command: str, folder: Path, cache: Path) -> Cost:
    before = os.times()
    wall, after = timed(command, folder, cache)[0], os.times()
    return Cost(wall, sum(after[2:4]) - sum(before[2:4]))


def ask(client: Client, feature: str, text: str) -> Cost:
    client.settle()
    more = {"newName": "renamed", "context": {"includeDeclaration": True}}
    cost, result = client.ask(feature, client.text.index(text), **more)
    assert result
    return cost


def measure(lines: int, runs: int) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as scratch:
        folder, cache = Path(scratch, "program"), Path(scratch, "cache")
        workload.Osier().write(folder, workload.plan(lines, 1))
        for file in folder.glob("*/*.osr"):
            file.write_text(file.read_text() + '\ntest "runs" { assert(run(1) >= 0); }\n')
        timed("osier fmt .", folder, cache)
        count = sum(file.read_text().count("\n") for file in folder.rglob("*.osr"))
        time.sleep(2)  # the compiler distrusts the time stamps of files this fresh
        figures = {"lines": str(count)}
        for name, command in COMMANDS.items():
            figures[name] = median([run(command, folder, cache) for _ in range(runs)])
        client = Client(min(folder.glob("*/*.osr")))
        figures["first diagnostics"] = median([client.start])
        for feature in ["references", "rename"]:
            for name, text in [("few", "calc"), ("everywhere", "pick(")]:
                costs = [ask(client, feature, text) for _ in range(runs)]
                figures[f"{feature}, {name}"] = median(costs)
        client.settle()
        at = client.text.index("var acc")
        figures["keystroke"] = median([client.edit(at, at, " ") for _ in range(20)])
        figures["server, megabytes"] = f"{client.megabytes('VmHWM'):.0f}"
        client.close()
        return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--lines", type=int, nargs="+", default=[100_000, 1_000_000])
    args = parser.parse_args()
    columns = [measure(lines, args.runs) for lines in args.lines]
    for name in columns[0]:
        print(f"{name:24}" + "".join(f"{column[name]:>20}" for column in columns))


if __name__ == "__main__":
    main()
