"""Measure the given topics and rewrite their sections of docs/benchmarks.md."""

import argparse
import importlib
import re
from pathlib import Path

PAGE = Path(__file__).parent.parent / "docs" / "benchmarks.md"
TOPICS = """reconstruction laws ancestors prediction austronesian change cognates partial alignment
trees flow loans interfaces symbols sheets files exports""".split()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder that docs/benchmarks.md describes")
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=f"default: {' '.join(TOPICS)}")
    args = parser.parse_args()
    for topic in args.topics or TOPICS:
        if topic not in TOPICS:
            parser.error(f"no topic {topic}")
        section = importlib.import_module(f"benchmarks.{topic}").run(args.data.resolve()).strip()
        print(section)
        before, _, after = re.split(f"<!-- /?{topic} -->", PAGE.read_text(encoding="utf-8"))
        page = f"{before}<!-- {topic} -->\n{section}\n<!-- /{topic} -->{after}"
        PAGE.write_text(page, encoding="utf-8")


main()
