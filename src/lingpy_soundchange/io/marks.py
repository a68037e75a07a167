"""Cells that say yes or no. One that is not understood is never read as a no."""

from collections import Counter

from ..errors import SoundChangeError
from ..notes import Notes
from ..sounds.transcription import is_word

# With the words that spreadsheets in other languages write for their two truth values.
_YES = frozenset(
    "true yes y t 1 1.0 x + ✓ ✔ wahr vrai verdadero verdadeiro vero waar истина ja oui si sí sim "
    "да".split()
)
_NO = frozenset(
    "false no n f 0 0.0 - – — ✗ falsch faux falso onwaar ложь nein nee non não нет none null na "
    "n/a #n/a nan inherited native attested".split()
) | {""}


def says_no(cell: str) -> bool:
    """More than an empty cell, or a dash for one."""
    return cell.casefold() in _NO and (cell == "0" or is_word(cell))


def flags(cells: list[str], column: str) -> list[bool]:
    """A column that holds nothing but yes and no."""
    meaning = {cell: cell.casefold() in _YES for cell in set(cells)}
    if unclear := sorted(cell for cell in meaning if cell.casefold() not in _YES | _NO):
        raise SoundChangeError(
            f"The column {column} has {unclear[0]!r}, which is neither a yes nor a no. Write true "
            "or false."
        )
    return list(map(meaning.__getitem__, cells))


def marked(cells: list[str], column: str, role: str, notes: Notes) -> list[bool]:
    """A column in which a remark, such as the donor of a loan, counts as a yes."""
    if not any(cells):
        return [False] * len(cells)
    distinct = set(cells)
    remarks = sorted(cell for cell in distinct if cell.casefold() not in _YES | _NO)
    counts = Counter(cells if remarks else ())
    total = sum(map(counts.__getitem__, remarks))
    denials = [cell for cell in remarks if cell.casefold().startswith(("no ", "not ", "0.", "0,"))]
    if denials or total > len(cells) / 2:
        choice = f", or pass it over with --column {role}=" if role == "loan" else ""
        raise SoundChangeError(
            f"Cannot tell whether {(denials or [max(remarks, key=counts.__getitem__)])[0]!r} in "
            f"the column {column} means yes or no. Write true or false there{choice}."
        )
    if remarks:
        notes.count(f"Remarks in the column {column}, read as yes", remarks[0], total)
    meaning = {cell: cell.casefold() not in _NO for cell in distinct}
    return list(map(meaning.__getitem__, cells))
