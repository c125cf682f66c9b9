"""Prints stdlib/core/unicode_tables.osr from a folder of the Unicode Character Database.

Debian's package unicode-data puts one in /usr/share/unicode.
"""

import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

FOLDER = Path(sys.argv[1] if len(sys.argv) > 1 else "/usr/share/unicode")


def rows(name: str) -> Iterator[list[str]]:
    for line in (FOLDER / name).read_text(encoding="utf-8").splitlines():
        if content := line.partition("#")[0].strip():
            yield [field.strip() for field in content.split(";")]


def having(wanted: str) -> list[int]:
    codes: list[int] = []
    for span, name, *_ in rows("DerivedCoreProperties.txt"):
        if name == wanted:
            first, _, last = span.partition("..")
            codes += range(int(first, 16), int(last or first, 16) + 1)
    return codes


def runs(shifts: dict[int, int]) -> list[tuple[int, int, int]]:
    """First code, last code and step of each run of codes with one shift."""
    found: list[tuple[int, int, int]] = []
    for code in sorted(shifts):
        if found:
            first, last, step = found[-1]
            steps = [1, 2] if first == last else [step]
            if shifts[last] == shifts[code] and code - last in steps:
                found[-1] = (first, code, code - last)
                continue
        found.append((code, code, 1))
    return found


def set_table(codes: list[int]) -> str:
    return "".join(f"{a:05x}{b:05x}{step}" for a, b, step in runs(dict.fromkeys(codes, 0)))


def map_table(column: int) -> str:
    pairs = [(int(r[0], 16), int(r[column], 16)) for r in rows("UnicodeData.txt") if r[column]]
    shifts = {code: target - code for code, target in pairs}
    return "".join(f"{a:05x}{b:05x}{step}{a + shifts[a]:05x}" for a, b, step in runs(shifts))


def long_table(column: int) -> str:
    special = [row for row in rows("SpecialCasing.txt") if not row[4] and " " in row[column]]
    entries = [[row[0], *row[column].split(), "0"][:4] for row in special]
    return "".join(sorted("".join(f"{int(code, 16):05x}" for code in entry) for entry in entries))


def main() -> None:
    title = (FOLDER / "SpecialCasing.txt").read_text(encoding="utf-8").partition("\n")[0]
    version = title.removeprefix("# SpecialCasing-").removesuffix(".txt")
    print(f"//! Data of the Unicode Character Database {version}, copyright Unicode, Inc.")
    print("//! `unicode.osr` describes the rows, and `tools/unicode_tables.py` makes them.")
    tables = {
        "ALPHABETIC": set_table(having("Alphabetic")),
        "LOWERCASE": set_table(having("Lowercase")),
        "UPPERCASE": set_table(having("Uppercase")),
        "CASE_IGNORABLE": set_table(having("Case_Ignorable")),
        "NUMERIC": set_table([int(r[0], 16) for r in rows("UnicodeData.txt") if r[2][0] == "N"]),
        "TO_LOWER": map_table(13),
        "TO_UPPER": map_table(12),
        "TO_SEVERAL_LOWER": long_table(1),
        "TO_SEVERAL_UPPER": long_table(3),
    }
    for name, digits in tables.items():
        lines = "\\\n    ".join(textwrap.wrap(digits, 88))
        print(f'\nconst {name}: &str = "\\\n    {lines}";')


if __name__ == "__main__":
    main()
