"""Data files as people save them: delimited text, and NumPy's .npy and .npz."""

import csv
import io
import os
import re
import unicodedata
import zipfile
from collections import Counter
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from theorycheck.dynamics.arithmetic import Array, rational
from theorycheck.dynamics.data import Data
from theorycheck.errors import InputError
from theorycheck.text import decoded

LABEL_NAMES = ("y", "label", "class", "target")
_NUMERIC = re.compile(r"[+-]?(\d[\d.,' ]*|[.,]\d+)(e[+-]?\d+|/\d+)?|[+-]?(nan|inf|infinity)", re.IGNORECASE)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
# A spreadsheet's #DIV/0! or #N/A is a value that went wrong, not a comment.
_CELL_ERROR = re.compile(r"#[A-Z/0_]+[!?]|#N/?[AVD]|#{3,10}")
_INDEX = re.compile(r"((row|sample|record)[ _.-]?)?(id|idx|index)|row([ _.-]?(no|number))?|#", re.IGNORECASE)
_MISSING = ("", "na", "n/a", "nan", "null", "?")

# A line number and the cells on that line.
Row = tuple[int, list[str]]


def read_data(
    path: str | os.PathLike[str],
    *,
    label: str | None = None,
    folded: bool = False,
    header: bool = False,
    keep_index: bool = False,
) -> Data:
    """Read one point from each row, exactly.

    The label is the column that `label` names or numbers from 1, else one called y, label, class or target, else the
    last. With `folded` there is none. `header` says that the first row is a header even though it holds numbers.
    A column such as `Id` that counts the rows is left out, unless `keep_index`. So is one of words,
    if the label is known by its name. The data's `dropped` names them.
    """
    file = Path(path)
    try:
        if folded and label is not None:
            raise InputError("folded data have no label column; drop --label or --folded")
        if file.suffix.lower() in (".npy", ".npz"):
            return _read_arrays(file, label, folded)
        return _read_text(decoded(file.read_bytes(), "replace"), label, folded, header, keep_index)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    except OSError as error:
        raise InputError(f"{file}: {error.strerror or error}") from None
    except csv.Error as error:
        raise InputError(f"{file}: {error}") from None


def _read_text(text: str, label: str | None, folded: bool, header: bool, keep_index: bool) -> Data:
    """A byte of another encoding does no harm in a header, and is an error in a number."""
    if "\0" in text:
        raise InputError("this is not text; save it as CSV")
    rows = _split(text)
    names, rows = _table(rows, header)
    width = len(rows[0][1])
    at = None if folded else _label_column(names, width, label)
    columns = [j for j in range(width) if j != at]
    if not columns:
        raise InputError("there is one column, which would be the label; use --folded if it holds y·x")
    wordy = [j for j in columns if len(rows) > 1 and not any(_has_number(cells[j]) for _, cells in rows)]
    chosen = names and at is not None and (label or names[at].lower() in LABEL_NAMES)
    if wordy and (not chosen or wordy == columns):  # one of them may be the label
        advice = "remove it, or name it with --label if it is the label"
        raise InputError(f"column {wordy[0] + 1} holds no numbers; {advice}")
    idle = dict.fromkeys(wordy, "holds no numbers")
    counting = [j for j in columns if names and not keep_index and _counts_rows(names[j], rows, j)]
    if len(counting) + len(wordy) < len(columns):
        idle |= dict.fromkeys(counting, "counts the rows; --keep-index keeps it")
    columns = [j for j in columns if j not in idle]
    comma = _decimal_comma(rows, columns)
    points = [[_number(cells[j], comma, f"line {line}, column {j + 1}") for j in columns] for line, cells in rows]
    data = Data(points, None if at is None else _labels(rows, at))
    data.dropped = {names[j]: why for j, why in sorted(idle.items())} if names else {}
    return data


def _labels(rows: list[Row], at: int) -> list[int]:
    for line, cells in rows:
        if cells[at].lower() in _MISSING:
            raise InputError(f"line {line}: the label is missing")
    return _signs([_label(cells[at]) for _, cells in rows], [f"line {line}" for line, _ in rows])


def _counts_rows(name: str, rows: list[Row], j: int) -> bool:
    """It has a name like Id, and another whole number in each row. Rows may have been left out or shuffled."""
    if not _INDEX.fullmatch(name.strip()) or not all(re.fullmatch(r"\d{1,18}([.,]0+)?", cells[j]) for _, cells in rows):
        return False
    numbers = [int(re.split("[.,]", cells[j])[0]) for _, cells in rows]
    counted = numbers == sorted(numbers) or max(numbers) - min(numbers) < 10 * len(numbers)
    return counted and len({*numbers}) == len(numbers)


def _is_numeric(cell: str) -> bool:
    return _NUMERIC.fullmatch(cell) is not None


def _has_number(cell: str) -> bool:
    return _is_numeric(cell) or re.search(r"\d", cell) is not None


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("#") and not (_CELL_ERROR.fullmatch(cells[0]) and any(map(_is_numeric, cells)))


def _rows(text: str, delimiter: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    rows = [(line, cells) for line, cells in rows if any(cells)]
    # A comment is dropped unless it is the header, as numpy.savetxt writes it.
    first = next((k for k, (_, cells) in enumerate(rows) if not _is_comment(cells)), 0)
    kept = [row for row in rows if not _is_comment(row[1])]
    if first and any(map(_is_numeric, rows[first][1])):
        line, (lead, *others) = rows[first - 1]
        names = [name for name in [lead.lstrip("# "), *others] if name]
        if len(names) == len(rows[first][1]) and not any(map(_is_numeric, names)):
            kept.insert(0, (line, names))
    return kept


def _split(text: str) -> list[Row]:
    """Split at the first delimiter that divides most rows of numbers. Commas come late: they may be decimal."""
    text = text.replace("\N{MINUS SIGN}", "-").replace("\N{NO-BREAK SPACE}", " ")
    sample = "\n".join(text.splitlines()[:200])
    for delimiter in "\t;|, ":
        rows = [cells for _, cells in _rows(sample, delimiter)]
        numeric = [cells for cells in rows if any(map(_is_numeric, cells))]
        spaced = delimiter == "," and any(re.search(r"\d +[-+]?\d", cell) for cells in rows[-1:] for cell in cells)
        if 2 * sum(len(cells) > 1 for cells in numeric) >= max(len(numeric), 1) and not spaced:
            return _rows(text, delimiter)
    return _rows(text, ",")


def _table(rows: list[Row], header: bool) -> tuple[list[str] | None, list[Row]]:
    """The header, if any, and the rows of data, without titles and without empty or index columns."""
    first = next((k for k, (_, cells) in enumerate(rows) if any(map(_is_numeric, cells))), None)
    if first is None:
        raise InputError("there is no row of numbers")
    counting = [str(j) for j in range(len(rows[0][1]))]
    if first == 0 and (header or rows[0][1] == ["", *counting[:-1]]):
        first = 1
    elif first == 0 and len(counting) > 2 and rows[0][1] == counting:
        raise InputError(f"line {rows[0][0]}: 0, 1, 2, ... may be a header or a point; use --header, or add a header")
    above, rows = rows[:first], rows[first:]
    if not rows:
        raise InputError("there is no row below the header")
    filled = Counter(j for _, cells in rows for j, cell in enumerate(cells) if cell)
    used, span = sorted(filled), _span(rows[0][1])
    for line, cells in rows:
        if _span(cells) != span:
            raise InputError(f"line {line}: {_span(cells)} values, but line {rows[0][0]} has {span}")
    headers = [(line, cells) for line, cells in above if sum(map(bool, cells)) > 1 or len(used) == 1]
    names = None
    if headers:
        # Among a title, names and units, the names are the row that is full or has a label's name.
        line, names = max(reversed(headers), key=lambda row: (_span(row[1]) == span, _names_label(row[1])))
        if _span(names) != span:
            raise InputError(
                f"line {line}: the header has {_span(names)} names, but line {rows[0][0]} has {span} values"
            )
        # A first column with no name is the index that pandas and R write.
        if len(used) > 1 and names[used[0]] in ("", "Unnamed: 0"):
            used = used[1:]
        names = [names[j] for j in used]
    return names, [(line, [cells[j] for j in used]) for line, cells in rows]


def _names_label(cells: list[str]) -> bool:
    return any(cell.lower() in LABEL_NAMES for cell in cells)


def _span(cells: list[str]) -> int:
    return max(j for j, cell in enumerate(cells) if cell) + 1


def _label_column(names: list[str] | None, width: int, label: str | None) -> int:
    found = [
        j for j, name in enumerate(names or []) if name.lower() in ([label.strip().lower()] if label else LABEL_NAMES)
    ]
    if len(found) > 1:
        raise InputError(f"columns {found[0] + 1} and {found[1] + 1} could both be the label; choose one with --label")
    if found or label is None:
        return found[0] if found else width - 1
    if label.isdecimal() and 1 <= int(label) <= width:
        return int(label) - 1
    known = (
        f"the columns are {', '.join(names)}" if names else f"there is no header, so give a number from 1 to {width}"
    )
    raise InputError(f"no column is called {label!r}; {known}")


def _decimal_comma(rows: list[Row], columns: list[int]) -> bool:
    """Whether commas in numbers are decimal marks. They must not be readable as marks of thousands."""
    cells = [(line, row[j]) for line, row in rows for j in columns if _is_numeric(row[j])]
    commas = [(line, cell) for line, cell in cells if "," in cell]
    if not commas:
        return False
    line, cell = commas[0]
    if any("." in other for _, other in cells):
        raise InputError(f"line {line}: {cell!r} has a comma, and the file has points too; remove marks of thousands")
    if all(_GROUPED.fullmatch(other) for _, other in commas):
        raise InputError(f"line {line}: the comma in {cell!r} could mark decimals or thousands; use a decimal point")
    return True


def _number(cell: str, comma: bool, place: str) -> Fraction:
    if not cell:
        raise InputError(f"{place}: the value is missing")
    return rational(cell.replace(",", ".") if comma and _is_numeric(cell) else cell, place)


def _label(cell: str) -> Fraction | str:
    return rational(cell.replace(",", "."), "label") if _is_numeric(cell) else _word(cell)


def _word(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split())


def _signs(labels: list[Any], places: list[str] | None = None) -> list[int]:
    """±1 for two classes: the greater number, or the later word, is +1."""
    classes = list(dict.fromkeys(labels))
    if len(classes) > 2:
        k = labels.index(classes[2])
        raise InputError(
            f"{places[k] if places else f'row {k + 1}'}: a third label, {classes[2]}, after {classes[0]} and "
            f"{classes[1]}; keep two classes, name the label's column with --label, or use --folded"
        )
    if len(classes) == 1 and classes[0] not in (1, 0, -1):
        raise InputError(f"every label is {classes[0]}; use 1 and -1, or --folded if there is no label")
    if len({isinstance(c, str) for c in classes}) > 1:
        raise InputError(f"the labels {classes[0]} and {classes[1]} are a number and a word")
    positive = 1 if len(classes) == 1 else "+" if set(classes) == {"+", "-"} else max(classes)
    return [1 if value == positive else -1 for value in labels]


def _read_arrays(file: Path, label: str | None, folded: bool) -> Data:
    try:
        loaded = np.load(file, allow_pickle=False)
        arrays = {"": loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
    except (ValueError, EOFError, zipfile.BadZipFile):
        raise InputError("this is not a NumPy file of plain arrays") from None
    tables = [a for a in arrays.values() if a.ndim == 2 and a.dtype.kind in "biuf" and a.size]
    if len(tables) != 1:
        raise InputError(f"expected one two-dimensional array of numbers, found {len(tables)}")
    points, labels = tables[0], None
    vectors = {name.lower(): a for name, a in arrays.items() if a.ndim == 1 and len(a) == len(points)}
    if folded:
        return Data(points)
    if len(arrays) == 1:
        at = _label_column(None, points.shape[1], label)
        points, labels = np.delete(points, at, axis=1), points[:, at]
    else:
        labels = _label_vector(vectors, label)
    if labels.dtype.kind == "f" and not np.isfinite(labels).all():
        raise InputError(f"row {np.isfinite(labels).argmin() + 1}: the label is missing")
    return Data(points, _signs(labels.tolist()))


def _label_vector(vectors: dict[str, Array], label: str | None) -> Array:
    named = [name for name in vectors if name in ([label.lower()] if label else LABEL_NAMES)]
    candidates = named if named or label else list(vectors)
    if len(candidates) != 1:
        raise InputError(f"cannot tell which array holds one label for each point, among {list(vectors)}; use --label")
    return vectors[candidates[0]]
