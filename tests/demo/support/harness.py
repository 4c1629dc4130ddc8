"""Runs the demo as a user would, in a scratch directory."""

import functools
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
SCRIPT = ROOT / "scripts" / "demo"
BINARY = ROOT / "target" / "demo" / "cullis-demo"
VALIDATION = {
    "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    "VK_LAYER_ENABLES": "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT",
    "VK_LOADER_DEBUG": "layer",
}


@functools.lru_cache(maxsize=None)
def build():
    """Builds through the script once, so that the other runs can skip it."""
    subprocess.run([SCRIPT, "--help"], check=True, stdout=subprocess.DEVNULL)


class DemoTest(unittest.TestCase):
    def setUp(self):
        build()
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.dir = Path(scratch.name)

    def write(self, name, contents):
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return name

    def run_demo(self, *arguments, program=BINARY, env=None):
        """A later option replaces an earlier one, so `arguments` can override the small defaults."""
        command = [program, "--size", "128x128", "--frames", "3", "--out", "out", *map(str, arguments)]
        return subprocess.run(
            command,
            cwd=self.dir,
            env={**os.environ, **(env or {})},
            capture_output=True,
            text=True,
            errors="replace",
            timeout=600,
            check=False,
        )

    def report(self, *arguments, validated=False, **options):
        """The JSON of a run that must succeed and lose no pixel, if asked under synchronization validation."""
        result = self.run_demo(*arguments, "--json", env=VALIDATION if validated else None, **options)
        if validated:
            self.assertRegex(result.stderr, "Insert instance layer .?VK_LAYER_KHRONOS_validation")
            self.assertNotRegex(result.stderr, "VUID-|SYNC-HAZARD|Validation Error")
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        self.assertNotIn("demo:", result.stderr)
        report = json.loads(result.stdout)
        self.assertEqual(report["pixels_wrong"], 0)
        self.assertEqual(report.get("pixels_in_holes", 0), 0)
        return report

    def seen(self, file, *arguments, **options):
        """The report of a `Gltf` through its first camera."""
        return self.report(self.write("scene.gltf", file.text()), "--camera", 0, *arguments, **options)

    def assert_refused(self, arguments, *causes, **options):
        result = self.run_demo(*arguments, "--json", **options)
        self.assertEqual(result.returncode, 2, result.stdout + result.stderr)
        self.assertEqual(result.stdout, "")
        for cause in causes:
            self.assertIn(cause, result.stderr)
