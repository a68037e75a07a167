"""The languages that --only names."""

import difflib
from collections.abc import Iterable, Sequence

from ..data import Language
from ..data.tree import Clade
from ..errors import SoundChangeError
from ..notes import Notes
from . import glottolog
from .text import RawTable
from .trees import loose, put_languages

_GROUPINGS = ("Family", "SubGroup", "Sub_Group", "Subfamily", "Branch", "Clade", "Group", "Genus")


def select(
    languages: Sequence[Language],
    names: Iterable[str],
    table: RawTable | None,
    trees: Iterable[list[Clade]],
) -> list[Language]:
    """A name is looked up among the languages, then in the trees, the dataset's own groupings and
    Glottolog. All that have it add their languages."""
    own: dict[str, set[int]] = {}
    groups: dict[str, set[int]] = {}
    index = {language.id: at for at, language in enumerate(languages)}
    for at, language in enumerate(languages):
        for text in filter(None, (language.id, language.name)):
            own.setdefault(loose(text), set()).add(at)
    for column in _GROUPINGS:
        for key, cell in zip(table.required("id"), table.optional(column)) if table else ():
            groups.setdefault(loose(cell), set()).add(index[key])
    for roots in trees:
        put_languages(roots, languages, range(len(languages)), Notes())
        for node in (node for root in roots for node in root.walk() if node.children):
            below = {each.language for each in node.walk()} - {-1}
            for text in (node.label, node.name):
                groups.setdefault(_group(text), set()).update(below)
    if any(language.glottocode for language in languages):
        known = glottolog.shipped({language.glottocode for language in languages})
        for at, language in enumerate(languages):
            for code in known.lineages.get(language.glottocode, [language.glottocode]):
                for text in (code, known.names.get(code, "")):
                    groups.setdefault(_group(text), set()).add(at)
    groups.pop("", None)

    kept: set[int] = set()
    for name in names:
        found = own.get(loose(name), set())
        if all(languages[at].is_proto for at in found):  # it may share the name of its family
            found = found | groups.get(_group(name), set())
        if not found:
            near = difflib.get_close_matches(loose(name), [*groups, *own]) or [*groups, *own][:5]
            raise SoundChangeError(
                f"--only {name}: the dataset has no such language, family or clade. Try one such "
                f"as {', '.join(near)}."
            )
        kept |= found
    return [languages[at] for at in sorted(kept)]


def _group(name: str) -> str:
    return loose(name).removeprefix("proto-")
