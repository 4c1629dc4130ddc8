"""Drives the viewer with real keys and clicks, on an X server of the tests' own, under the validation layer."""

import json
import math
import os
import queue
import struct
import subprocess
import tempfile
import threading
import time
import unittest
from pathlib import Path

from support import shapes
from support.gltf import Gltf
from support.harness import BINARY, SCRIPT, DemoTest

VIEWER = BINARY.with_name("cullis-viewer")
VALIDATION = {
    "VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
    "VK_LAYER_ENABLES": "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT",
    "VK_LOADER_DEBUG": "layer",
}
# Only a failure takes this long.
PATIENCE = 120
PANEL, WIDTH, HEIGHT = 330, 900, 500
FREEZE_BOX = (17, 17)

# In the order of their slots: the place and the half-width of each square.
WALL, HIDDEN, SPECK, LEFT, RIGHT = range(5)
SQUARES = [((0, 0, -10), 2.5), ((0, 0, -20), 1), ((-4.003, 4.003, -10), 1e-4), ((-30, 0, -10), 1), ((30, 0, -10), 1)]


def poll(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(0.05)
    return result


def stop(process):
    process.terminate()
    process.wait()


class Display:
    """Xvfb, and a window manager, without which nothing is minimised."""

    def __init__(self, clean_up):
        scratch = tempfile.TemporaryDirectory()
        clean_up(scratch.cleanup)
        self.screen = Path(scratch.name) / "Xvfb_screen0"
        quiet = {"stderr": subprocess.DEVNULL}
        options = ["-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset"]
        server = subprocess.Popen(["Xvfb", *options, "-fbdir", scratch.name], stdout=subprocess.PIPE, **quiet)
        clean_up(stop, server)
        with server.stdout:
            number = int(server.stdout.readline())
        self.env = {name: value for name, value in os.environ.items() if name != "WAYLAND_DISPLAY"}
        self.env.update(DISPLAY=f":{number}", XDG_RUNTIME_DIR=scratch.name)
        ready = Path(scratch.name) / "ready"
        home = dict.fromkeys(["HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"], scratch.name)
        manager = ["openbox", "--sm-disable", "--startup", f"touch {ready}"]
        clean_up(stop, subprocess.Popen(manager, env={**self.env, **home}, stdout=subprocess.DEVNULL, **quiet))
        poll(ready.exists, "the window manager")

    def do(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.check_output(command, env=self.env, text=True, timeout=PATIENCE)

    def pointer(self):
        return [int(field.split(":")[1]) for field in self.do("getmouselocation").split()[:2]]

    def colour_at(self, x, y):
        dump = self.screen.read_bytes()
        header = struct.unpack_from(">25I", dump)
        start = header[0] + 12 * header[19] + header[12] * y + 4 * x
        blue, green, red = dump[start : start + 3]
        return red, green, blue


def dot(a, b):
    return sum(x * y for x, y in zip(a, b))


def pixel_of(point, frame, half_height=1):
    """Where an upright camera shows `point` in the window."""
    x, y, z = forward = frame["forward"]
    level = math.hypot(x, z)
    right, up = (-z / level, 0, x / level), (-x * y / level, level, -z * y / level)
    offset = [a - b for a, b in zip(point, frame["eye"])]
    width, height = frame["size"]
    scale = height / 2 / half_height / dot(offset, forward)
    return round(PANEL + width / 2 + dot(offset, right) * scale), round(height / 2 - dot(offset, up) * scale)


class Window(DemoTest):
    @classmethod
    def setUpClass(cls):
        subprocess.run([SCRIPT, "--window", "--help"], check=True, stdout=subprocess.DEVNULL)
        cls.display = Display(cls.addClassCleanup)

    def open(self, *arguments, mesh=(), name="scene.gltf"):
        file = Gltf()
        shape = file.mesh(file.primitive(*mesh))
        for at, scale in SQUARES:
            file.place(shape, at, scale)
        file.camera()
        return self.launch([self.write(name, file.text()), "--camera", "0", *arguments], "scene", culled_by_occlusion=1)

    def launch(self, arguments, title, **fields):
        """Starts the viewer, and gives its first frame with these fields."""
        command = [VIEWER, "--size", f"{WIDTH}x{HEIGHT}"]
        self.errors = self.dir / "errors"
        with self.errors.open("w") as errors:
            self.viewer = subprocess.Popen(
                [*command, "--window", "--json", *arguments],
                cwd=self.dir,
                env={**self.display.env, **VALIDATION},
                stdout=subprocess.PIPE,
                stderr=errors,
            )
        self.addCleanup(stop, self.viewer)
        self.frames = queue.Queue()
        threading.Thread(target=self.listen, args=(self.viewer.stdout, self.frames), daemon=True).start()
        first = self.until(**fields)
        self.window = self.display.do("search", "--sync", "--onlyvisible", "--name", f"^Cullis: {title}").strip()
        self.display.do("windowactivate", "--sync", self.window)
        return first

    @staticmethod
    def listen(lines, frames):
        with lines:
            for line in lines:
                frames.put(json.loads(line))
        frames.put(None)

    def until(self, condition=lambda frame: True, **fields):
        """The next frame that has these fields and meets the condition."""
        deadline, frame = time.monotonic() + PATIENCE, None
        while True:
            try:
                frame = self.frames.get(timeout=max(deadline - time.monotonic(), 0))
            except queue.Empty:
                self.fail(f"no frame came with {fields}; the last was {frame}\n{self.errors.read_text()}")
            self.assertIsNotNone(frame, f"the viewer ended\n{self.errors.read_text()}")
            is_wanted = ("minimised" in frame) == ("minimised" in fields)
            if is_wanted and all(frame[name] == value for name, value in fields.items()) and condition(frame):
                return frame

    def press(self, key, condition=lambda frame: True, **fields):
        self.display.do("key", key)
        return self.until(condition, **fields)

    def point(self, at):
        self.display.do("mousemove", "--window", self.window, *at)

    def click(self, at):
        self.point(at)
        self.display.do("click", 1)

    def select(self, slot, frame, **lens):
        self.click(pixel_of(SQUARES[slot][0], frame, **lens))
        selected = self.until(lambda frame: frame["selected"])["selected"]
        self.assertEqual(selected["slot"], slot)
        return selected

    def turn_away(self):
        """Drags the camera to the right, until it looks at the square there and not at the wall."""
        self.point((PANEL + 50, 400))
        self.display.do("mousedown", 1, "mousemove_relative", 420, 0, "mouseup", 1)
        return self.until(lambda frame: frame["forward"][0] > 0.9)

    def close(self):
        self.display.do("key", "ctrl+q")
        self.assertEqual(self.viewer.wait(PATIENCE), 0, self.errors.read_text())
        self.assertRegex(self.errors.read_text(), "Insert instance layer .?VK_LAYER_KHRONOS_validation")
        self.assertNotRegex(self.errors.read_text(), "VUID-|SYNC-HAZARD|Validation (Error|Warning)|demo:")

    def test_flying_changes_what_is_drawn_unless_the_culling_is_frozen(self):
        counts = {"drawn": 1, "culled_by_frustum": 2, "culled_by_size": 1, "culled_by_occlusion": 1}
        self.assertLessEqual(counts.items(), self.open().items())

        self.click(FREEZE_BOX)
        self.until(frozen=True)
        self.assertLessEqual(counts.items(), self.turn_away().items())
        self.press("f", frozen=False, drawn=1, culled_by_frustum=4)

        # Straight ahead is through the wall.
        self.press("h", **counts)
        self.display.do("keydown", "w")
        passed = self.until(lambda frame: frame["eye"][2] < -10.5)
        self.display.do("keyup", "w")
        self.assertEqual(passed["culled_by_occlusion"], 0)
        self.assertGreaterEqual(passed["culled_by_frustum"], 4)
        self.close()

    def test_a_car_is_picked_and_followed_where_the_gpu_drives_it(self):
        frame = self.launch(["--traffic"], "the city", uploaded_bytes=0)
        self.assertGreater(frame["absent"], 0)
        # A car is crossing the junction ahead, in the nearer lane.
        lane = 3 * 69 + 2.1
        self.click(pixel_of((0.5, 0.7, lane), frame, half_height=math.tan(math.radians(55 / 2))))
        car = self.until(lambda frame: frame["selected"])["selected"]
        self.assertEqual(car["fate"], "drawn early")
        self.assertLess(math.dist(car["position"], (0.5, 0, lane)), 2.5)

        frame = self.press("t", lambda frame: frame["selected"]["position"] != car["position"])
        self.assertAlmostEqual(frame["selected"]["position"][2], lane, delta=0.01)
        self.assertEqual(frame["uploaded_bytes"], 0)
        self.close()

    def test_each_switch_changes_the_counts(self):
        self.assertEqual(self.open()["triangles_occluded"], 2)
        self.press("2", drawn=2, culled_by_size=0, culled_by_occlusion=1)
        self.press("4", drawn=3, occlusion="off", culled_by_occlusion=0, triangles_occluded=0)
        self.press("1", drawn=5, culled_by_frustum=0)
        self.press("1", drawn=3, culled_by_frustum=2)
        self.press("4", drawn=2, occlusion="last frame", culled_by_occlusion=1)
        self.press("0", drawn=5)
        self.close()

    def test_a_click_tells_the_fate_of_what_was_drawn_or_culled(self):
        wall = self.select(WALL, self.open())
        self.assertEqual(wall["fate"], "drawn early")
        self.assertAlmostEqual(wall["distance"], 10, delta=1e-3)
        self.assertAlmostEqual(wall["rectangle"][2] - wall["rectangle"][0], HEIGHT / 4, delta=2)

        self.turn_away()
        wall = self.until(lambda frame: frame["selected"]["fate"] == "outside the frustum")["selected"]
        self.assertEqual(wall["plane"], 0)
        self.assertLess(wall["plane_distance"], 0)

        self.press("Escape", selected=None)
        self.press("h", culled_by_occlusion=1)
        hidden = self.select(HIDDEN, self.press("b", lambda frame: frame["eye"][1] > 1, frozen=True), half_height=0.5)
        self.assertEqual(hidden["fate"], "occluded")
        # The depth of something at a distance d is about the near plane's over d.
        self.assertAlmostEqual(hidden["nearest_depth"], 0.1 / 20, delta=2e-4)
        self.assertAlmostEqual(hidden["occluder_depth"], 0.1 / 10, delta=2e-4)
        self.close()

    def test_the_screen_shows_colourings_and_the_pyramid(self):
        def shows(at, is_right, what):
            poll(lambda: is_right(*self.display.colour_at(left + at[0], top + at[1])), what)

        wall = pixel_of((1, 1, -10), self.open())
        self.point((0, 0))
        left, top = self.display.pointer()
        for colouring in "meshlet", "LOD", "phase":
            self.press("c", colouring=colouring)
        shows(wall, lambda red, green, blue: min(red, green) > blue + 60, "the yellow of the early phase")
        self.press("c", colouring="fate")
        above = self.press("b", lambda frame: frame["eye"][1] > 1)
        hidden = pixel_of(SQUARES[HIDDEN][0], above, half_height=0.5)
        shows(hidden, lambda red, green, blue: blue > red + 60, "the blue of what is occluded")

        fine = self.press("p", lambda frame: frame["pyramid"])["pyramid"]
        self.assertAlmostEqual(fine["nearest_depth"], 0.1 / 10, delta=2e-4)
        middle = (WIDTH - round(0.18 * (WIDTH - PANEL)), HEIGHT - round(0.18 * HEIGHT))
        shows(middle, lambda red, green, blue: red > 240 > blue, "the wall in the pyramid")
        coarse = self.press("bracketright", lambda frame: frame["pyramid"]["level"] > fine["level"])["pyramid"]
        self.assertEqual(coarse["size"], [math.ceil(side / 2) for side in fine["size"]])
        self.close()

    def test_it_goes_on_after_resizing_and_minimising(self):
        self.open()
        self.press("p", lambda frame: frame["pyramid"])
        for width, height, panel in (1200, 700, PANEL), (120, 90, 60), (WIDTH, HEIGHT, PANEL):
            self.display.do("windowsize", self.window, width, height)
            self.until(size=[width - panel, height], culled_by_occlusion=1)

        self.display.do("windowminimize", "--sync", self.window)
        self.until(minimised=True)
        self.display.do("windowactivate", "--sync", self.window)
        self.until(culled_by_occlusion=1)
        # A click could miss a window that is still being put back, so wait until it takes a key.
        self.assertEqual(self.select(WALL, self.press("p", pyramid=None))["fate"], "drawn early")
        self.close()

    def test_meshlets_and_lods_with_shadows_and_multisampling(self):
        first = self.open("--lod-error", "0.125", "--shadows", "--msaa", "4", mesh=shapes.sheet(24))
        self.assertEqual(self.select(WALL, first)["fate"], "drawn early")
        full = self.press("minus", lambda frame: frame["meshlets_drawn"] > first["meshlets_drawn"])
        self.assertGreaterEqual(full["meshlets_drawn"], 2 * 24 * 24 / 64)

        # From behind, the one-sided sheets face away.
        self.display.do("keydown", "w")
        self.until(lambda frame: frame["eye"][2] < -25)
        self.display.do("keyup", "w")
        self.point((PANEL + 20, 400))
        for _ in range(2):
            self.display.do("mousedown", 1, "mousemove_relative", 523, 0, "mouseup", 1)
            self.until(lambda frame: frame["forward"][0] > 0.99 or frame["forward"][2] > 0.99)
            self.point((PANEL + 20, 400))
        self.until(lambda frame: frame["forward"][2] > 0.99 and frame["drawn"] > 0, meshlets_drawn=0)
        self.press("3", lambda frame: frame["meshlets_drawn"] > 0)
        self.close()

    def test_pages_arrive_and_have_colours(self):
        self.open("--stream", "1", "--lod-error", "0", mesh=shapes.sheet(48))
        frame = self.until(lambda frame: frame["pages_resident"] > 3, pages_wanted=0)
        self.point((0, 0))
        left, top = self.display.pointer()
        for colouring in "meshlet", "LOD", "phase", "fate", "page":
            self.press("c", colouring=colouring)
        (x, y), size = SQUARES[WALL][0][:2], 0.8 * SQUARES[WALL][1]
        corners = [pixel_of((x + u, y + v, SQUARES[WALL][0][2]), frame) for u in (-size, size) for v in (-size, size)]
        colours = lambda: {tuple(self.display.colour_at(left + at[0], top + at[1])) for at in corners}
        poll(lambda: len(colours()) > 1 and all(max(it) > min(it) + 20 for it in colours()), "several pages")
        self.close()

    def test_the_files_name_stays_text_in_the_title(self):
        self.open(name=os.fsdecode(b'scene "%s##\n\x1b[2J\xe9.gltf'))
        self.assertEqual(self.display.do("getwindowname", self.window), r'Cullis: scene "%s##\x0a\x1b[2J\xe9.gltf' "\n")
        self.close()

    def test_without_a_display_only_the_window_is_refused(self):
        nowhere = ["env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", f"XDG_RUNTIME_DIR={self.dir}"]
        result = subprocess.run([*nowhere, SCRIPT, "--window"], capture_output=True, text=True, check=False)
        self.assertEqual(result.returncode, 2, result.stderr)
        self.assertIn("--window needs a display", result.stderr)
        self.assertIn(b"libglfw", VIEWER.read_bytes())
        self.assertNotIn(b"libglfw", BINARY.read_bytes())


if __name__ == "__main__":
    unittest.main()
