"""Writes small glTF files."""

import base64
import json
import math
import struct

COMPONENT_TYPES = {"b": 5120, "B": 5121, "h": 5122, "H": 5123, "I": 5125, "f": 5126}
TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4"}

# Two units wide, facing +Z.
SQUARE = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]
SQUARE_INDICES = [0, 1, 2, 0, 2, 3]
BEHIND = (0, 0, 10)
RIGHT_ANGLE_LENS = {"type": "perspective", "perspective": {"yfov": math.pi / 2, "znear": 0.1, "zfar": 1000}}


class Gltf:
    """The methods that add something return its index. `root` is the JSON, free to be damaged."""

    def __init__(self):
        self.root = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}]}
        self.binary = b""

    def add(self, section, item):
        self.root.setdefault(section, []).append(item)
        return len(self.root[section]) - 1

    def view(self, data, **fields):
        view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data), **fields}
        self.binary += data + bytes(-len(data) % 4)
        return self.add("bufferViews", view)

    def accessor(self, elements, code="f", stride=None, **fields):
        """With a stride, the gaps hold bytes that would be NaN if they were read."""
        rows = [row if isinstance(row, tuple) else (row,) for row in elements]
        data = b"".join(struct.pack(f"<{len(row)}{code}", *row).ljust(stride or 0, b"\xff") for row in rows)
        view = self.view(data, **({"byteStride": stride} if stride else {}))
        shape = {"componentType": COMPONENT_TYPES[code], "count": len(rows), "type": TYPES[len(rows[0])]}
        return self.add("accessors", {"bufferView": view, **shape, **fields})

    def primitive(self, positions=SQUARE, indices=SQUARE_INDICES, **fields):
        """`positions` is a list or an accessor."""
        primitive = {"attributes": {"POSITION": positions if isinstance(positions, int) else self.accessor(positions)}}
        if indices:
            primitive["indices"] = self.accessor(indices, "H")
        return {**primitive, **fields}

    def mesh(self, *primitives):
        return self.add("meshes", {"primitives": list(primitives) or [self.primitive()]})

    def node(self, in_scene=True, **fields):
        node = self.add("nodes", fields)
        if in_scene:
            self.root["scenes"][0]["nodes"].append(node)
        return node

    def place(self, mesh, at, scale=1, **fields):
        scale = scale if isinstance(scale, tuple) else (scale,) * 3
        return self.node(mesh=mesh, translation=at, scale=scale, **fields)

    def camera(self, lens=RIGHT_ANGLE_LENS, **fields):
        """At the origin and looking along -Z, unless `fields` say otherwise."""
        camera = self.add("cameras", lens)
        self.node(camera=camera, **fields)
        return camera

    def text(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.binary).decode()
        buffers = {"buffers": [{"uri": uri, "byteLength": len(self.binary)}]} if self.binary else {}
        return json.dumps({**self.root, **buffers}, indent=1, ensure_ascii=False)

    def glb(self):
        text = json.dumps({**self.root, "buffers": [{"byteLength": len(self.binary)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.binary), b"BIN\0") + self.binary
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def wall_scene(origin=(0, 0, 0)):
    """Node 0 is a wall; 1 is beside it, 2 hidden by it, 3 behind the camera and 4 between the samples."""
    file = Gltf()
    square = file.mesh()
    layout = [((0, 0, -10), 5), ((15, 0, -20), 1), ((0, 0, -20), 1), (BEHIND, 1), ((0, 0, -5), 0.001)]
    for offset, scale in layout:
        file.place(square, [a + b for a, b in zip(origin, offset)], scale)
    file.camera(translation=origin)
    return file
