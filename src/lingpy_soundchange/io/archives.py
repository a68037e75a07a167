"""Zip archives: workbooks, documents and compressed tables."""

import io
import zipfile
from collections.abc import Mapping


def packaged(parts: Mapping[str, str | bytes], level: int | None = 3) -> bytes:
    """Without dates, so that the same result gives the same file."""
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, level)
    return saved.getvalue()
