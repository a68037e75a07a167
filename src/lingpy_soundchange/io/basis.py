"""What each table of ours was computed from, and whether it is still as we wrote it.

Both stand in the table's description in the metadata, so they travel with the dataset.
"""

import hashlib
import zlib
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

from .cldf import CldfFiles, made_by
from .judgements import PARTIAL_IN_FORMS, SLICES, WHOLE_IN_FORMS
from .languages import PROTO_FLAGS
from .tables import OUR_PREFIX
from .text import RawTable

BASIS, DIGEST = "soundchange:basis", "soundchange:digest"
WORDS, SETS, TREE = "words", "sets", "tree"
CHANGES = {WORDS: "the words", SETS: "the cognate judgements", TREE: "the tree"}


def digest(content: bytes) -> str:
    """The same whatever git does to the ends of lines."""
    return hashlib.blake2b(content.replace(b"\r", b""), digest_size=10).hexdigest()


def fingerprint(columns: Iterable[Sequence[str] | None]) -> str:
    """The same in any order of the rows."""
    filled = [cells for cells in columns if cells and any(cells)]
    lines = "\0".join(map("\t".join, zip(*filled))).encode().split(b"\0")
    return f"{sum(map(zlib.crc32, lines)):x}"


def our_rows_digest(table: RawTable) -> str:
    """For a table that we share with the authors."""
    rows = zip(table.required("id"), table.rows)
    ours = ("\t".join(filter(None, row)) for key, row in rows if key.startswith(OUR_PREFIX))
    return digest("\n".join(sorted(ours)).encode())


class State:
    """Fingerprints of the cells as they are written, so no later way of reading changes them."""

    def __init__(self, table: Callable[[str], RawTable | None], reading: str) -> None:
        self.table, self.reading = table, reading

    def _of(self, name: str, *keys: str | tuple[str, ...]) -> str:
        table = self.table(name)
        named = ((key,) if isinstance(key, str) else key for key in keys)
        return fingerprint([table.column(*names) for names in named] if table else ())

    @cached_property
    def words(self) -> str:
        forms, loans = self.table("FormTable"), self.table("BorrowingTable")
        segmented = forms is not None and all(forms.optional("segments"))
        terms = "id", "languageReference", "parameterReference", "segments", "Loan"
        facts = "glottocode", "Family", PROTO_FLAGS
        rows = zip(loans.optional("id"), loans.optional("targetFormReference")) if loans else ()
        parts = (
            self._of("FormTable", *terms, *(() if segmented else ("form",))),
            self._of("LanguageTable", "id", *facts)
            if self._of("LanguageTable", *facts) != "0"
            else "",
            fingerprint([[form for key, form in rows if not key.startswith(OUR_PREFIX)]]),
            self.reading,
        )
        return digest(" ".join(parts).encode())

    @cached_property
    def sets(self) -> str:
        if self.table("CognateTable"):
            terms = "formReference", "cognatesetReference", SLICES, "Morpheme_Index"
            return self._of("CognateTable", *terms)
        return self._of("FormTable", "id", WHOLE_IN_FORMS, PARTIAL_IN_FORMS)

    @cached_property
    def tree(self) -> str:
        return self._of("nodes.csv", "ID", "Parent_ID", "Language_ID")

    def record(self, parts: Iterable[str]) -> str:
        return " ".join(f"{part}:{getattr(self, part)}" for part in parts)

    def changed_since(self, record: str) -> list[str]:
        """Those of WORDS, SETS and TREE that differ from the record."""
        entries = (entry.partition(":")[::2] for entry in record.split())
        return [part for part, then in entries if part in CHANGES and getattr(self, part) != then]


def basis_of(table: Any) -> str:
    return str(table.common_props.get(BASIS, ""))


def parts_of(table: Any) -> list[str]:
    """What a table of ours rests on. Format 1 has no record, but its columns show it."""
    if BASIS in table.common_props or not made_by(table):
        return [entry.partition(":")[0] for entry in basis_of(table).split()]
    if "dc:conformsTo" in table.common_props or table.url.string == "nodes.csv":
        return []
    on_tree = table.url.string != "correspondences.csv"
    return [WORDS, SETS, TREE] if on_tree else [WORDS]


def is_edited(files: CldfFiles, table: Any) -> bool | None:
    """None where there is no record to tell by."""
    recorded = table.common_props.get(DIGEST)
    if recorded is None:
        return None
    if not files.path_of(table).is_file():
        return False
    if str(recorded).startswith("rows:"):
        rows = files.table(table.url.string)
        return rows is not None and recorded != f"rows:{our_rows_digest(rows)}"
    return bool(recorded != digest(files.path_of(table).read_bytes()))
