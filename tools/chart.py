"""Draws the table of build times in docs/speed.md as docs/speed.svg.

With --check it only tells whether the picture still shows the table.
"""

import sys
from html import escape
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
PANELS = {"Clean": "A clean debug build", "Base edited": "A rebuild after an edit"}
WIDTH, LABELS, BARS, ROW = 720, 230, 410, 24


def table() -> list[dict[str, str]]:
    """The rows of the page's first table, by the titles of their columns."""
    blocks = (DOCS / "speed.md").read_text().split("\n\n")
    lines = next(block for block in blocks if block.startswith("|")).splitlines()
    rows = [[cell.strip(" *") for cell in line.split("|")[1:-1]] for line in lines]
    return [dict(zip(rows[0], row, strict=True)) for row in rows[2:]]


def draw() -> str:
    rows = table()
    times = {
        column: [(row[""], float(row[column].replace(",", ""))) for row in rows if row[column]]
        for column in PANELS
    }
    longest = max(time for panel in times.values() for _, time in panel)
    parts, y = [], 0
    for column, title in PANELS.items():
        y += ROW + 6
        parts.append(f'<text x="12" y="{y}" font-weight="bold">{title}, in milliseconds</text>')
        for name, time in sorted(times[column], key=lambda entry: entry[1]):
            y += ROW
            length = max(1, round(BARS * time / longest))
            colour = "#2e7d32" if name == "Osier" else "#9aa5ad"
            label = escape(name.split(" with ")[0])
            parts += [
                f'<text x="{LABELS - 8}" y="{y}" text-anchor="end">{label}</text>',
                f'<rect x="{LABELS}" y="{y - 13}" width="{length}" height="16" fill="{colour}"/>',
                f'<text x="{LABELS + length + 6}" y="{y}">{time:,g}</text>',
            ]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y + 16}"'
            + ' font-family="sans-serif" font-size="14" fill="#222">',
            '<rect width="100%" height="100%" fill="white"/>',
            *parts,
            "</svg>\n",
        ]
    )


if __name__ == "__main__":
    picture = DOCS / "speed.svg"
    if sys.argv[1:] != ["--check"]:
        picture.write_text(draw())
    elif picture.read_text() != draw():
        sys.exit("docs/speed.svg is out of date; run python3 tools/chart.py")
