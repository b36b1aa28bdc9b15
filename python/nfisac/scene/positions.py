"""Antenna positions from a CSV file."""

import csv
import re
from pathlib import Path

LARGEST_FILE = 16 << 20
# A spreadsheet's errors, such as #N/A, start with # too, and must not hide their row.
IGNORED_LINE = re.compile(r"[\s,;]*$|\s*#(?!N/A|[A-Z/0]+[!?])")


def read_positions(path: Path) -> list[list[float]]:
    """Rows of x, y, z. A header may name the columns in any order, among others."""
    rows = _read_rows(path)
    columns, width = [0, 1, 2], 3
    if rows and {"x", "y", "z"} <= set(header := [cell.lower() for cell in rows[0][1]]):
        if any(header.count(axis) > 1 for axis in "xyz"):
            raise ValueError(f"{path}: the header names a coordinate twice")
        columns, width = [header.index(axis) for axis in "xyz"], len(rows.pop(0)[1])
    positions = []
    for line, cells in rows:
        if len(cells) != width:
            raise ValueError(f"{path}:{line}: expected {width} values, and found {len(cells)}")
        try:
            positions.append([float(cells[column].replace("−", "-")) for column in columns])
        except ValueError as error:
            hint = "write numbers as -0.25, and a header as x,y,z"
            raise ValueError(f"{path}:{line}: {error}; {hint}") from None
    if not positions:
        raise ValueError(f"{path} has no positions")
    return positions


def _read_rows(path: Path) -> list[tuple[int, list[str]]]:
    """The cells of each line that is not blank or a comment, with its number."""
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise ValueError(f"{path} is larger than {LARGEST_FILE >> 20} MiB")
        numbered = enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1)
        lines = {n: line.strip(" ") for n, line in numbered if not IGNORED_LINE.match(line)}
        first = next(iter(lines.values()), "")
        separator = next((mark for mark in "\t;," if mark in first), " ")
        rows = csv.reader(lines.values(), delimiter=separator, skipinitialspace=True)
        return [(n, [cell.strip() for cell in row]) for n, row in zip(lines, rows, strict=False)]
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from None
    except (UnicodeError, csv.Error):
        raise ValueError(f"{path} is not a CSV file in UTF-8") from None
