// Hi-Z occlusion. Each texel of the pyramid holds the least (farthest) depth key of the pixels under it.

import super::bindings::{cameras, is_on, pyramid, view};
import super::camera::{Footprint, divide, this_camera};
import super::layouts::{CENTERED_SAMPLES, DEFER_HIDDEN, GUESS_OCCLUDERS, HISTORY_IS_CURRENT, NONE, TEXEL_SHIFT,
    TILE_LEVEL, TILE_WORDS, Projection, PyramidShape};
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

// A split divides the 16 pixels of a texel of level 0 into the far and the near ones. Its low half has a bit for each
// far pixel, row by row. Its high half says how much nearer than the texel the others are, as a small float.
const SPLIT_DIGITS: u32 = 11u;

fn pack_split(far_pixels: u32, step: u32) -> u32 {
    let exponent = floor_log2((step >> (SPLIT_DIGITS - 1u)) | 1u);
    return far_pixels | (((exponent << SPLIT_DIGITS) | (step >> exponent)) << 16u);
}

// The farthest of some of a texel's pixels.
fn farthest_of(texel: u32, split: u32, pixels: u32) -> u32 {
    let step = ((split >> 16u) % (1u << SPLIT_DIGITS)) << (split >> (16u + SPLIT_DIGITS));
    return texel + select(0u, step, (split & pixels) == 0u);
}

fn load_split(texel: u32) -> u32 {
    return load_texel(TILE_WORDS * view().tiles + texel);
}

// The first and the last pixel in which a footprint may cover a sample. There is at least one.
fn pixels_under(area: Footprint, projection: Projection) -> vec4<u32> {
    let inset = select(0.0, 0.499, is_on(CENTERED_SAMPLES));
    let a = min(area.low + inset, area.high);
    let b = max(area.high - inset, area.low);
    return vec4<u32>(clamp(vec4(min(a, b), max(a, b)), vec4(0.0), projection.last_pixel.xyxy));
}

// The finest level at which at most 2 to the power `shift` texels a side cover those pixels.
fn level_for(pixels: vec4<u32>, shift: u32) -> u32 {
    let ends = pixels >> vec4(TEXEL_SHIFT);
    let level = floor_log2((max(ends.z - ends.x, ends.w - ends.y) >> (shift - 1u)) | 1u);
    return level + u32(any((ends.zw >> vec2(level)) - (ends.xy >> vec2(level)) >= vec2(1u << shift)));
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
    let pixels = pixels_under(area, projection);
    let level = level_for(pixels, 2u);
    let ends = pixels >> vec4(TEXEL_SHIFT + level);
    let rows = level_of(projection, level);
    return Texels(rows.start + min(ends.x + vec4(0u, 1u, 2u, 3u), ends.zzzz), rows.pitch, ends.y, ends.w);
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

// The bits of the four pixels from `start` on that are between `first` and `last`.
fn run_within(start: u32, first: u32, last: u32) -> u32 {
    return (15u << (first - min(first, start))) & (15u >> (3u - min(last - start, 3u)));
}

// A row of texels under a footprint.
struct TexelRow {
    start: u32,
    // Of a split: the first pixel of each row that is covered.
    down: u32,
    // The first and the last column of pixels.
    columns: vec2<u32>,
    has_splits: bool,
}

fn farthest_at(row: TexelRow, x: u32) -> u32 {
    var split = 0u;
    if row.has_splits {
        split = load_split(row.start + x);
    }
    return farthest_of(load_texel(row.start + x), split, row.down * run_within(4u * x, row.columns.x, row.columns.y));
}

const CLOSE_SHIFT: u32 = 3u;

// The farthest key under a footprint, from up to 8 x 8 texels and at level 0 their splits. It stops at the first that
// is no more than `enough`.
fn farthest_closely(area: Footprint, projection: Projection, enough: u32) -> u32 {
    let pixels = pixels_under(area, projection);
    let level = level_for(pixels, CLOSE_SHIFT);
    let ends = pixels >> vec4(TEXEL_SHIFT + level);
    let rows = level_of(projection, level);
    var farthest = NONE;
    var at = ends.xy;
    while at.y <= ends.w && farthest > enough {
        // Each bit of the run becomes the first bit of a row.
        let run = run_within(4u * at.y, pixels.y, pixels.w);
        let down = (run | (run << 3u) | (run << 6u) | (run << 9u)) & 0x1111u;
        let row = TexelRow(rows.start + at.y * rows.pitch, down, pixels.xz, level == 0u);
        let x = min(at.x + vec4(0u, 1u, 2u, 3u), ends.zzzz);
        farthest = min(farthest, min(farthest_at(row, x.x), farthest_at(row, x.y)));
        farthest = min(farthest, min(farthest_at(row, x.z), farthest_at(row, x.w)));
        at = select(vec2(ends.x, at.y + 1u), vec2(at.x + 4u, at.y), at.x + 4u <= ends.z);
    }
    return farthest;
}

// As `is_hidden`. It reads more and hides more, and is for the box of an instance.
fn is_hidden_closely(area: Footprint, projection: Projection) -> bool {
    return farthest_closely(area, projection, ordered(area.nearest)) > ordered(area.nearest);
}

// From clip space to texels of level 0 and keys, all still to be divided by w.
fn in_texels(point: vec4<f32>, projection: Projection) -> vec4<f32> {
    let pixels = point.xy * projection.pixel_scale + point.w * projection.pixel_bias;
    let key = point.z * projection.key_scale + point.w * projection.key_bias;
    return vec4(pixels / f32(1u << TEXEL_SHIFT), key, point.w);
}

// Whether such a point is on the screen and in front of its texel. The test of bounds about it would hardly hide them,
// so this stands in for that test.
fn is_before_texel(point: vec4<f32>, projection: Projection) -> bool {
    let projected = divide(point);
    let end = (projection.last_pixel + 1.0) / f32(1u << TEXEL_SHIFT);
    let is_on_screen = (point.w > 0.0) & all(projected.xy >= vec2(0.0)) & all(projected.xy < end);
    let rows = level_of(projection, 0u);
    let index = select(0u, u32(projected.y) * rows.pitch + u32(projected.x), is_on_screen);
    return is_on_screen & (ordered(projected.z) >= load_texel(rows.start + index));
}

// The same for a point in clip space and its own pixel, which stands in for `is_hidden_closely`.
fn is_in_sight(point: vec4<f32>, projection: Projection) -> bool {
    let is_on_screen = all(abs(point.xy) < point.ww);
    let projected = select(vec3(0.0), divide(point), is_on_screen);
    let position = projected.xy * projection.pixel_scale + projection.pixel_bias;
    let pixel = vec2<u32>(clamp(position, vec2(0.0), projection.last_pixel));
    let rows = level_of(projection, 0u);
    let index = rows.start + (pixel.y >> TEXEL_SHIFT) * rows.pitch + (pixel.x >> TEXEL_SHIFT);
    let farthest = farthest_of(load_texel(index), load_split(index), 1u << (pixel.y % 4u * 4u + pixel.x % 4u));
    return is_on_screen & (ordered(projected.z * projection.key_scale + projection.key_bias) >= farthest);
}

// Without a history, an instance is drawn early if its rectangle has this share of the viewport's area.
const OCCLUDER_SHARE: f32 = 1.0 / 1024.0;

// What is known of a footprint that was projected with the camera's history, before its pyramid is read.
struct Presumption {
    is_settled: bool,
    is_hidden: bool,
}

fn presume(area: Footprint) -> Presumption {
    let end = cameras[this_camera()].history.last_pixel + 1.0;
    var it = Presumption(true, false);
    if is_on(GUESS_OCCLUDERS) {
        let size = area.high - area.low;
        it.is_hidden = size.x * size.y < OCCLUDER_SHARE * end.x * end.y;
    } else if is_on(DEFER_HIDDEN) {
        // The history knows nothing past its edges. The late phase can settle that; without one, draw.
        it = Presumption(any(area.high < vec2(0.0)) || any(area.low > end), true);
    } else {
        it.is_settled = !is_on(HISTORY_IS_CURRENT) && (any(area.low < vec2(0.0)) || any(area.high > end));
    }
    return Presumption(it.is_settled || !area.bounded, it.is_hidden && area.bounded);
}

// Whether the camera's pyramid hides such a footprint.
fn was_hidden(area: Footprint) -> bool {
    let it = presume(area);
    if it.is_settled {
        return it.is_hidden;
    }
    return is_hidden(area, cameras[this_camera()].history);
}

// This is a function of its own, since FXC takes long over code that it then drops.
fn was_hidden_closely(area: Footprint) -> bool {
    let it = presume(area);
    if it.is_settled {
        return it.is_hidden;
    }
    return is_hidden_closely(area, cameras[this_camera()].history);
}
