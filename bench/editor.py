"""Times the language server on stage1/, while code is typed one character at a time.

Each keystroke waits for its diagnostics, and inside a name or after a dot it asks for completion.
Nothing is saved. Wall times are taken at the client.
"""

import argparse
import statistics
import time
from dataclasses import dataclass, field

from check_speed import STAGE1
from language_client import Client, Cost

STATEMENT = """
        let longest = db.items_of(file).map(|it| db.name(it).len()).max();
        if longest.is_some_and(|length| length > 3) { println(f"{longest}"); }"""
FUNCTION = """

fn longest_name(db: &Db, file: FileId) -> Option<i64> {
    db.items_of(file).map(|it| db.name(it).len()).max()
}"""
# name: (file, the text after which to type, what to type)
PLACES = {
    "a statement": ("index/survey.osr", "let (db, file) = (self.db, self.file);", STATEMENT),
    "a new function": ("model/items.osr", "pub record Item(pub u32);", FUNCTION),
    "a much used record": ("base/source.osr", "pub end: u32,", "\n    pub depth: Option<u32>,"),
}


@dataclass
class Times:
    diagnostics: list[Cost] = field(default_factory=list)
    completion: list[Cost] = field(default_factory=list)


def type_out(client: Client, name: str, pause: float, times: Times) -> None:
    _, anchor, typed = PLACES[name]
    start = client.text.index(anchor) + len(anchor)
    for at, character in enumerate(typed, start):
        times.diagnostics.append(client.edit(at, at, character))
        if character.isalpha() or character == ".":
            times.completion.append(client.ask("completion", at + 1)[0])
        time.sleep(pause)
    times.diagnostics.append(client.edit(start, start + len(typed), ""))


def row(name: str, costs: list[Cost]) -> str:
    text = f"{name:36}{len(costs):7}"
    for seconds in [it.wall for it in costs], [it.processor for it in costs]:
        high = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
        text += f"{1000 * statistics.median(seconds):13.1f}{1000 * high:7.1f}"
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5, help="how often the server is started")
    parser.add_argument("--pause", type=float, default=0.1, help="seconds between keystrokes")
    parser.add_argument("--edits", type=int, default=10_000, help="for the test of memory")
    args = parser.parse_args()
    print(f"{'milliseconds':36}{'count':>7}{'wall: median':>13}{'95%':>7}{'CPU: median':>13}{'95%':>7}")
    starts = []
    for _ in range(max(args.runs, 2)):
        client = Client(STAGE1 / "compile.osr")
        starts.append(client.start)
        client.close()
    print(row("start to first diagnostics", starts))
    for name, (file, _, _) in PLACES.items():
        client, times = Client(STAGE1 / file), Times()
        client.settle()
        type_out(client, name, args.pause, times)
        client.close()
        print(row(f"diagnostics in {name}", times.diagnostics))
        print(row(f"completion in {name}", times.completion), flush=True)

    client, shown = Client(STAGE1 / PLACES["a new function"][0]), 0
    client.settle()
    print(f"\n{'edits':>7}{'megabytes':>11}")
    while client.version < args.edits:
        type_out(client, "a new function", 0, Times())
        if client.version >= min(shown, args.edits):
            client.settle()
            print(f"{client.version:7}{client.megabytes():11.1f}", flush=True)
            shown += args.edits // 5
    print(f"{'peak':>7}{client.megabytes('VmHWM'):11.1f}")
    client.close()


if __name__ == "__main__":
    main()
