"""The generated C# is current, and follows the header when that grows."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "scripts" / "lib"))

from header import parse

BINDINGS = ROOT / "bindings" / "csharp"
HEADER = (ROOT / "include" / "cullis.h").read_text("utf-8")


def generator(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([sys.executable, BINDINGS / "generator", *arguments], capture_output=True, text=True)


class Generator(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def header_with(self, text: str, before: str) -> Path:
        self.assertIn(before, HEADER)
        (self.folder / "cullis.h").write_text(HEADER.replace(before, f"{text}\n{before}"), "utf-8")
        return self.folder / "cullis.h"

    def test_the_committed_files_are_current(self) -> None:
        result = generator("--check")
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_the_safe_layer_calls_every_function(self) -> None:
        sources = [path for path in (BINDINGS / "Cullis").rglob("*.cs") if path.parent.name != "Generated"]
        called = set(re.findall(r"\b(cullis_\w+)\(", "".join(path.read_text("utf-8") for path in sources)))
        self.assertEqual(set(parse(ROOT / "include" / "cullis.h").functions), called)

    def test_an_appended_number_makes_them_stale_and_needs_no_editing(self) -> None:
        header = self.header_with("    // Unlike `min_pixels`.\n    float new_number;", "} cullis_cull;")
        self.assertIn("is stale: run scripts/csharp-bindings", generator("--check", "--header", header).stderr)
        self.assertEqual(generator("--header", header, "--out", self.folder).returncode, 0)
        self.assertIn("public float new_number;", (self.folder / "Native.cs").read_text("utf-8"))
        for line in ("Unlike <c>MinPixels</c>.", "public float NewNumber;", "new_number = NewNumber,"):
            self.assertIn(line, (self.folder / "Descriptions.cs").read_text("utf-8"))

    def test_what_it_cannot_cover_is_named(self) -> None:
        for text, before, words in [
            ("    const float *more;", "} cullis_cull;", "cullis_cull.more points to data"),
            ("    long wide;", "} cullis_frame;", "the type long"),
            ("    uint32_t bits : 3;", "} cullis_frame;", "bits : 3"),
            ("#define CULLIS_HALF 0.5", "#define CULLIS_MAX_VIEWS", "CULLIS_HALF"),
            ("enum { CULLIS_RED };", "#define CULLIS_MAX_VIEWS", "CULLIS_RED"),
            ("struct cullis_bare { float x; };", "#define CULLIS_MAX_VIEWS", "cullis_bare"),
            ("    void (*notify)(void *);", "} cullis_frame;", "each parameter of notify needs a name"),
            ("    cullis_unknown value;", "} cullis_frame;", "cullis_unknown"),
        ]:
            result = generator("--header", self.header_with(text, before), "--out", self.folder)
            self.assertEqual(result.returncode, 1)
            self.assertIn(words, result.stderr)
