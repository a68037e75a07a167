"""The report as one HTML document that loads nothing."""

import base64
import gzip
import hashlib
import json
from pathlib import Path

import jinja2

from .. import __version__
from ..io.stored import stored_runs
from .colours import LEGEND
from .content import Content, compact_json

_PAGE = Path(__file__).with_name("page")
_SCRIPTS = (
    "dom address parts data print decisions search alignment derivation set list sounds tree "
    "contacts "
    "main"
).split()
_PLAIN_UP_TO = 4_000_000  # characters of data; more are compressed
_ABOUT = (("dc:bibliographicCitation", "Cite the data as"), ("dc:license", "Licence of the data"))


def html_document(content: Content) -> str:
    source = content.found.source
    properties = source.files.dataset.properties
    parts = {name: compact_json(part) for name, part in content.parts()}
    packed = sum(map(len, parts.values())) > _PLAIN_UP_TO
    for name, text in parts.items():
        parts[name] = _packed(text) if packed else text.replace("<", "\\u003c")
    script = "\n".join(['"use strict";', *(_read(f"{name}.js") for name in _SCRIPTS)])
    template = jinja2.Template(_read("report.html"), autoescape=True, trim_blocks=True)
    return template.render(
        title=content.findings.title,
        about=[(label, str(properties[key])) for key, label in _ABOUT if properties.get(key)],
        counts=content.counts(),
        runs=[
            (command, version, ", ".join(_listed(options)))
            for command, version, options in stored_runs(source)
        ],
        notes=list(map(str, source.notes)),
        legend=LEGEND,
        version=__version__,
        style=_read("report.css"),
        parts=parts,
        packed=packed,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _packed(text: str) -> str:
    return base64.b64encode(gzip.compress(text.encode(), 5, mtime=0)).decode()


def _read(name: str) -> str:
    return (_PAGE / name).read_text("utf-8")


def _listed(options: dict[str, object]) -> list[str]:
    return [
        f"{key}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for key, value in options.items()
        if value
    ]
