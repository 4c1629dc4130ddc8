"""The demo on its city, and on small files whose right answers are known."""

import json
import math
import os
import pty
import struct
import subprocess
import unittest

from support.gltf import BEHIND, RIGHT_ANGLE_LENS, SQUARE, Gltf, wall_scene
from support.harness import BINARY, SCRIPT, DemoTest
from support.shapes import grid, panels, sheet, torus

HALF_TURN = (0, 1, 0, 0)
FATES = ["culled_by_frustum", "culled_by_cone", "culled_by_size", "culled_by_occlusion", "drawn_early", "drawn_late"]


def png_size(path):
    header = path.read_bytes()[:24]
    assert header.startswith(b"\x89PNG"), path
    return struct.unpack(">II", header[16:])


def sunward(point, distance):
    return [start + distance * step for start, step in zip(point, (-0.38, 0.76, 0.53))]


def sunlit_scene(origin=(0, 0, 0)):
    """Node 0 is a wall that fills the view. 1 and 2 are behind the camera, and only 1's shadow falls in the view.
    Camera 1 is orthographic, and sees a part of the wall with no shadow."""
    file = Gltf()
    square = file.mesh()
    for offset, scale in [((0, 0, -10), 20), (sunward((0, 0, -10), 30), 2), (sunward((40, 0, -10), 30), 2)]:
        file.place(square, [a + b for a, b in zip(origin, offset)], scale)
    file.camera(translation=origin)
    box = {"xmag": 4, "ymag": 4, "znear": 0, "zfar": 100}
    file.camera({"type": "orthographic", "orthographic": box}, translation=(-12, 0, 0))
    return file


def shape_scene(shape, *places, two_sided=False):
    """Each place is a position and a scale."""
    file = Gltf()
    mesh = file.mesh(file.primitive(*shape, material=file.add("materials", {"doubleSided": two_sided})))
    for at, scale in places:
        file.place(mesh, at, scale)
    file.camera()
    return file


class Host(DemoTest):
    def test_volk_loads_vulkan_and_the_hosts_allocator_serves_the_library(self):
        linked = subprocess.check_output(["readelf", "--dynamic", BINARY], text=True)
        self.assertIn("libcullis.so.", linked)
        self.assertNotIn("vulkan", linked)
        file = wall_scene()
        small = self.seen(file)["library_bytes"]
        for _ in range(5000):
            file.place(0, BEHIND, 1)
        # A transform alone is 48 bytes.
        self.assertGreaterEqual(self.seen(file)["library_bytes"], small + 4000 * 48)


class City(DemoTest):
    def test_under_a_tenth_is_drawn_and_no_pixel_is_lost(self):
        report = self.report("--size", "320x180", program=SCRIPT, validated=True)
        self.assertGreaterEqual(report["instances"], 100_000)
        self.assertGreater(report["drawn"], 500)
        self.assertEqual(report["gpu_instances"], 0)
        self.assertGreater(report["uploaded_bytes"], 0, "without traffic the CPU moves a few cars")
        self.assertLess(max(report["drawn_by_frame"][1:]), report["instances"] / 10)
        self.assertLess(report["triangles_drawn"], report["triangles"] / 10)
        self.assertEqual([fate for fate in FATES if report[fate] == 0], ["culled_by_cone"])
        self.assertEqual(sum(report[fate] for fate in FATES), report["instances"])
        self.assertEqual(png_size(self.dir / "out" / "frame.png"), (320, 180))
        self.assertGreater(min(png_size(self.dir / "out" / "above.png")), 500)

    def test_shadows_and_msaa_lose_no_pixel_with_or_without_meshlets(self):
        arguments = ["--size", "160x90", "--frames", 2, "--shadows", "--msaa", 4]
        whole = self.report(*arguments, validated=True)
        split = self.report(*arguments, "--meshlets", validated=True)
        for report in (whole, split):
            self.assertTrue(report["drawn"] < report["casters_drawn"] < report["instances"] / 2, report)
            self.assertTrue(160 * 90 / 10 < report["pixels_shadowed"] < 160 * 90 / 2, report)
        self.assertEqual((split["instances"], split["triangles"]), (whole["instances"], whole["triangles"]))
        self.assertLessEqual(split["triangles_drawn"], whole["triangles_drawn"])
        self.check_meshlets(split)

    def test_lod_loses_no_pixel(self):
        self.check_meshlets(self.report("--size", "160x90", "--frames", 2, "--lod-error", 1))

    def check_meshlets(self, report):
        self.assertGreater(report["overflows"], 0, "the first buffers are too small")
        self.assertGreater(report["drawn_by_frame"][0], 5 * report["drawn"], "the first frame has no earlier depth")
        for fate in set(FATES) - {"culled_by_cone"}:
            self.assertGreater(report[f"meshlets_{fate}"], 0, fate)
        self.assertEqual(sum(report[fate] for fate in FATES), report["instances"])


class Traffic(DemoTest):
    def drive(self, *arguments, **options):
        report = self.report("--traffic", "--size", "160x90", "--frames", 2, *arguments, **options)
        cars = report["gpu_instances"]
        self.assertGreater(report["absent"], cars / 20)
        self.assertGreaterEqual(cars - report["absent"], 10_000)
        self.assertEqual(report["uploaded_bytes"], 0)
        self.assertTrue(0 < report["cars_drawn_mirrored"] < report["cars_drawn"] < cars / 10, report)
        self.assertTrue(50 < report["pixels_of_cars"] < 160 * 90 / 4, report)
        self.assertEqual(sum(report[fate] for fate in [*FATES, "absent"]), report["instances"])
        return report

    def test_cars_move_appear_vanish_and_wrap_around(self):
        report = self.drive("--frames", 3, validated=True)
        cars = report["gpu_instances"]
        self.assertGreater(report["cars_moved"], cars)
        self.assertGreater(report["cars_appeared"], cars / 20)
        self.assertGreater(report["cars_vanished"], cars / 20)
        # A car drives one or two of its lane's 24 blocks.
        self.assertTrue(cars / 48 < report["cars_teleported"] < cars / 12, report)

    def test_shadows_lose_no_pixel(self):
        self.assertGreater(self.drive("--shadows")["pixels_shadowed"], 160 * 90 / 10)

    def test_meshlets_lose_no_pixel(self):
        report = self.drive("--meshlets")
        self.assertGreaterEqual(report["meshlets_absent"], report["absent"])
        self.assertEqual(sum(report[f"meshlets_{fate}"] for fate in [*FATES, "absent"]), report["meshlets"])


class Culling(DemoTest):
    def test_each_stage_rejects_its_own(self):
        report = self.seen(wall_scene())
        expected = {"instances": 5, "triangles": 10, "drawn": 2, "triangles_drawn": 4, "drawn_nodes": [0, 1]}
        expected.update(culled_by_frustum=1, culled_by_size=1, culled_by_occlusion=1)
        self.assertEqual({key: report[key] for key in expected}, expected)

    def test_far_from_the_origin(self):
        for distance in (35_400, 1e7 + 0.4, 1e10 + 500):
            with self.subTest(distance):
                self.assertEqual(self.seen(wall_scene((distance,) * 3))["drawn_nodes"], [0, 1])

    def test_only_faces_that_are_drawn_occlude(self):
        cases = [
            ("one-sided from behind", False, {"rotation": HALF_TURN}, 5, [0, 1]),
            ("two-sided from behind", True, {"rotation": HALF_TURN}, 5, [0]),
            ("mirrored, from the front", False, {}, (-5, 5, 5), [0]),
            ("mirrored to face away", False, {}, (5, 5, -5), [0, 1]),
        ]
        for name, two_sided, fields, scale, drawn in cases:
            with self.subTest(name):
                file = Gltf()
                wall = file.mesh(file.primitive(material=file.add("materials", {"doubleSided": two_sided})))
                file.place(wall, (0, 0, -10), scale, **fields)
                file.place(file.mesh(), (0, 0, -20))
                file.place(file.mesh(), BEHIND)
                file.camera()
                self.assertEqual(self.seen(file)["drawn_nodes"], drawn)

    def test_each_primitive_of_each_copy_is_an_instance(self):
        file = Gltf()
        left = file.primitive([(x - 2, y, z) for x, y, z in SQUARE])
        copies = {
            "TRANSLATION": file.accessor([(0, 3, 0), (0, -3, 0), (0, 0, 50)]),
            "ROTATION": file.accessor([(0, 0, 0, 32767)] * 3, "h", normalized=True),
            "SCALE": file.accessor([(1, 1, 1), (-1, 1, 1), (1, 1, 1)]),
        }
        instancing = {"EXT_mesh_gpu_instancing": {"attributes": copies}}
        file.place(file.mesh(file.primitive(), left), (0, 0, -10), extensions=instancing)
        file.root["extensionsRequired"] = ["EXT_mesh_gpu_instancing"]
        file.camera()
        report = self.seen(file)
        self.assertEqual([report[key] for key in ("instances", "drawn", "drawn_nodes")], [6, 4, [0]])

    def test_children_follow_their_parents(self):
        file = Gltf()
        square = file.mesh()
        turned_into_view = file.place(square, BEHIND, in_scene=False)
        turned_out_of_view = file.place(square, (0, 0, -10), in_scene=False)
        file.place(square, (0, 0, -5), in_scene=False)
        half_turn = [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1]
        file.node(matrix=half_turn, children=[turned_into_view, turned_out_of_view])
        file.camera()
        report = self.seen(file)
        self.assertEqual((report["instances"], report["drawn_nodes"]), (2, [turned_into_view]))

    def test_accessor_forms(self):
        """Each mesh is in view only if its positions are read rightly."""
        ahead = [(x, y, -10) for x, y, _ in SQUARE]
        file = Gltf()
        sparse = {
            "count": 4,
            "indices": {"bufferView": file.view(bytes(range(4))), "componentType": 5121},
            "values": {"bufferView": file.view(struct.pack("<12f", *sum(ahead, ())))},
        }
        forms = [
            file.accessor(ahead, stride=20),
            file.accessor(ahead, "b", stride=4),
            file.accessor([(x * 3000, y * 3000, -30000) for x, y, _ in SQUARE], "h", stride=8, normalized=True),
            file.accessor([BEHIND] * 4, sparse=sparse),
            file.add("accessors", {"componentType": 5126, "count": 4, "type": "VEC3", "sparse": sparse}),
        ]
        for form, x in zip(forms, (-6, -3, 0, 3, 6)):
            file.place(file.mesh(file.primitive(form)), (x, 0, 0))
        file.place(0, (0, 0, 20))
        file.root["extensionsRequired"] = ["KHR_mesh_quantization"]
        file.camera()
        self.assertEqual(self.seen(file)["drawn_nodes"], [0, 1, 2, 3, 4])

    def test_every_primitive_mode(self):
        file = Gltf()
        for mode in range(7):
            # Lines and points are far smaller than a pixel, yet can still cover one.
            mesh = file.mesh(file.primitive(indices=None, mode=mode))
            file.place(mesh, (3 * mode - 9, 0, -15), 1 if mode >= 4 else 0.001)
            file.place(mesh, BEHIND)
        file.camera()
        report = self.seen(file)
        self.assertEqual(report["drawn_nodes"], list(range(0, 14, 2)))
        self.assertEqual((report["triangles"], report["triangles_drawn"]), (10, 5))

    def test_cameras(self):
        file = Gltf()
        square = file.mesh()
        for at, scale in [((0, 0, -10), 1), ((5000, 0, -10_000), 1000), ((0, 8, -10), 1), (BEHIND, 1)]:
            file.place(square, at, scale)
        finite = RIGHT_ANGLE_LENS["perspective"]
        infinite = {"yfov": math.pi / 2, "znear": 0.1}
        box = {"xmag": 4, "ymag": 2, "znear": 0, "zfar": 100}
        cases = [
            (file.camera(), [0, 2]),
            (file.camera({"type": "perspective", "perspective": infinite}), [0, 1, 2]),
            (file.camera({"type": "perspective", "perspective": {**infinite, "aspectRatio": 0.25}}), [0, 2]),
            (file.camera({"type": "orthographic", "orthographic": box}), [0]),
            (file.camera({"type": "perspective", "perspective": finite}, rotation=HALF_TURN, scale=(3, 3, 3)), [3]),
        ]
        for camera, drawn in cases:
            with self.subTest(camera):
                self.assertEqual(self.seen(file, "--camera", camera)["drawn_nodes"], drawn)

    def test_the_path_ends_with_the_whole_scene_in_view(self):
        file = Gltf()
        square = file.mesh()
        for x in range(-12, 13, 3):
            file.place(square, (x, x / 3, 0))
        name = self.write("row.gltf", file.text())
        for size in ("160x90", "90x160"):
            report = self.report(name, "--size", size, "--frames", 6)
            self.assertEqual(report["drawn"], 9)
            self.assertLess(report["drawn_by_frame"][0], 9)

    def test_a_lost_pixel_fails_the_run(self):
        name = self.write("scene.gltf", wall_scene().text())
        result = self.run_demo(name, "--camera", 0, "--min-pixels", 20, "--json")
        report = json.loads(result.stdout)
        self.assertEqual((result.returncode, report["drawn_nodes"]), (1, [0]))
        # Node 1 covers the samples of columns 109 to 114 and rows 61 to 66, in each of three frames.
        self.assertEqual(report["pixels_wrong"], 6 * 6 * 3)

    def test_clean_under_synchronization_validation(self):
        mixed = wall_scene()
        mixed.place(mixed.mesh(mixed.primitive(mode=1)), (0, 0, -5))
        name = self.write("scene.gltf", mixed.text())
        for arguments in ([], ["--lod-error", 1], ["--shadows"], ["--shadows", "--msaa", 4, "--lod-error", 1]):
            with self.subTest(arguments):
                self.report(name, *arguments, validated=True)


class Shadows(DemoTest):
    # Node 1's shadow is 4 units square, and a unit of the wall is 6.4 pixels.
    SHADOW_PIXELS = (4 * 6.4) ** 2

    def test_a_caster_behind_the_camera_shadows_the_wall(self):
        for arguments in ([], ["--msaa", 4], ["--meshlets"], ["--lod-error", 1, "--msaa", 4]):
            with self.subTest(arguments):
                report = self.seen(sunlit_scene(), "--shadows", *arguments)
                self.assertEqual((report["drawn_nodes"], report["casters_drawn"]), ([0], 2))
                self.assertAlmostEqual(report["pixels_shadowed"] / self.SHADOW_PIXELS, 1, delta=0.15)

    def test_far_from_the_origin(self):
        report = self.seen(sunlit_scene((1e9 + 0.4,) * 3), "--shadows")
        self.assertEqual(report["casters_drawn"], 2)
        self.assertAlmostEqual(report["pixels_shadowed"] / self.SHADOW_PIXELS, 1, delta=0.15)

    def test_the_picture_shows_the_shadow_and_nothing_else_changes(self):
        def picture(*arguments):
            report = self.seen(sunlit_scene(), *arguments)
            self.assertEqual("casters_drawn" in report, "--shadows" in arguments)
            return (self.dir / "out" / "frame.png").read_bytes()

        self.assertNotEqual(picture("--camera", 0, "--shadows"), picture("--camera", 0))
        self.assertEqual(picture("--camera", 1, "--shadows"), picture("--camera", 1))

    def test_a_lost_shadow_fails_the_run(self):
        arguments = [self.write("scene.gltf", sunlit_scene().text()), "--camera", 0, "--frames", 1, "--min-pixels", 40]
        self.report(*arguments)
        for more in ([], ["--msaa", 4, "--meshlets"]):
            result = self.run_demo(*arguments, "--shadows", "--json", *more)
            report = json.loads(result.stdout)
            self.assertEqual((result.returncode, report["casters_drawn"], report["pixels_shadowed"]), (1, 1, 0))
            self.assertTrue(1 < report["pixels_wrong"] / self.SHADOW_PIXELS < 1.6, "the filter widens it")
            self.assertIn("the shadowing is wrong", result.stderr)
            self.assertNotIn("the depth is wrong", result.stderr)

    def test_shadows_from_just_outside_the_view_are_kept(self):
        file = sunlit_scene()
        for step in range(60):
            # Their shadows fall on the wall around the view's edges, from half a unit inside to two outside.
            along, out = step / 3 - 10, 9.5 + step % 15 / 6
            x, y = [(along, out), (along, -out), (out, along), (-out, along)][step % 4]
            file.place(0, sunward((x, y, -10), 30), 0.2)
        report = self.seen(file, "--shadows")
        self.assertTrue(20 < report["casters_drawn"] < report["instances"], report)

    def test_lines_points_and_scenes_with_no_depth(self):
        file = Gltf()
        file.place(file.mesh(), (0, 0, -10), 20)
        for mode in (0, 1):
            file.place(file.mesh(file.primitive(mode=mode)), sunward((0, 0, -10), 30))
        file.camera()
        file.camera(rotation=HALF_TURN, translation=(0, 0, 50))
        self.assertEqual(self.seen(file, "--shadows")["casters_drawn"], 3)
        self.assertEqual(self.seen(file, "--shadows", "--camera", 1)["drawn"], 0)
        self.assertEqual(self.report(self.write("point.obj", "v 1 2 3\np 1\n"), "--shadows")["drawn"], 1)


class Multisampling(DemoTest):
    def test_each_of_the_four_samples_is_drawn_and_compared(self):
        file = Gltf()
        square = file.mesh()
        # Each speck covers one sample of a pixel of its own, and the last none. A unit is 12.8 pixels there.
        for pixel, (x, y) in enumerate([(3, 1), (7, 3), (1, 5), (5, 7), (0, 0)]):
            file.place(square, ((2 * pixel + x / 8) / 12.8, -y / 8 / 12.8, -5), 0.003)
        file.camera()
        self.assertEqual(self.seen(file, "--msaa", 1)["drawn_nodes"], [])
        for arguments in ([], ["--meshlets"]):
            self.assertLessEqual({0, 1, 2, 3}, set(self.seen(file, "--msaa", 4, *arguments)["drawn_nodes"]))
        result = self.run_demo("scene.gltf", "--camera", 0, "--frames", 1, "--msaa", 4, "--min-pixels", 1, "--json")
        self.assertEqual((result.returncode, json.loads(result.stdout)["pixels_wrong"]), (1, 4))

    def test_occlusion_still_works(self):
        report = self.seen(wall_scene(), "--msaa", 4)
        self.assertEqual((report["drawn_nodes"], report["culled_by_occlusion"]), ([0, 1], 1))


class Meshlets(DemoTest):
    def test_the_counts_keep_their_meaning(self):
        whole = self.seen(wall_scene())
        del whole["library_bytes"]
        self.assertFalse((self.dir / "out" / "meshlets.png").exists())
        for arguments in (["--meshlets"], ["--lod-error", 1]):
            report = self.seen(wall_scene(), *arguments)
            self.assertEqual({key: report[key] for key in whole}, whole)
            self.assertEqual([report[f"meshlets_{fate}"] for fate in FATES], [1, 0, 1, 1, 2, 0])
            self.assertEqual((report["meshlets"], report["meshlets_drawn"], report["overflows"]), (5, 2, 0))

    def test_a_closed_mesh_draws_under_three_quarters(self):
        # Only one frame, so that occlusion cannot do the cones' work.
        for scale in (1, (-1, 1, 1), (1, 0.5, 2), (1, 0.5, -2)):
            with self.subTest(scale):
                file = shape_scene(torus(), ((0.3, 0.2, -2.5), scale))
                report = self.seen(file, "--meshlets", "--size", "512x512", "--frames", 1)
                self.assertEqual((report["triangles"], report["drawn"]), (2 * 192 * 96, 1))
                self.assertLess(report["triangles_drawn"], 0.75 * report["triangles"])
                self.assertGreater(report["meshlets_culled_by_cone"], report["meshlets"] / 4)

    def test_only_one_sided_meshlets_are_culled_from_behind(self):
        scales = [1, (-1, 1, -1), (-1, 1, 1), (1, 1, -1)]  # front, back, mirrored front, mirrored back
        places = [((3 * index - 4.5, 0, -6), scale) for index, scale in enumerate(scales)]
        for two_sided, drawn in ((False, [0, 2]), (True, [0, 1, 2, 3])):
            with self.subTest(two_sided):
                report = self.seen(shape_scene(sheet(), *places, (BEHIND, 1), two_sided=two_sided), "--meshlets")
                self.assertEqual(report["drawn_nodes"], drawn)
                self.assertEqual(report["triangles_drawn"], len(drawn) * 2 * 32 * 32)
                self.assertEqual((report["culled_by_cone"], report["culled_by_frustum"]), (4 - len(drawn), 1))

    def test_the_hidden_and_the_outlying_parts_of_one_mesh_are_culled(self):
        file = shape_scene(sheet(64), ((0, 0, -10), 20))
        file.place(file.mesh(), (-5, 0, -5), 5)
        report = self.seen(file, "--meshlets")
        self.assertEqual(report["drawn_nodes"], [0, 2])
        self.assertGreater(report["meshlets_culled_by_frustum"], report["meshlets"] / 3)
        self.assertGreater(report["meshlets_culled_by_occlusion"], 0)

    def test_lines_and_points_are_still_drawn(self):
        for modes in ([0, 1, 3], [0, 1, 3, 4]):
            file = Gltf()
            for mode in modes:
                mesh = file.mesh(file.primitive(mode=mode))
                file.place(mesh, (3 * mode - 6, 0, -10))
                file.place(mesh, BEHIND)
            file.camera()
            for arguments in (["--meshlets"], ["--lod-error", 1]):
                with self.subTest(modes=modes, arguments=arguments):
                    report = self.seen(file, *arguments)
                    self.assertEqual(report["drawn_nodes"], list(range(0, 2 * len(modes), 2)))
                    self.assertEqual(report["meshlets_drawn"], modes.count(4))

    def test_no_pixel_is_lost_along_the_path(self):
        scales = [1, (-1, 2, 1), (3, 1, 0.3), (1, -1, -1)]
        places = [((1.5 * index, index % 2, -index), scale) for index, scale in enumerate(scales)]
        for two_sided in (False, True):
            name = self.write("rings.gltf", shape_scene(torus(96, 48), *places, two_sided=two_sided).text())
            for arguments in (["--meshlets"], ["--lod-error", 0.1, "--cone-bias", 1]):
                with self.subTest(two_sided=two_sided, arguments=arguments):
                    report = self.report(name, "--frames", 8, *arguments)
                    self.assertEqual(report["drawn"], 4)
                    self.assertLess(report["drawn_by_frame"][0], 4)
                    self.assertEqual(report["meshlets_culled_by_cone"] > 0, not two_sided)

    def test_a_finer_threshold_draws_more(self):
        file = shape_scene(torus(), ((0, 0, -2), 1))
        reports = [self.seen(file, "--size", "333x197", "--lod-error", pixels) for pixels in (0, 0.1, 1, 8)]
        full, fine, usual, coarse = (report["triangles_drawn"] for report in reports)
        self.assertTrue(full > fine > usual > coarse > 0, (full, fine, usual, coarse))
        self.assertLess(usual, full / 3)
        self.assertEqual({report["triangles"] for report in reports}, {2 * 192 * 96})
        # The outline is about 440 pixels long, so it has moved by under a pixel.
        self.assertLess(reports[2]["lod_outline_pixels"], 440)
        self.assertGreater(reports[3]["lod_outline_pixels"], reports[1]["lod_outline_pixels"])

    def test_the_cone_bias_draws_less_of_what_faces_the_eye(self):
        ripples = grid(lambda u, v: (2 * u - 1, 2 * v - 1, 0.02 * math.sin(9 * u) * math.sin(9 * v)), 64, 64)
        file = shape_scene(ripples, ((0, 0, -4), 1))
        arguments = ["--size", "512x512", "--frames", 1, "--lod-error", 0.02]
        plain, biased = (self.seen(file, *arguments, "--cone-bias", bias) for bias in (0, 1))
        self.assertLess(biased["triangles_drawn"], plain["triangles_drawn"])

    def test_a_lost_pixel_fails_the_run(self):
        name = self.write("scene.gltf", wall_scene().text())
        for arguments in (["--meshlets"], ["--lod-error", 1]):
            result = self.run_demo(name, "--camera", 0, "--min-pixels", 20, "--json", *arguments)
            self.assertEqual((result.returncode, json.loads(result.stdout)["pixels_wrong"]), (1, 6 * 6 * 3))

    def test_a_hole_fails_the_run(self):
        # The size threshold drops a square of 12 x 12 pixels, which starts 4 pixels to the right of one that is kept.
        file = Gltf()
        square = file.mesh()
        file.place(square, (-2, 0, -8), 2)
        file.place(square, (1.125, 0, -8), 0.75)
        file.camera()
        self.assertEqual(self.seen(file, "--lod-error", 1)["pixels_in_holes"], 0)
        for error, samples, columns in ((1, 1, 12), (4, 1, 9), (4, 4, 9), (13, 1, 0)):
            with self.subTest(error=error, samples=samples):
                arguments = ["--lod-error", error, "--msaa", samples, "--min-pixels", 20, "--json"]
                result = self.run_demo("scene.gltf", "--camera", 0, *arguments)
                self.assertEqual(json.loads(result.stdout)["pixels_in_holes"], columns * 12 * 3)
                self.assertEqual((result.returncode, "are in holes" in result.stderr), (1, columns > 0))

    def test_a_line_one_pixel_wide_is_no_hole_but_one_of_two_is(self):
        for pixels, holes in ((1, 0), (2, 8)):
            file = Gltf()
            square = file.mesh()
            file.place(square, (-4, 0, -8), 2)
            file.place(square, (pixels / 16, 4 / 16, -8), (pixels / 16, 4 / 16, 1))
            file.camera()
            arguments = ["--camera", 0, "--frames", 1, "--lod-error", 1, "--min-pixels", 20, "--json"]
            report = json.loads(self.run_demo(self.write("scene.gltf", file.text()), *arguments).stdout)
            self.assertEqual((report["pixels_wrong"], report["pixels_in_holes"]), (4 * pixels, holes))

    def test_panels_of_two_sheets_get_no_hole(self):
        file = Gltf()
        file.node(mesh=file.mesh(file.primitive(*panels())))
        report = self.report(self.write("panels.glb", file.glb()), "--size", "333x197", "--frames", 8, "--lod-error", 1)
        self.assertEqual(report["pixels_in_holes"], 0)
        self.assertLess(report["triangles_in_cut"], report["triangles"])

    def test_the_table_and_the_picture(self):
        name = self.write("ring.glb", shape_scene(torus(), ((0, 0, -2), 1)).glb())
        result = self.run_demo(name, "--meshlets")
        self.assertRegex(result.stdout, r"(?s)\nmeshlets +\d+\n.*facing away.*meshlets\.png")
        picture = self.dir / "out" / "meshlets.png"
        self.assertEqual(png_size(picture), (128, 128))
        self.assertNotEqual(picture.read_bytes(), picture.with_name("frame.png").read_bytes())

    def test_a_long_build_shows_progress_on_a_terminal_only(self):
        file = Gltf()
        file.node(mesh=file.mesh(file.primitive(*torus())))
        arguments = [self.write("ring.glb", file.glb()), "--lod-error", "4", "--size", "32x32", "--frames", "1"]
        self.assertNotIn("Building", self.run_demo(*arguments).stderr)
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        command = [BINARY, *arguments, "--out", "out"]
        subprocess.run(command, cwd=self.dir, stdout=terminal, stderr=terminal, timeout=600, check=True)
        self.assertRegex(os.read(screen, 65536), rb"Building meshlets: \d+%")


class Script(DemoTest):
    def test_the_script_keeps_the_callers_directory(self):
        result = self.run_demo(self.write("a b.glb", wall_scene().glb()), "--out", "new/pictures", program=SCRIPT)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertRegex(result.stdout, r"pixels wrong, all frames +0\n")
        self.assertEqual(png_size(self.dir / "new" / "pictures" / "frame.png"), (128, 128))


class BadInput(DemoTest):
    def test_bad_options(self):
        name = self.write("scene.gltf", wall_scene().text())
        cases = [
            (["--size", "100"], "--size"),
            (["--size", "0x100"], "--size"),
            (["--size", "100x-3"], "--size"),
            ([name, "--size", "900000x8"], "at most"),
            (["--frames", "0"], "--frames"),
            (["--frames", "2.5"], "--frames"),
            (["--min-pixels", "nan"], "--min-pixels"),
            (["--lod-error", "-1"], "--lod-error is '-1'"),
            (["--lod-error", "inf"], "--lod-error is 'inf'"),
            (["--lod-error", "1px"], "--lod-error is '1px'"),
            (["--lod-error", "1", "--cone-bias", "1.5"], "0 to 1"),
            (["--meshlets", "--cone-bias", "0.5"], "needs --lod-error"),
            (["--stream", "1.5"], "--stream is '1.5'; it takes a number, 0 to 1"),
            (["--stream", "25%"], "--stream is '25%'"),
            (["--msaa", "2"], "--msaa is '2'; it takes 1 or 4"),
            (["--msaa", "0"], "--msaa is '0'"),
            (["--msaa", "4x"], "--msaa is '4x'"),
            (["--msaa"], "--msaa"),
            (["--shadows=maybe"], "--shadows"),
            (["--camera", "0"], "needs a FILE"),
            ([name, "--traffic"], "a FILE has no streets"),
            ([name, "--camera", "1"], "cameras are 0 to 0"),
            ([self.write("a.obj", "v 0 0 0\np 1\n"), "--camera", "0"], "no cameras"),
            ([name, "--out", name], "--out"),
            (["--sizes", "1x1"], "--sizes"),
            ([name, "second.glb"], "second.glb"),
            (["absent.glb"], "No such file"),
            (["."], "directory"),
        ]
        for arguments, cause in cases:
            with self.subTest(arguments):
                self.assert_refused(arguments, cause)

    def test_no_driver(self):
        absent = str(self.dir / "absent.json")
        self.assert_refused([], "Vulkan", env={"VK_DRIVER_FILES": absent, "VK_ICD_FILENAMES": absent})


if __name__ == "__main__":
    unittest.main()
