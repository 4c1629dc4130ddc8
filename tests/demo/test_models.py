"""Every model in ../shared/assets, which is not part of the repository, loads and loses no pixel."""

import os
import sys
import unittest

from harness import ROOT, DemoTest

ASSETS = ROOT.parent / "shared" / "assets"

# Instances and triangles, counted from the files without the demo.
KNOWN_COUNTS = {
    "BoxInterleaved.gltf": (1, 12),
    "Cameras.gltf": (1, 2),
    "Fox.gltf": (1, 576),
    "Lantern.gltf": (1, 5_394),
    "MeshPrimitiveModes.gltf": (7, 16),
    "MetalRoughSpheresNoTextures.gltf": (123, 1_040_409),
    "NegativeScaleTest.gltf": (11, 7_724),
    "SimpleInstancing.gltf": (125, 1_500),
    "SimpleSparseAccessor.gltf": (1, 12),
    "TriangleWithoutIndices.gltf": (1, 1),
    "TwoSidedPlane.gltf": (1, 2),
    "zdm2.glb": (1, 58_772),
    "koala.obj": (1, 99_994),
    "mountain.obj": (1, 50_562),
}


class Models(DemoTest):
    @classmethod
    def setUpClass(cls):
        if ASSETS.is_dir():
            return
        if os.environ.get("CI") == "true":
            raise AssertionError(f"{ASSETS} is absent, and CI may not skip the models")
        print(f"Skipping the models: {ASSETS} is absent.", file=sys.stderr)
        raise unittest.SkipTest(f"{ASSETS} is absent")

    def test_every_model(self):
        models = sorted(path for path in ASSETS.rglob("*") if path.suffix.lower() in (".gltf", ".glb", ".obj"))
        self.assertLessEqual(set(KNOWN_COUNTS), {model.name for model in models})
        for model in models:
            with self.subTest(str(model.relative_to(ASSETS))):
                report = self.report(model, "--size", "333x197", "--frames", 4)
                self.assertGreater(report["drawn"], 0)
                self.assertEqual(report["culled_by_frustum"], 0, "the path ends with the whole scene in view")
                if model.name in KNOWN_COUNTS:
                    self.assertEqual((report["instances"], report["triangles"]), KNOWN_COUNTS[model.name])

    def test_the_path_through_many_instances_culls_some(self):
        report = self.report(ASSETS / "gltf-SimpleInstancing" / "SimpleInstancing.gltf", "--frames", 12)
        self.assertGreater(min(report["drawn_by_frame"]), 0)
        self.assertLess(min(report["drawn_by_frame"]), report["instances"] / 2)

    def test_the_files_own_cameras(self):
        for camera in (0, 1):
            report = self.report(ASSETS / "gltf-Cameras" / "Cameras.gltf", "--camera", camera, "--size", "333x197")
            self.assertEqual(report["drawn_nodes"], [0])


if __name__ == "__main__":
    unittest.main()
