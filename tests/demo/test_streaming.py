"""The demo with a pool that holds only some of the pages."""

import json
import unittest

from support.gltf import Gltf, wall_scene
from support.harness import DemoTest
from support.shapes import torus

DRAWN = ["meshlets_drawn", "triangles_drawn", "lod_outline_pixels", "lod_colour_change"]


def rings(*places, wall=False):
    file = Gltf()
    mesh = file.mesh(file.primitive(*torus(128, 64)))
    for at in places:
        file.place(mesh, at, 1)
    if wall:
        file.place(file.mesh(), (0, 0, -0.5), 2)
    file.camera()
    return file


class Streaming(DemoTest):
    def test_a_still_camera_with_room_reaches_the_cut_of_the_whole_scene(self):
        file, still = rings((0.3, 0.2, -2), (-2, 0, -5)), ["--size", "333x197", "--frames", 5]
        for error in ([], ["--lod-error", 0.1]):
            with self.subTest(error):
                whole = self.seen(file, *still, *(error or ["--lod-error", 1]))
                picture = (self.dir / "out" / "frame.png").read_bytes()
                streamed = self.seen(file, *still, *error, "--stream", 1, validated=bool(error))
                self.assertEqual([streamed[key] for key in DRAWN], [whole[key] for key in DRAWN])
                self.assertEqual((self.dir / "out" / "frame.png").read_bytes(), picture)
                self.assertEqual((streamed["pages_wanted"], streamed["pages_loaded"]), (0, streamed["pages_resident"]))
                self.assertTrue(0 < streamed["pages_resident"] <= streamed["pages"], streamed)
                self.assertNotIn("pages", whole)

    def test_a_small_pool_is_never_overfilled_and_follows_the_camera(self):
        name = self.write("rings.gltf", rings((0, 0, 0), (3, 0, -1)).text())
        report = self.report(name, "--stream", 0.3, "--lod-error", 0.05, "--frames", 10, "--shadows", validated=True)
        self.assertTrue(0 < report["pages_resident"] <= 0.3 * report["pages"], report)
        self.assertGreater(report["pages_wanted"], 0)
        self.assertTrue((self.dir / "out" / "pages.png").exists())

    def test_with_no_room_the_coarsest_detail_is_drawn(self):
        name = self.write("rings.gltf", rings((0, 0, -2)).text())
        result = self.run_demo(name, "--camera", 0, "--stream", 0, "--lod-error", 0, "--json")
        report = json.loads(result.stdout)
        self.assertEqual((result.returncode, report["pixels_wrong"], report["pages_loaded"]), (0, 0, 0))
        self.assertTrue(0 < report["triangles_drawn"] < report["triangles"] / 8 and report["pages_wanted"] > 0, report)

    def test_what_a_wall_hides_is_not_wanted(self):
        open_view, walled = (
            self.seen(rings((0, 0, -3), wall=wall), "--stream", 0, "--lod-error", 0.2) for wall in (False, True)
        )
        self.assertEqual((open_view["pages_wanted"] > 0, walled["pages_wanted"]), (True, 0))

    def test_meshes_too_small_for_pages_are_drawn_as_ever(self):
        report = self.seen(wall_scene(), "--stream", 0.5)
        self.assertEqual((report["pages"], report["meshlets_drawn"], report["culled_by_occlusion"]), (0, 2, 1))


if __name__ == "__main__":
    unittest.main()
