"""Dense meshes, as positions and indices. Front faces run counter-clockwise."""

import math


def grid(surface, columns, rows, closed=False):
    """`surface` maps the unit square to space. If it is `closed`, opposite edges share their vertices."""
    across, down = (columns, rows) if closed else (columns + 1, rows + 1)
    positions = [surface(x / columns, y / rows) for y in range(down) for x in range(across)]
    corners = [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)]
    cells = [(x, y) for y in range(rows) for x in range(columns)]
    return positions, [(y + dy) % down * across + (x + dx) % across for x, y in cells for dx, dy in corners]


def sheet(cells=32):
    """Two units wide, facing +Z."""
    return grid(lambda u, v: (2 * u - 1, 2 * v - 1, 0), cells, cells)


def panels(across=5, cells=4):
    """Separate panels, one unit wide, in the XY plane. Each is two one-sided sheets, back to back and 0.001 apart."""
    positions, indices = [], []
    for index in range(2 * across * across):
        panel, is_back = divmod(index, 2)
        left, bottom = (1.25 * (place - across / 2) for place in divmod(panel, across))
        points, corners = grid(lambda u, v: (left + u, bottom + v, -0.001 * is_back), cells, cells)
        indices += [len(positions) + corner for corner in (corners[::-1] if is_back else corners)]
        positions += points
    return positions, indices


def torus(columns=192, rows=96):
    """Closed, two units wide, about the Z axis."""

    def surface(u, v):
        around, within = 2 * math.pi * u, 2 * math.pi * v
        reach = 0.65 + 0.35 * math.cos(within)
        return reach * math.cos(around), reach * math.sin(around), 0.35 * math.sin(within)

    return grid(surface, columns, rows, closed=True)
