"""What workbooks and documents share: both are zipped XML."""

import io
import zipfile
from collections.abc import Mapping


def packaged(parts: Mapping[str, str | bytes]) -> bytes:
    """Without dates, so that the same result gives the same file."""
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 3)
    return saved.getvalue()
