"""The demo's reading of files as people save them, and of damaged ones; and names in what it prints."""

import json
import math
import os
import struct
import unittest

from support.gltf import SQUARE, Gltf, wall_scene
from support.harness import DemoTest

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
PAINTED = (
    "mtllib paint.mtl\nv 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\no left\nusemtl red\nf 1 2 4\n"
    "o right\nv 3 0 0\nusemtl blue\nf 2 5 3\n"
)
PAINT = "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n"

# A name's bytes, and how the demo shows them. The first has quotes, and what printf and Dear ImGui would act on.
NAMES = [
    (b"a\"b'c %s%n{0}##d", "a\"b'c %s%n{0}##d"),
    ("d\u00e9cor\u57ce\U0001f3f0".encode(), "d\u00e9cor\u57ce\U0001f3f0"),
    (b"\x1b[2J\x1b]0;title\x07\x08\x7f", r"\x1b[2J\x1b]0;title\x07\x08\x7f"),
    ("a\u009b2J\u202eb".encode(), r"a\xc2\x9b2J\xe2\x80\xaeb"),
    (b"caf\xe9 \xed\xa0\x80\xc0\xaf\xe2\x82", r"caf\xe9 \xed\xa0\x80\xc0\xaf\xe2\x82"),
]
PATHS = [*NAMES, (b"a\\b\r\ndemo\tc", r"a\b\x0d\x0ademo\x09c")]


class FileTest(DemoTest):
    def outcome(self, name):
        """The counts, the picture and the warnings."""
        result = self.run_demo(name, "--frames", 1, "--json")
        self.assertEqual(result.returncode, 0, result.stderr)
        warnings = [line for line in result.stderr.splitlines() if line.startswith("warning: ")]
        return json.loads(result.stdout), (self.dir / "out" / "frame.png").read_bytes(), warnings

    def assert_same(self, name, clean):
        report, picture, warnings = self.outcome(name)
        self.assertEqual((report, warnings), (clean[0], []))
        self.assertTrue(picture == clean[1], "the picture differs")


class SavedFiles(DemoTest):
    def test_gltf_as_people_save_it(self):
        file = wall_scene()
        file.root["images"] = [{"uri": "missing.png"}, {"uri": "data:image/png;base64,AAAA"}]
        file.root["extensionsRequired"] = ["KHR_texture_transform"]
        file.root["nodes"][1].update(mesh=0.0, name="caf\u00e9", extras={"mesh": "anything"})
        self.write("my d\u00e9cor/a+b \u00e9.bin", file.binary)
        forms = {
            "windows.GLTF": "\ufeff" + file.text().replace("\n", "\r\n"),
            "binary.GLB": file.glb(),
            "my d\u00e9cor/sc\u00e8ne 1.gltf": file.text("a+b%20%C3%A9.bin"),
        }
        for name, contents in forms.items():
            with self.subTest(name):
                self.assertEqual(self.report(self.write(name, contents), "--camera", 0)["drawn_nodes"], [0, 1])

    def test_obj_as_people_save_it(self):
        plain = (
            "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nmtllib missing.mtl\nusemtl brick\no quad\nf 1 2 3 4\n"
            "v 3 0 0\nv 5 0 0\nv 5 2 0\nv 4 1 0\nv 3 2 0\ng wire\nl 1 5 6\ng concave\nf 5 6 7 8 9\n"
        )
        forms = {
            "plain.obj": plain,
            "my d\u00e9cor/Windows 1.OBJ": "\ufeff" + plain.replace("\n", "\r\n"),
            "negative.obj": plain.replace("f 5 6 7 8 9", "f -5 -4 -3 -2 -1"),
            "typed.obj": plain.replace("f 1 2 3 4", " f\t1/1 2//2 \\\n 3/3/3 4  # a quad").rstrip(),
        }
        for name, contents in forms.items():
            with self.subTest(name):
                report = self.report(self.write(name, contents))
                self.assertEqual([report[key] for key in ("instances", "triangles", "triangles_drawn")], [3, 5, 5])

    def test_a_lone_point(self):
        self.assertEqual(self.report(self.write("point.obj", "v 1 2 3\np 1\n"))["drawn"], 1)


class Obj(FileTest):
    def painted(self):
        self.write("paint.mtl", PAINT)
        return self.outcome(self.write("clean.obj", PAINTED))

    def test_spellings_of_one_file(self):
        clean = self.painted()
        forms = {
            "CRLF and no last line end": PAINTED.replace("\n", "\r\n").rstrip(),
            "CR": PAINTED.replace("\n", "\r"),
            "tabs and indents": PAINTED.replace(" ", "\t ").replace("\n", " \t\n\n\t"),
            "comments": PAINTED.replace("\n", " # caf\u00e9 \\\n"),
            "a DOS end of file": PAINTED + "\x1a",
            "two joined, each with a byte order mark": "\ufeff" + PAINTED.replace("v 3", "\ufeffv 3"),
            "capitals": PAINTED.replace("\nv", "\nV").replace("\nf", "\nF"),
            "numbers": PAINTED.replace("v 2 2 0", "v +2. .2E+001 -0.0 1.0").replace("v 3 0 0", "v 3 0 0 1 1 1"),
            "negative indices": PAINTED.replace("f 1 2 4", "f -4 -3 -1").replace("f 2 5 3", "f -4//-1 -1//-1 3//1"),
            "a name that ends in a backslash": PAINTED.replace("o right", "o C:\\parts\\"),
            "a name in Shift JIS": PAINTED.replace("right", "\u8868").encode("shift_jis"),
            "mtllib last": PAINTED.replace("mtllib paint.mtl\n", "") + "mtllib paint.mtl\n",
        }
        for form, contents in forms.items():
            with self.subTest(form):
                self.assert_same(self.write("form.obj", contents), clean)

    def test_a_statement_is_not_skipped_for_an_odd_space(self):
        cases = [
            ("v\u00a02 2 2", r"line 4: 'v\xc2\xa02'"),
            ("\u00a0v 2 2 2", r"line 4: '\xc2\xa0v'"),
            ("f,1,2,3", "line 4: 'f,1,2,3'"),
            ("f 1/1 2/2 3/3\u00a01/1", r"line 4: '3/3\xc2\xa01/1'"),
        ]
        for line, cause in cases:
            with self.subTest(line):
                self.assert_refused([self.write("odd.obj", f"{TRIANGLE}{line}\nf 1 2 3\n")], cause)

    def test_material_files_are_found(self):
        clean = self.painted()
        red, blue = PAINT.replace("\nnewmtl", "\n|newmtl").split("|")
        cases = [
            ("my d\u00e9cor #2.mtl", {"my d\u00e9cor #2.mtl": PAINT}),
            ('"my paint.mtl"', {"my paint.mtl": PAINT}),
            ("my\\ paint.mtl", {"my paint.mtl": PAINT}),
            (".\\materials\\PAINT.MTL", {"materials/PAINT.MTL": PAINT}),
            ("red one.MTL\tblue.mtl", {"red one.MTL": red, "blue.mtl": blue}),
            ("windows.mtl", {"windows.mtl": "\ufeff" + PAINT.replace(" ", " \t").replace("\n", " \r\n")}),
        ]
        for number, (library, files) in enumerate(cases):
            with self.subTest(library):
                for name, contents in files.items():
                    self.write(f"scan 12:0{number}/{name}", contents)
                self.assert_same(self.write(f"scan 12:0{number}/a.obj", PAINTED.replace("paint.mtl", library)), clean)

    def test_material_names_are_read_whole(self):
        clean = self.painted()
        pairs = [(b"Material #25", b"Material #26"), (b"old  brick", b"old brick"), (b"caf\xe9\\", b"caf\xe8\\")]
        for red, blue in [*pairs, (NAMES[0][0], NAMES[2][0])]:
            with self.subTest(red):
                for name, text in (("paint.mtl", PAINT), ("named.obj", PAINTED)):
                    self.write(name, text.encode().replace(b"red", red).replace(b"blue", blue))
                self.assert_same("named.obj", clean)

    def test_materials_that_are_not_found_change_only_the_colours_and_say_so(self):
        clean = self.painted()
        cases = [
            (None, "paint.mtl: cannot be opened: No such file"),
            (PAINT.encode("utf-16"), "paint.mtl: the text is UTF-16"),
            (PAINT.replace("blue", "Blue"), "the material 'blue' is in no MTL file"),
        ]
        (self.dir / "paint.mtl").unlink()
        for contents, cause in cases:
            with self.subTest(cause):
                if contents:
                    self.write("paint.mtl", contents)
                report, picture, (warning,) = self.outcome("clean.obj")
                self.assertEqual(report, clean[0])
                self.assertTrue(picture != clean[1])
                self.assertIn(f"clean.obj: {cause}", warning)


class Polygons(FileTest):
    # An outline, and the triangles that fill it.
    SHAPES = {
        "dart": ([(0, 0), (1, 3), (2, 0), (1, 9)], [(0, 1, 3), (1, 2, 3)]),
        "U": (
            [(0, 0), (6, 0), (6, 6), (4, 6), (4, 2), (2, 2), (2, 6), (0, 6)],
            [(0, 1, 4), (1, 2, 4), (2, 3, 4), (0, 4, 5), (0, 5, 7), (5, 6, 7)],
        ),
        "corners along an edge": (
            [(0, 0), (2, 0), (4, 0), (6, 0), (3, 6)],
            [(0, 1, 4), (1, 2, 4), (2, 3, 4)],
        ),
        "a hole, cut in from the edge": (
            [(0, 0), (6, 0), (6, 6), (0, 6), (0, 0), (2, 2), (2, 4), (4, 4), (4, 2), (2, 2)],
            [(0, 1, 8), (1, 2, 7), (1, 7, 8), (2, 3, 6), (2, 6, 7), (3, 0, 5), (3, 5, 6), (0, 8, 5)],
        ),
    }
    # Each plane faces the camera, and is on both sides of the origin.
    PLANES = [lambda u, v: (u, v, 0), lambda u, v: (0, v, -u), lambda u, v: (u, 0, -v)]

    def test_concave_polygons_cover_what_their_triangles_do_from_any_first_corner(self):
        for shape, (outline, triangles) in self.SHAPES.items():
            for number, plane in enumerate(self.PLANES):
                count, polygons, pieces = len(outline), "", ""
                for first in range(count):
                    places = [plane(u + first % 4 * 8 - 16, v + first // 4 * 10 - 10) for u, v in outline]
                    vertices = "".join(f"v {x} {y} {z}\n" for x, y, z in places)
                    polygons += vertices + f"f {' '.join(str((first + i) % count - count) for i in range(count))}\n"
                    pieces += vertices + "".join(f"f {a - count} {b - count} {c - count}\n" for a, b, c in triangles)
                with self.subTest(shape=shape, plane=number):
                    self.assert_same(self.write("whole.obj", polygons), self.outcome(self.write("cut.obj", pieces)))

    def test_a_polygon_of_n_corners_is_n_minus_2_triangles(self):
        turns = [2 * math.pi * i / 300 for i in range(300)]
        outlines = {
            "a gear": [(50 + math.cos(a) * (2 + i % 2), math.sin(a) * (2 + i % 2)) for i, a in enumerate(turns)],
            "a bow tie": [(0, 0), (2, 2), (2, 0), (0, 2)],
            "no area": [(i, 0) for i in range(5)],
        }
        for shape, outline in outlines.items():
            with self.subTest(shape):
                face = "f " + " ".join(str(i + 1) for i in range(len(outline)))
                name = self.write("polygon.obj", "".join(f"v {x} {y} 0\n" for x, y in outline) + face)
                self.assertEqual(self.outcome(name)[0]["triangles"], len(outline) - 2)


class GltfForms(FileTest):
    def test_faults_in_what_is_not_drawn_change_nothing(self):
        file = wall_scene()
        clean = self.outcome(self.write("clean.glb", file.glb()))
        file.root.update(textures=[{"source": 3}], skins=[{"joints": [77]}], animations=[{"samplers": [{}]}])
        file.root["nodes"][1].update(name=None, extensions=[])
        self.assert_same(self.write("careless.glb", file.glb()), clean)

    def test_whole_numbers_with_a_point_or_an_exponent(self):
        text = wall_scene().text()
        clean = self.outcome(self.write("clean.gltf", text))
        for count in ("6.0", "0.6e1", "60E-1"):
            with self.subTest(count):
                self.assertIn('"count": 6', text)
                self.assert_same(self.write("real.gltf", text.replace('"count": 6', f'"count": {count}')), clean)

    def test_sparse_values_are_packed_though_their_accessor_is_interleaved(self):
        clean, file = Gltf(), Gltf()
        clean.node(mesh=clean.mesh())
        sparse = {
            "count": 2,
            "indices": {"bufferView": file.view(bytes([2, 3])), "componentType": 5121},
            "values": {"bufferView": file.view(struct.pack("<6f", *SQUARE[2], *SQUARE[3]))},
        }
        file.node(mesh=file.mesh(file.primitive(file.accessor(SQUARE[:2] * 2, stride=20, sparse=sparse))))
        self.assert_same(self.write("sparse.glb", file.glb()), self.outcome(self.write("clean.glb", clean.glb())))


class Buffers(FileTest):
    def test_uris_with_and_without_escapes(self):
        file = wall_scene()
        clean = self.outcome(self.write("clean.gltf", file.text()))
        cases = [
            ("my d\u00e9cor+1.BIN", "my d\u00e9cor+1.BIN"),
            ("%c3%a9%20%231%2b.bin", "\u00e9 #1+.bin"),
            ("100%2520.bin", "100%20.bin"),
            ("50% off 5%", "50% off 5%"),
            (".\\data\\scene.bin", "data/scene.bin"),
            ("../above.bin", "../above.bin"),
        ]
        for uri, name in cases:
            with self.subTest(uri):
                self.write(f"$HOME 10%41+/{name}", file.binary)
                self.assert_same(self.write("$HOME 10%41+/scene.gltf", file.text(uri)), clean)

    def test_a_missing_buffer_is_not_taken_from_the_current_directory(self):
        file = wall_scene()
        self.write("scene.bin", file.binary)
        self.assert_refused([self.write("other/scene.gltf", file.text("scene.bin"))], "'scene.bin' is not a file in")


class Names(FileTest):
    def test_paths_in_the_table_and_in_errors(self):
        for raw, shown in PATHS:
            with self.subTest(shown):
                name = os.fsdecode(raw)
                result = self.run_demo(self.write(f"{name}/{name}.glb", wall_scene().glb()), "--out", name)
                self.assertEqual(result.returncode, 0, result.stderr)
                self.assertIn(f"\n  {shown}/frame.png\n", result.stdout)
                self.assert_refused([f"{name}.obj"], f"demo: {shown}.obj: cannot be opened")
                self.assert_refused(["--size", name], f"--size is '{shown}';")

    def test_names_in_warnings(self):
        self.write("paint.mtl", PAINT)
        names = b"".join(b"usemtl %s\n" % raw for raw, _ in NAMES)
        warnings = self.outcome(self.write("a\x1b.obj", PAINTED.encode() + names))[2]
        expected = [f"the material '{shown}' is in no MTL file; using stand-in colours" for _, shown in NAMES]
        self.assertEqual(warnings, [rf"warning: a\x1b.obj: {cause}" for cause in expected])

    def test_a_files_text_in_errors(self):
        text, shown = "a\0\n\x1b[2J%n", r"a\x00\x0a\x1b[2J%n"
        node = {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {text[2:]: "a"}}}}
        cases = [
            ({"extensionsRequired": [text]}, f"extension {shown}, which"),
            ({"asset": {"version": text}}, f"version {shown} is not"),
            ({"scenes": [], "meshes": [{}], "nodes": [node]}, r"attributes/\x0a\x1b[2J%n) type must be"),
            ({"buffers": [{"uri": text, "byteLength": 4}]}, f"the buffer '{shown}' is not"),
        ]
        for fields, cause in cases:
            with self.subTest(cause):
                self.assert_refused([self.write("bad.gltf", json.dumps({**Gltf().root, **fields}))], cause)
        self.assert_refused([self.write("bad.obj", b"v 0 0 \x1b[2J\xe9\n")], r"'\x1b[2J\xe9'")
        self.assert_refused([self.write("bad.gltf", b'{"name": "caf\xe9"}')], "ill-formed UTF-8", r"caf\xe9")

    def test_names_do_not_change_the_json_or_the_picture(self):
        file = wall_scene()
        file.add("materials", {})
        clean = self.outcome(self.write("clean.glb", file.glb()))
        for section in ("scenes", "nodes", "meshes", "materials", "cameras"):
            for item in file.root[section]:
                item["name"] = "\0".join(raw.decode(errors="replace") for raw, _ in PATHS)
        self.assert_same(self.write(os.fsdecode(b'"\\\x1b\xe9.glb'), file.glb()), clean)

        clean = self.outcome(self.write("clean.obj", TRIANGLE + "f 1 2 3\n" + "g a\nf 1 2 3\n" * len(NAMES)))
        groups = b"".join(b"g %s\nf 1 2 3\n" % raw for raw, _ in NAMES)
        self.assert_same(self.write("named.obj", f"{TRIANGLE}f 1 2 3\n".encode() + groups), clean)


class DamagedFiles(DemoTest):
    def test_damaged_gltf(self):
        primitive = ("meshes", 0, "primitives", 0)
        cases = [
            (("extensionsRequired",), ["KHR_draco_mesh_compression"], "KHR_draco_mesh_compression"),
            (("extensionsRequired",), ["EXT_meshopt_compression"], "EXT_meshopt_compression"),
            (("asset", "version"), "1.0", "version 1.0"),
            (("scene",), 4, "(/scene) refers to scenes[4]"),
            (("scenes", 0, "nodes"), [], "empty"),
            (("scenes", 0, "nodes"), [77], "(/scenes/0/nodes/0) refers to nodes[77]"),
            (("nodes", 0, "children"), [0], "cycle"),
            (("nodes", 0, "children"), [1, 1], "shared child"),
            (("nodes", 0, "children"), [77], "(/nodes/0/children/0) refers to nodes[77]"),
            (("nodes", 1, "mesh"), 9, "(/nodes/1/mesh) refers to meshes[9]"),
            (("nodes", 1, "mesh"), "0", "(/nodes/1/mesh) type must be number, but is string"),
            (("nodes", 1, "mesh"), 0.5, "(/nodes/1/mesh) is 0.5; it must be a whole number"),
            (("nodes", 1), 3, "(/nodes/1) must be an object"),
            (("nodes", 1, "translation"), [None, 0, 0], "(/nodes/1/translation/0) type must be number"),
            (("nodes", 1, "translation"), [math.nan, 0, 0], "parse error at line"),
            (("nodes", 1, "translation"), [1e30, 0, 0], "too far"),
            (("nodes", 1, "scale"), [1e300, 1, 1], "node 1 has a transform that is not finite"),
            (("nodes", 1, "matrix"), [1, 0, 0], "16 finite numbers"),
            (("nodes", 1, "matrix"), [1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1], "column-major"),
            (("nodes", 5, "scale"), [0, 0, 0], "scales camera 0"),
            ((*primitive, "mode"), 7, "mode 7"),
            ((*primitive, "material"), 3, "materials[3]"),
            ((*primitive, "indices"), 9, "indices) refers to accessors[9]"),
            ((*primitive, "attributes", "POSITION"), 9, "POSITION) refers to accessors[9]"),
            ((*primitive, "attributes", "POSITION"), 1, "wrong type"),
            (("accessors", 0, "count"), 3, "index 3 is out of range"),
            (("accessors", 0, "count"), 500, "(/accessors/0) is out of range"),
            (("accessors", 0, "count"), 2**52, "(/accessors/0) is out of range"),
            (("accessors", 0, "count"), 2**62, "(/accessors/0/count) is 4611686018427387904"),
            (("accessors", 0, "byteOffset"), 2**63 - 4, "(/accessors/0/byteOffset) is 9223372036854775804"),
            (("bufferViews", 0, "byteLength"), 5000, "(/bufferViews/0) is out of range"),
            (("bufferViews", 0, "buffer"), 2, "buffers[2]"),
            (("cameras", 0, "perspective", "yfov"), 60, "radians"),
            (("cameras", 0, "perspective", "znear"), 0, "znear"),
        ]
        for (*parents, key), value, cause in cases:
            with self.subTest(key=key, value=value):
                file = wall_scene()
                target = file.root = json.loads(json.dumps(file.root))
                for parent in parents:
                    target = target[parent]
                target[key] = value
                self.assert_refused([self.write("bad.gltf", file.text()), "--camera", 0], "bad.gltf", cause)

    def test_damaged_bytes(self):
        good = wall_scene()
        self.write("short.bin", good.binary[:-8])
        not_finite = Gltf()
        not_finite.node(mesh=not_finite.mesh(not_finite.primitive([(0, 0, math.inf), *SQUARE[1:]])))
        cases = [
            ("empty.glb", b"", "empty"),
            ("cut.glb", good.glb()[:-20], "truncated"),
            ("header.glb", good.glb()[:10], "truncated"),
            ("cut.gltf", good.text()[:300], "unexpected end of input"),
            ("other.gltf", "[1, 2]", "not a glTF file"),
            ("deep.gltf", '{"asset": {"version": "2.0"}, "nodes": ' + "[" * 10**5 + "]" * 10**5 + "}", "an object"),
            ("lost.gltf", good.text("lost.bin"), "lost.bin"),
            ("short.gltf", good.text("short.bin"), "(/buffers/0) is truncated: it has 52 of its 60 bytes"),
            ("base64.gltf", good.text("data:,text"), "(/buffers/0/uri) is not binary data in base64"),
            ("infinite.gltf", not_finite.text(), "vertex 0 is not finite"),
            ("nothing.gltf", Gltf().text(), "empty"),
            ("pointer.glb", "version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
            ("model.fbx", "Kaydara", ".gltf, .glb or .obj"),
            ("wide.obj", (TRIANGLE + "f 1 2 3\n").encode("utf-16"), "UTF-16"),
            ("binary.obj", good.glb(), "not UTF-8 text"),
            ("faceless.obj", TRIANGLE, "empty"),
            ("high.obj", TRIANGLE + "f 1 2 4\n", "line 4: vertex index 4"),
            ("low.obj", TRIANGLE + "f -1 -2 -4\n", "line 4: vertex index -4"),
            ("cut.obj", TRIANGLE + "f 1 2", "line 4"),
            ("nan.obj", TRIANGLE + "v 0 nan 0\nf 1 2 4\n", "line 4: the coordinate 'nan'"),
            ("comma.obj", TRIANGLE + "v 0,5 1 0\nf 1 2 4\n", "line 4: the coordinate '0,5'"),
        ]
        for name, contents, cause in cases:
            with self.subTest(name):
                self.assert_refused([self.write(name, contents)], name, cause)


if __name__ == "__main__":
    unittest.main()
