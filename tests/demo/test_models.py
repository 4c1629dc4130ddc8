"""Every model in ../shared/assets, which is not part of the repository, loads and loses no pixel."""

import os
import sys
import unittest

from support.harness import ROOT, DemoTest

ASSETS = ROOT.parent / "shared" / "assets"
KOALA = ASSETS / "mesh-koala" / "koala.obj"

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


def every_model():
    return sorted(path for path in ASSETS.rglob("*") if path.suffix.lower() in (".gltf", ".glb", ".obj"))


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
        models = every_model()
        self.assertLessEqual(set(KNOWN_COUNTS), {model.name for model in models})
        for model in models:
            with self.subTest(str(model.relative_to(ASSETS))):
                report = self.report(model, "--size", "333x197")
                self.assertGreater(report["drawn"], 0)
                self.assertEqual(report["culled_by_frustum"], 0, "the path ends with the whole scene in view")
                if model.name in KNOWN_COUNTS:
                    self.assertEqual((report["instances"], report["triangles"]), KNOWN_COUNTS[model.name])

    def test_the_counted_models_as_meshlets(self):
        for model in (model for model in every_model() if model.name in KNOWN_COUNTS):
            with self.subTest(str(model.relative_to(ASSETS))):
                report = self.report(model, "--size", "333x197", "--meshlets")
                self.assertGreater(report["meshlets_drawn"], 0)
                self.assertEqual((report["instances"], report["triangles"]), KNOWN_COUNTS[model.name])

    def test_dense_and_mirrored_models_along_the_whole_path(self):
        names = ("zdm2.glb", "koala.obj", "mountain.obj", "NegativeScaleTest.gltf")
        for model in (next(ASSETS.rglob(name)) for name in names):
            # Building the LOD graph is most of a run, so each model has it built once.
            for arguments in (["--meshlets"], ["--lod-error", 1, "--cone-bias", int(model.suffix == ".obj")]):
                with self.subTest(model.name, arguments=arguments):
                    report = self.report(model, "--size", "480x270", "--frames", 10, *arguments)
                    self.assertEqual(report["triangles"], KNOWN_COUNTS[model.name][1])
                    self.assertGreater(report["triangles_drawn"], 0)
                    if report["instances"] > 1:
                        self.assertLess(min(report["drawn_by_frame"]), report["instances"])
                    else:
                        self.assertLess(report["meshlets_drawn"], report.get("meshlets_in_cut", report["meshlets"]))

    def test_the_level_with_shadows_and_msaa(self):
        # At this size and frame count, two samples lie on triangles that have an area only once they are snapped.
        level = [next(ASSETS.rglob("zdm2.glb")), "--size", "640x360", "--frames", 8, "--shadows", "--msaa", 4]
        for arguments in ([], ["--meshlets"], ["--lod-error", 1, "--size", "333x197", "--frames", 4]):
            with self.subTest(arguments):
                report = self.report(*level, *arguments)
                self.assertEqual(report["casters_drawn"], 1)
                self.assertGreater(report["pixels_shadowed"], 1000)
                self.assertEqual(report["triangles_drawn"] < report["triangles"], bool(arguments))

    def test_the_koala_costs_what_it_shows(self):
        full, fine, usual = (
            self.report(KOALA, "--size", "333x197", *arguments)
            for arguments in (["--meshlets"], ["--lod-error", 0.25], ["--lod-error", 1])
        )
        self.assertLess(full["triangles_drawn"], 0.75 * full["triangles"])
        self.assertLess(usual["triangles_drawn"], full["triangles_drawn"] / 3)
        self.assertLess(usual["triangles_drawn"], fine["triangles_drawn"])
        self.assertLess(fine["triangles_drawn"], full["triangles_drawn"])
        self.assertLess(usual["lod_outline_pixels"], usual["pixels_covered"] / 50)

    def test_a_quarter_of_the_pages_is_enough_for_the_dense_models(self):
        for model in (KOALA, ASSETS / "mesh-mountain" / "mountain.obj"):
            with self.subTest(model.name):
                report = self.report(model, "--size", "333x197", "--frames", 16, "--stream", 0.25)
                self.assertTrue(0 < report["pages_resident"] <= report["pages"] / 4, report)
                self.assertGreater(report["pages_loaded"], report["pages"] / 4)
                self.assertLess(report["lod_outline_pixels"], report["pixels_covered"] / 50)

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
