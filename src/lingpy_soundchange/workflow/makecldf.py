"""Our tables as part of a dataset that cldfbench builds."""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..errors import SoundChangeError
from ..io import cldf_writer
from ..io.source import open_source
from .align import align as align_dataset
from .correspondences import correspondences as infer_correspondences
from .flow import infer_flow
from .inputs import PathArgument
from .reconstruct import reconstruct as reconstruct_dataset

Step = bool | Mapping[str, Any]


def add_to_writer(
    writer: Any,
    *,
    reconstruct: Step = True,
    flow: Step = False,
    align: Step = False,
    correspondences: Step = False,
    tree: PathArgument = None,
    seed: int = 1,
) -> list[str]:
    """Add results to `args.writer` at the end of `cmd_makecldf`. Returns the steps' summaries.

    A step is True, False, or the keyword options of its function. CLTS and Glottolog are those
    that the build uses.
    """
    if not writer.objects.get("FormTable"):
        raise SoundChangeError("The writer has no forms yet. Call add_to_writer after adding them.")
    clts, glottolog = (
        getattr(getattr(writer.args, name, None), "dir", None) for name in ("clts", "glottolog")
    )
    on_tree = {"tree": tree, "glottolog": glottolog}
    steps: list[tuple[Any, Step, dict[str, Any]]] = [
        (align_dataset, align, {}),
        (reconstruct_dataset, reconstruct, on_tree),
        (infer_flow, flow, on_tree),
        (infer_correspondences, correspondences, {}),
    ]
    summaries = []
    with tempfile.TemporaryDirectory(prefix="soundchange-") as folder:
        metadata = cldf_writer.write_draft(writer, Path(folder) / "cldf")
        before = cldf_writer.table_contents(metadata)
        for run, step, shared in steps:
            if step is False:
                continue
            source = open_source(metadata, clts=clts, use_config=False)
            source.name = getattr(writer.dataset, "id", None) or "The dataset"
            result = run(source, **{"seed": seed, **shared, **({} if step is True else step)})
            result.write_in_place()
            summaries.append(result.summary())
        cldf_writer.take_changes(writer, metadata, before)
    if log := getattr(writer.args, "log", None):
        log.info("\n\n".join(summaries))
    return summaries
