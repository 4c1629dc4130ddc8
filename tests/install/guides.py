"""Fails unless each block of code in the guides is, but for indentation, an excerpt of a file that the tests build."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
GUIDES = ["c", "cpp", "rust", "install", "integration", "streaming", "windows"]
SOURCES = {
    "c": ["samples/minimal/main.c", "samples/vulkan/main.c"],
    "glsl": ["samples/vulkan/town.vert"],
    "hlsl": ["samples/d3d12/town.hlsl"],
    "cpp": ["samples/minimal/main.cpp", "samples/d3d12/main.cpp", "samples/demo/cull/*", "tests/cpp/**/*.cpp"],
    "rust": ["samples/minimal/main.rs"],
    "cmake": ["tests/install/*/CMakeLists.txt", "samples/*/CMakeLists.txt"],
    "toml": ["tests/install/rust/Cargo.toml"],
    "sh": ["tests/install/run"],
}


def flattened(code: str) -> str:
    return "".join(f"\n{line.strip()}" for line in code.strip().splitlines()) + "\n"


def faults(guide: Path) -> list[str]:
    blocks = re.findall(r"^```(\w*)\n(.*?)^```$", guide.read_text(), re.DOTALL | re.MULTILINE)
    found = [] if blocks else [f"{guide} has no code"]
    for language, code in blocks:
        patterns = SOURCES.get(language, [])
        sources = [flattened(path.read_text()) for pattern in patterns for path in ROOT.glob(pattern)]
        if not any(flattened(code) in source for source in sources):
            found.append(f"{guide} has code that is in none of {patterns}:\n{code}")
    return found


if __name__ == "__main__":
    sys.exit("\n".join(fault for name in GUIDES for fault in faults(ROOT / "docs" / f"{name}.md")) or 0)
