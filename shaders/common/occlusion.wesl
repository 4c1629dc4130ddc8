// Hi-Z occlusion. Each texel of the pyramid holds the least (farthest) depth key of the pixels under it.

import super::bindings::{cameras, is_on, pyramid, view};
import super::camera::{Footprint, divide, this_camera};
import super::layouts::{DEFER_HIDDEN, HISTORY_IS_CURRENT, NONE, TEXEL_SHIFT, TILE_LEVEL, Projection, PyramidShape};
import super::maths::floor_log2;

// Orders floats as unsigned integers, so that texels can be reduced with atomicMin.
fn ordered(key: f32) -> u32 {
    let bits = bitcast<u32>(key);
    return bits ^ (bitcast<u32>(bitcast<i32>(bits) >> 31u) | 0x80000000u);
}

fn unordered(word: u32) -> f32 {
    return bitcast<f32>(word ^ select(NONE, 0x80000000u, word >= 0x80000000u));
}

struct Level {
    start: u32,
    pitch: u32,
}

// The levels inside a tile are packed: 256, 64, 16, 4 and 1 words a tile. Each one above takes a word a tile.
fn pyramid_level(shape: PyramidShape, level: u32) -> Level {
    if level > TILE_LEVEL {
        return Level(shape.upper + (level - TILE_LEVEL - 1u) * shape.tiles, shape.tiles_across);
    }
    let before = 0x154u & ~(0x1ffu >> (2u * level));
    return Level(shape.tiles * before, shape.tiles_across << (TILE_LEVEL - level));
}

fn texel_index(shape: PyramidShape, level: u32, texel: vec2<u32>) -> u32 {
    let rows = pyramid_level(shape, level);
    return rows.start + texel.y * rows.pitch + texel.x;
}

// The texels under a rectangle, at the finest level where they are at most 4 x 4.
struct Texels {
    // The four of row 0, with the last repeated.
    columns: vec4<u32>,
    pitch: u32,
    first_row: u32,
    last_row: u32,
}

fn load_texel(index: u32) -> u32 {
    return atomicLoad(&pyramid.at[index]);
}

// Counted from the start of the view's buffer.
fn level_of(projection: Projection, level: u32) -> Level {
    let rows = pyramid_level(PyramidShape(view().tiles_across, view().tiles, projection.pyramid_upper, 0u), level);
    return Level(projection.pyramid_start + rows.start, rows.pitch);
}

fn texels_under(area: Footprint, projection: Projection) -> Texels {
    var first = vec2<u32>(clamp(area.low, vec2(0.0), projection.last_pixel)) >> vec2(TEXEL_SHIFT);
    var last = vec2<u32>(clamp(area.high, vec2(0.0), projection.last_pixel)) >> vec2(TEXEL_SHIFT);
    var level = floor_log2(max(last.x - first.x, last.y - first.y) | 2u) - 1u;
    level += u32(any((last >> vec2(level)) - (first >> vec2(level)) > vec2(3u)));
    first >>= vec2(level);
    last >>= vec2(level);
    let rows = level_of(projection, level);
    return Texels(rows.start + min(first.x + vec4(0u, 1u, 2u, 3u), vec4(last.x)), rows.pitch, first.y, last.y);
}

fn farthest_in_row(texels: Texels, row: u32) -> u32 {
    let at = texels.columns + row * texels.pitch;
    return min(min(load_texel(at.x), load_texel(at.y)), min(load_texel(at.z), load_texel(at.w)));
}

// Whether every pixel that a bounded footprint touches holds something nearer.
fn is_hidden(area: Footprint, projection: Projection) -> bool {
    let texels = texels_under(area, projection);
    let key = ordered(area.nearest);
    for (var y = texels.first_row; y <= texels.last_row; y++) {
        if key >= farthest_in_row(texels, y) {
            return false;
        }
    }
    return true;
}

// Whether a point in clip space is on the screen and in front of its finest texel. No test of bounds that hold such a
// point can call them hidden, so this one read stands in for the whole test.
fn is_in_sight(point: vec4<f32>, projection: Projection) -> bool {
    let is_on_screen = all(abs(point.xy) < point.ww);
    let projected = select(vec3(0.0), divide(point), is_on_screen);
    let position = projected.xy * projection.pixel_scale + projection.pixel_bias;
    let pixel = vec2<u32>(clamp(position, vec2(0.0), projection.last_pixel));
    let rows = level_of(projection, 0u);
    let texel = load_texel(rows.start + (pixel.y >> TEXEL_SHIFT) * rows.pitch + (pixel.x >> TEXEL_SHIFT));
    return is_on_screen & (ordered(projected.z * projection.key_scale + projection.key_bias) >= texel);
}

// Whether the camera's pyramid hides a footprint that was projected with its history.
fn was_hidden(area: Footprint) -> bool {
    let history = cameras[this_camera()].history;
    if !area.bounded {
        return false;
    }
    // The history knows nothing past its edges. The late phase can settle that; without one, draw.
    let end = history.last_pixel + 1.0;
    if is_on(DEFER_HIDDEN) {
        if any(area.high < vec2(0.0)) || any(area.low > end) {
            return true;
        }
    } else if !is_on(HISTORY_IS_CURRENT) && (any(area.low < vec2(0.0)) || any(area.high > end)) {
        return false;
    }
    return is_hidden(area, history);
}
