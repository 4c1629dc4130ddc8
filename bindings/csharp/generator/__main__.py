"""Generates Cullis/Generated from cullis.h, or checks that it is current."""

import argparse
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[3] / "scripts" / "lib"))

from csharp import Writer
from header import Unsupported, parse
from names import Names


def main() -> None:
    bindings = Path(__file__).resolve().parent.parent
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is stale")
    parser.add_argument("--header", type=Path, default=bindings.parent.parent / "include" / "cullis.h")
    parser.add_argument("--out", type=Path, default=bindings / "Cullis" / "Generated")
    options = parser.parse_args()
    try:
        files = Writer(Names(parse(options.header))).files()
    except Unsupported as error:
        sys.exit(f"{options.header}: {error}")
    for name, text in files.items():
        path = options.out / name
        if path.exists() and path.read_text("utf-8") == text:
            continue
        if options.check:
            sys.exit(f"{path} is stale: run scripts/csharp-bindings")
        path.write_text(text, "utf-8", newline="\n")


main()
