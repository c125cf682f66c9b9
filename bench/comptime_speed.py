"""Times work at compile time beside other compilers and CPython, and derives beside plain impls.

Each figure for a piece of work is the median wall time with it, less the median with none of it.
Every program also asserts its result.
"""

import argparse
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from check_speed import Job, measure
from shapes import each


@dataclass
class Language:
    file: str
    command: str
    # What follows `work`, to compare its result for a size.
    ending: str


CLANG = next(filter(shutil.which, (f"clang-{it}" for it in range(22, 18, -1))), "clang")
LANGUAGES = {
    "Osier": Language(
        "main.osr", "osier check main.osr", "const IS: () = assert_eq(work({size}), {result});"
    ),
    "CPython": Language("main.py", "python3 main.py", "assert work({size}) == {result}"),
    "clang": Language(
        "main.cc",
        f"{CLANG} -std=c++20 -fsyntax-only -fexperimental-new-constant-interpreter"
        " -fconstexpr-steps=2000000000 main.cc",
        "static_assert(work({size}) == {result});",
    ),
    "rustc": Language(
        "main.rs",
        "rustc --crate-type lib --emit metadata -A warnings -A long_running_const_eval main.rs",
        "const _: () = assert!(work({size}) == {result});",
    ),
    "Zig": Language(
        "main.zig",
        "zig build-obj -fno-emit-bin --cache-dir $CACHE main.zig",
        "comptime {{ @setEvalBranchQuota(2000000000); if (work({size}) != {result}) unreachable; }}",
    ),
}

LOOP = {
    "Osier": """fn work(n: i64) -> i64 {
    var x = 0;
    for i in 0..n { x = (x * 31 + i) % 1000003; }
    x
}""",
    "CPython": """def work(n):
    x = 0
    for i in range(n):
        x = (x * 31 + i) % 1000003
    return x""",
    "clang": """constexpr long work(long n) {
    long x = 0;
    for (long i = 0; i < n; i++) x = (x * 31 + i) % 1000003;
    return x;
}""",
    "rustc": """const fn work(n: i64) -> i64 {
    let (mut x, mut i) = (0, 0);
    while i < n { x = (x * 31 + i) % 1000003; i += 1; }
    x
}""",
    "Zig": """fn work(n: u64) u64 {
    var x: u64 = 0;
    for (0..n) |i| x = (x * 31 + i) % 1000003;
    return x;
}""",
}
CALLS = {
    "Osier": "fn work(n: i64) -> i64 { if n < 2 { n } else { work(n - 1) + work(n - 2) } }",
    "CPython": "def work(n):\n    return n if n < 2 else work(n - 1) + work(n - 2)",
    "clang": "constexpr long work(long n) { return n < 2 ? n : work(n - 1) + work(n - 2); }",
    "rustc": "const fn work(n: i64) -> i64 { if n < 2 { n } else { work(n - 1) + work(n - 2) } }",
}
STRINGS = {
    "Osier": """fn work(n: i64) -> i64 {
    var text = String.new();
    for i in 0..n { text.push_str(f"item {i};"); }
    text.split(';').filter(|part| part.ends_with('7')).map(|part| part.len()).sum()
}""",
    "CPython": """def work(n):
    text = "".join([f"item {i};" for i in range(n)])
    return sum(len(part) for part in text.split(";") if part.endswith("7"))""",
}
MAPS = {
    "Osier": """fn work(n: i64) -> i64 {
    var counts: Map<i64, i64> = Map.new();
    for i in 0..n { *counts.entry(i * i % 50021).or_insert(0) += 1; }
    counts.len()
}""",
    "CPython": """def work(n):
    counts = {}
    for i in range(n):
        key = i * i % 50021
        counts[key] = counts.get(key, 0) + 1
    return len(counts)""",
}
SORTING = {
    "Osier": """fn work(n: i64) -> i64 {
    var items: Vec<i64> = (0..=n).map(|i| i * i % 1000003).collect();
    items.sort();
    items[n / 2]
}""",
    "CPython": """def work(n):
    return sorted([i * i % 1000003 for i in range(n + 1)])[n // 2]""",
}
WORK = {
    "loop": (1_000_000, LOOP),
    "calls": (27, CALLS),
    "strings": (100_000, STRINGS),
    "maps": (100_000, MAPS),
    "sorting": (100_000, SORTING),
}


def result_of(sources: dict[str, str], size: int) -> str:
    program = f"{sources['CPython']}\nprint(work({size}))"
    return subprocess.check_output(["python3", "-c", program], text=True).strip()


def time_work(name: str, peers: list[str], runs: int, scratch: Path) -> None:
    size, sources = WORK[name]
    jobs = []
    for language in (it for it in sources if it in peers):
        for count in (0, size):
            folder, tool = scratch / f"{name}-{language}-{count}", LANGUAGES[language]
            ending = tool.ending.format(size=count, result=result_of(sources, count))
            folder.mkdir()
            (folder / tool.file).write_text(f"{sources[language]}\n{ending}\n")
            jobs.append(Job(language, tool.command, folder, tool.file))
    rows = measure(jobs, runs)
    for empty, full in zip(rows[::2], rows[1::2], strict=True):
        work, own = full.seconds - empty.seconds, rows[1].seconds - rows[0].seconds
        times = f"{work * 1000:10.1f}{work / own:10.1f}{full.seconds * 1000:10.1f}"
        print(f"{name:9}{full.name:9}{times}", flush=True)


def records(count: int, is_derived: bool) -> str:
    """The written impls are what the derives make."""
    fields = ("id", "name", "tags", "ratio")
    members = ", ".join(f'("{it}", ToJson.to_json(&self.{it}))' for it in fields)
    reads = ", ".join(f'{it}: member(object, "{it}")?' for it in fields)

    def record(index: int) -> str:
        declaration = f"record R{index} {{ id: i64, name: String, tags: Vec<u8>, ratio: f64 }}"
        if is_derived:
            return f"@derive(ToJson, FromJson)\n{declaration}"
        return f"""{declaration}
impl ToJson for R{index} {{ fn to_json(&self) -> Value {{ Value.object([{members}]) }} }}
impl FromJson for R{index} {{
    fn from_json(value: &Value) -> Result<Self> {{
        let object = object_of(value)?;
        Ok(Self {{ {reads} }})
    }}
}}"""

    helpers = """fn object_of(value: &Value) -> Result<&Map<String, Value>> {
    value.as_object().ok_or_else(|| Error.new("no object"))
}
fn member<T: FromJson>(object: &Map<String, Value>, key: &str) -> Result<T> from static {
    T.from_json(object.get(key).ok_or_else(|| Error.new(key))?)
}"""
    uses = each(count, lambda i: f"fn use{i}(v: &Value) -> Result<Value> {{ {round_trip(i)} }}")
    calls = each(count, lambda i: f"value = use{i}(value)?;")
    return f"""import std.json.{{FromJson, ToJson, Value}};
{"" if is_derived else helpers}
{each(count, record)}{uses}
fn main() -> Result<()> {{\nvar value = Value.Null;\n{calls}Ok(())\n}}
"""


def round_trip(index: int) -> str:
    return f"Ok(R{index}.from_json(v)?.to_json())"


def time_derives(count: int, runs: int, scratch: Path) -> None:
    jobs = []
    for name in ("written", "derived"):
        (scratch / name).mkdir()
        (scratch / name / "main.osr").write_text(records(count, name == "derived"))
        jobs.append(Job(name, "osier build main.osr -o $CACHE/out", scratch / name, "*.osr"))
    written, derived = (row.seconds * 1000 for row in measure(jobs, runs))
    ratio = derived / written
    print(f"{count:,} records: {derived:.0f} ms derived, {written:.0f} written, {ratio:.2f} times")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--peers", nargs="*", default=list(LANGUAGES), choices=LANGUAGES)
    args = parser.parse_args()
    print(f"{'':18}{'work, ms':>10}{'to Osier':>10}{'all, ms':>10}")
    with tempfile.TemporaryDirectory() as scratch:
        for name in WORK:
            time_work(name, ["Osier", *args.peers], args.runs, Path(scratch))
        time_derives(1000, args.runs, Path(scratch))


if __name__ == "__main__":
    main()
