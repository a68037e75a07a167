"""What each export costs beside the reconstruction, and how soon a large report opens."""

import shutil
import statistics
import tempfile
import time
from pathlib import Path

from .harness import soundchange, table

SUFFIXES = (".tex", ".docx", ".xlsx", ".nex", ".tsv")
OPENINGS = 3


def opening(page_file: Path) -> tuple[float, float]:
    """Median seconds until the first set is drawn: by the clock, and of the page's CPU."""
    from playwright.sync_api import sync_playwright

    times = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(OPENINGS):
            page = browser.new_page()
            tools = page.context.new_cdp_session(page)
            tools.send("Performance.enable")
            started = time.perf_counter()
            page.goto(page_file.as_uri())
            page.wait_for_selector(".alignment")
            wall, metrics = time.perf_counter() - started, tools.send("Performance.getMetrics")
            cpu = next(
                each["value"] for each in metrics["metrics"] if each["name"] == "ProcessTime"
            )
            times.append((wall, cpu))
            page.close()
    walls, cpus = zip(*times)
    return statistics.median(walls), statistics.median(cpus)


def run(data: Path) -> str:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for name in ("wichmannmixezoquean", "iecor"):  # the first run compiles
            made = soundchange("reconstruct", data / "lexibank" / name, "--output", scratch / name)
            soundchange("report", scratch / name, "--output", scratch / f"{name}.html")
        costs = {"`reconstruct`": made} | {
            f"`export` as `{each}`": soundchange(
                "export", scratch / name, "--output", scratch / f"out{each}"
            )
            for each in SUFFIXES
        }
        soundchange("reconstruct", data / "reconstruction" / "abvd", "--output", scratch / "abvd")
        report = soundchange("report", scratch / "abvd", "--output", page := scratch / "abvd.html")
        wall, cpu = opening(page)
        rows = [
            [job, f"{c.wall:.1f} s", f"{c.cpu:.1f} s", f"{c.memory:.0f} MB"]
            for job, c in costs.items()
        ]
        return f"""## Exports and the report

Whole processes on `iecor`.

{table(["", "Time", "CPU time", "Memory"], rows)}

The report on ABVD takes {report.cpu:.0f} s of CPU time to write and has {page.stat().st_size / 1e6:.0f} MB. Headless Chromium shows
its largest set after {wall:.1f} s, with {cpu:.1f} s of CPU time in the page (medians of {OPENINGS})."""
