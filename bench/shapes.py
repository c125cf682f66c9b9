"""Times clean debug builds of programs of odd shapes, each in one size and in twice that.

A ratio near 2 is linear, and one near 4 quadratic. Each figure is the median wall time.
"""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

from check_speed import Job, measure


def each(count: int, piece: Callable[[int], str]) -> str:
    return "".join(piece(index) + "\n" for index in range(count))


def program(body: str, items: str = "") -> dict[str, str]:
    """A `main` that prints `total` after the statements of `body`."""
    return {"main.osr": f'{items}fn main() {{\nvar total = 1;\n{body}println(f"{{total}}");\n}}\n'}


def long_function(count: int) -> dict[str, str]:
    steps = each(count, lambda i: f"let a{i + 1} = (a{i} * 3 + a{i // 2}) & 1023;")
    return program(f"let a0 = total;\n{steps}total = a{count};")


def branches(count: int) -> dict[str, str]:
    otherwise = "for j in 0..3 { total += j; }"
    return program(
        each(count, lambda i: f"if total > {i} {{ total -= 1; }} else {{ {otherwise} }}")
    )


def early_exits(count: int) -> dict[str, str]:
    leave = "if total < 0 { return; }"
    return program(each(count, lambda i: f'let s{i} = f"{{total}}"; {leave} total += s{i}.len();'))


def one_line(count: int) -> dict[str, str]:
    step = "total = (total + items[0] + items.first().unwrap()) & 255; "
    return program("let items = Vec.from([1]); " + step * count)


def number_match(count: int) -> dict[str, str]:
    arms = each(count, lambda i: f"{i * 7 + i // 100 * 1000} => total + {i},")
    return program(f"total = match total {{\n{arms}_ => 0 }};")


def text_match(count: int) -> dict[str, str]:
    arms = each(count, lambda i: f'"w{i}" => {i},')
    return program(f'total = match f"w{{total}}".as_str() {{\n{arms}_ => 0 }};')


def large_union(count: int) -> dict[str, str]:
    variants = each(count, lambda i: f"V{i}({'i64' if i % 2 else 'String'}),")
    arms = each(count, lambda i: f"V{i}(_) => {i},")
    body = f'let u = U.V1(1); println(f"{{u}} {{u.clone() == u}}"); total = match u {{\n{arms}}};'
    return program(body, f"@derive(Clone, Eq, Show)\nunion U {{\n{variants}}}\n")


def large_record(count: int) -> dict[str, str]:
    fields = each(count, lambda i: f"f{i}: String,")
    body = "let r = R.default(); let copy = r.clone(); drop(r.f7); total += copy.f1.len();"
    return program(body, f"@derive(Default, Clone)\nrecord R {{\n{fields}}}\n")


def many_parameters(count: int) -> dict[str, str]:
    function = f"fn pick({each(count, lambda i: f'_a{i}: i64,')}) -> i64 {{ _a1 + _a77 }}\n"
    return program(f"total = pick({each(count, lambda i: f'{i},')});", function)


def many_impls(count: int) -> dict[str, str]:
    def declare(index: int) -> str:
        method = f"fn from(part: R{index}) -> Whole {{ Whole(part.0) }}"
        return f"record R{index}(i64);\nimpl From<R{index}> for Whole {{ {method} }}"

    body = each(count, lambda i: f"total += Whole.from(R{i}(1)).0;")
    return program(body, f"record Whole(i64);\n{each(count, declare)}")


def large_trait(count: int) -> dict[str, str]:
    methods = each(count, lambda i: f"fn m{i}(&self) -> i64 {{ {i} }}")
    calls = each(count, lambda i: f"total += object.m{i}();")
    declarations = f"trait Large {{\n{methods}}}\nrecord Unit;\nimpl Large for Unit {{}}\n"
    return program(f"let object: &dyn Large = &Unit;\n{calls}", declarations)


def tiny_modules(count: int) -> dict[str, str]:
    modules = {f"m{i}.osr": f"pub fn add(n: i64) -> i64 {{ n + {i} }}\n" for i in range(count)}
    calls = each(count, lambda i: f"total = m{i}.add(total);")
    return modules | program(calls, each(count, lambda i: f"import m{i};"))


def long_chain(count: int) -> dict[str, str]:
    links = each(count, lambda i: f".map(|n| n + {i})" if i % 2 else f".filter(|n| n != {i})")
    return program(f"total = (0..100){links}.sum();")


def borrowing_chain(count: int) -> dict[str, str]:
    links = each(count, lambda i: ".map(|n| n.max(&k))" if i % 2 else ".filter(|n| **n != k)")
    return program(f"let k = 2; total = [1, 2, 3].iter(){links}.count();")


def many_chains(count: int) -> dict[str, str]:
    rest = ".filter(|n| n > 1).enumerate().skip(1).map(|(at, n)| at * n).take(9).sum()"
    functions = each(count, lambda i: f"fn f{i}() -> i64 {{ (0..9).map(|n| n + {i}){rest} }}")
    return program(each(count, lambda i: f"total += f{i}();"), functions)


def table(count: int) -> str:
    return f"const TABLE: [i64; {count}] = [\n{each(count, lambda i: f'{i * 7919 % 10**9},')}];\n"


def large_table(count: int) -> dict[str, str]:
    return program("total = TABLE[total];", table(count))


def table_uses(count: int) -> dict[str, str]:
    return program(each(count, lambda i: f"total += TABLE[{i}];"), table(4 * count))


def nested_loops(count: int) -> dict[str, str]:
    nest = each(100, lambda i: f"for i{i} in 0..limit {{ total += i{i};") + "}" * 100 + "\n"
    return program("let limit = total;\n" + nest * count)


# Each shape with its larger size.
SHAPES = {
    long_function: 50_000,
    branches: 50_000,
    early_exits: 25_000,
    one_line: 25_000,
    number_match: 10_000,
    text_match: 10_000,
    large_union: 10_000,
    large_record: 4_000,
    many_parameters: 4_000,
    many_impls: 4_000,
    large_trait: 4_000,
    tiny_modules: 5_000,
    long_chain: 200,
    borrowing_chain: 200,
    many_chains: 1_000,
    large_table: 131_072,
    table_uses: 8_192,
    nested_loops: 200,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", default="", help="the shapes whose names contain this")
    args = parser.parse_args()
    print(f"{'seconds':18}{'size':>9}{'half':>9}{'full':>9}{'ratio':>7}{'peak MB':>9}")
    for shape, size in SHAPES.items():
        name = shape.__name__.replace("_", " ")
        if args.only not in name:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            jobs = []
            for count in (size // 2, size):
                folder = Path(scratch, str(count))
                folder.mkdir()
                for file, text in shape(count).items():
                    (folder / file).write_text(text)
                jobs.append(Job(name, "osier build main.osr -o $CACHE/out", folder, "*.osr"))
            half, full = measure(jobs, args.runs)
        times = f"{half.seconds:9.3f}{full.seconds:9.3f}{full.seconds / half.seconds:7.1f}"
        print(f"{name:18}{size:9,}{times}{full.megabytes:9.0f}", flush=True)


if __name__ == "__main__":
    main()
