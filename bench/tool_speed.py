"""Times fmt, doc, test, references and rename on the generated program, in two sizes.

Each module gets a test. References and rename go by a function that every module calls, and by one
that few do, in a server that has checked the whole program. Each figure is the median wall time.
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

import workload
from language_client import Client
from timing import timed

COMMANDS = {
    "fmt --check": "osier fmt --check .",
    "doc": "rm -rf ../site && osier doc -o ../site >/dev/null",
    "test, clean": "osier clean && osier test >/dev/null",
    "test, again": "osier test >/dev/null",
}


def ask(client: Client, feature: str, text: str, runs: int) -> float:
    offset, times = client.text.index(text), []
    for _ in range(runs):
        client.settle()
        more = {"newName": "renamed", "context": {"includeDeclaration": True}}
        seconds, result = client.ask(feature, offset, **more)
        assert result
        times.append(seconds)
    return statistics.median(times)


def measure(lines: int, runs: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        folder, cache = Path(scratch, "program"), Path(scratch, "cache")
        workload.Osier().write(folder, workload.plan(lines, 1))
        for file in folder.glob("*/*.osr"):
            file.write_text(file.read_text() + '\ntest "runs" { assert(run(1) >= 0); }\n')
        timed("osier fmt .", folder, cache)
        count = sum(file.read_text().count("\n") for file in folder.rglob("*.osr"))
        time.sleep(2)  # the compiler distrusts the time stamps of files this fresh
        figures = {"lines": float(count)}
        for name, command in COMMANDS.items():
            times = [timed(command, folder, cache)[0] for _ in range(runs)]
            figures[name] = statistics.median(times)
        client = Client(min(folder.glob("*/*.osr")))
        figures["first diagnostics"] = client.start_seconds
        for feature in ["references", "rename"]:
            figures[f"{feature}, few"] = ask(client, feature, "calc", runs)
            figures[f"{feature}, everywhere"] = ask(client, feature, "pick(", runs)
        client.settle()
        at = client.text.index("var acc")
        figures["keystroke"] = statistics.median(client.edit(at, at, " ") for _ in range(20))
        figures["server, megabytes"] = client.megabytes("VmHWM")
        client.close()
        return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--lines", type=int, nargs="+", default=[100_000, 1_000_000])
    args = parser.parse_args()
    columns = [measure(lines, args.runs) for lines in args.lines]
    for name in columns[0]:
        digits = 0 if name in ("lines", "server, megabytes") else 3
        print(f"{name:24}" + "".join(f"{column[name]:12.{digits}f}" for column in columns))


if __name__ == "__main__":
    main()
