// Reads the scene: instances, their world spheres, cells, and the rows of its tables.

import package::bundles::views::load_copied_detail;
import super::bindings::{attributes, cells, constants, meshes, spheres, tables, transforms, view};
import super::layouts::{COARSER_BIN, SECTION_CELL_PLACES, SECTION_PLACES, SLOT_BIN, SLOT_OWN_BOUNDS, BatchRow, BinRow,
    DetailRow, MeshRecord};
import super::maths::largest;

struct Instance {
    linear: mat3x3<f32>,
    translation: vec3<f32>,
    low_translation: vec3<f32>,
    bounds: MeshRecord,
}

fn attribute_vector(at: u32) -> vec3<f32> {
    return bitcast<vec3<f32>>(vec3(attributes.at[at], attributes.at[at + 1u], attributes.at[at + 2u]));
}

fn load_info(slot: u32) -> u32 {
    return attributes.at[slot * 2u];
}

fn load_layers(slot: u32) -> u32 {
    return attributes.at[slot * 2u + 1u];
}

// What the host's lists hold for a slot.
fn user_value(slot: u32) -> u32 {
    var value = slot;
    if constants.sections.user_values != 0u {
        value ^= attributes.at[constants.sections.user_values + slot];
    }
    return value;
}

// What the commands that draw this instance alone add to their part's.
fn vertex_offset_of(slot: u32) -> u32 {
    var offset = 0u;
    if constants.sections.vertex_offsets != 0u {
        offset = attributes.at[constants.sections.vertex_offsets + slot];
    }
    return offset;
}

// Those of its mesh, unless it has its own.
fn load_bounds(slot: u32, info: u32, mesh: MeshRecord) -> MeshRecord {
    var bounds = mesh;
    if (info & SLOT_OWN_BOUNDS) != 0u {
        let at = constants.sections.own_bounds + slot * 7u;
        bounds.center = attribute_vector(at);
        bounds.extents = attribute_vector(at + 3u);
        bounds.radius = bitcast<f32>(attributes.at[at + 6u]);
    }
    return bounds;
}

fn from_rows(x: vec4<f32>, y: vec4<f32>, z: vec4<f32>, low: vec3<f32>, bounds: MeshRecord) -> Instance {
    return Instance(transpose(mat3x3(x.xyz, y.xyz, z.xyz)), vec3(x.w, y.w, z.w), low, bounds);
}

fn load_transform(slot: u32, info: u32, mesh: MeshRecord) -> Instance {
    let x = transforms.at[slot * 3u];
    let y = transforms.at[slot * 3u + 1u];
    let z = transforms.at[slot * 3u + 2u];
    let bounds = load_bounds(slot, info, mesh);
    var low = vec3(0.0);
    if constants.sections.low_translations != 0u {
        low = attribute_vector(constants.sections.low_translations + slot * 3u);
    }
    return from_rows(x, y, z, low, bounds);
}

fn load_instance(slot: u32, info: u32) -> Instance {
    return load_transform(slot, info, meshes.at[(info & SLOT_BIN) >> 1u]);
}

// The largest sum that transforming a vertex can form before the translation. Rounding errors scale with it.
fn reach(instance: Instance) -> f32 {
    let m = instance.linear;
    return largest(mat3x3(abs(m[0]), abs(m[1]), abs(m[2])) * (abs(instance.bounds.center) + instance.bounds.extents));
}

// No vector grows by more than this. Under shear the longest column is too little, so this bounds the largest
// eigenvalue of the Gram matrix by its row sums (Gershgorin), which is exact without shear, and by its trace.
fn greatest_scale(m: mat3x3<f32>) -> f32 {
    let gram = transpose(m) * m;
    let row_sums = abs(gram[0]) + abs(gram[1]) + abs(gram[2]);
    // The floor stands in for squares that underflow.
    return sqrt(max(min(largest(row_sums), gram[0].x + gram[1].y + gram[2].z), 1.0e-36));
}

// The instance's origin, seen from a point that is held in two floats. `lowest` is the least float.
fn offset_from(instance: Instance, high: vec3<f32>, low: vec3<f32>, lowest: f32) -> vec3<f32> {
    // The floats must cancel before their low parts are added. The max changes no value; it keeps a compiler from
    // regrouping the sum.
    return max(instance.translation - high, vec3(lowest)) + (instance.low_translation - low);
}

// World spheres settle most instances without the transform, which is three times the memory and scattered. A sphere
// with one of these radii is no sphere at all.
const RADIUS_FREE: f32 = -1.0;
const RADIUS_HIDDEN: f32 = -2.0;

// The low bits of a radius say how much of the sphere the box fills. With a fit of n, the box holds the ball of
// radius / 2^(n / 2) about the same centre.
const FIT_MASK: u32 = 15u;
// The box is too thin for that.
const FIT_FLAT: u32 = 14u;
// The sphere must not stand in for the box at all.
const FIT_NONE: u32 = 15u;

fn with_fit(radius: f32, fit: u32) -> f32 {
    return bitcast<f32>((bitcast<u32>(radius) | FIT_MASK) + 1u + fit);
}

fn fit_of(sphere: vec4<f32>) -> u32 {
    return bitcast<u32>(sphere.w) & FIT_MASK;
}

fn inner_radius(sphere: vec4<f32>) -> f32 {
    return select(0.0, sphere.w * exp2(-0.5 * f32(fit_of(sphere))), fit_of(sphere) < FIT_FLAT);
}

// Addresses in the buffers of cells and spheres. See CellShape.
fn section(which: u32) -> u32 {
    return 2u * constants.cells.place_room + which * constants.cells.cell_room;
}

// These give NONE where there is none.
fn slot_at(place: u32) -> u32 {
    return cells.at[place] - 1u;
}

fn place_of_slot(slot: u32) -> u32 {
    return cells.at[section(SECTION_PLACES) + slot] - 1u;
}

fn place_of_cell(cell: u32) -> u32 {
    return cells.at[section(SECTION_CELL_PLACES) + cell] - 1u;
}

fn info_address(place: u32) -> u32 {
    return constants.cells.place_room + place;
}

// Of a cell or a block. Bounds are numbered by the places of cells, and then on through the blocks.
struct Bound {
    low: vec3<f32>,
    cell: u32,
    high: vec3<f32>,
    // Of the instances that can be drawn.
    count: u32,
    is_apart: bool,
}

fn bound_of_block(block: u32) -> u32 {
    return constants.cells.cell_room + block;
}

fn bound_address(index: u32) -> u32 {
    return constants.cells.place_room + 2u * index;
}

fn load_bound(index: u32) -> Bound {
    let low = spheres.at[bound_address(index)];
    let high = spheres.at[bound_address(index) + 1u];
    return Bound(low.xyz, u32(low.w), high.xyz, u32(abs(high.w)), high.w < 0.0);
}

fn load_bin(bin: u32) -> BinRow {
    let row = tables.at[bin];
    return BinRow(row.x, row.y, row.z, row.w);
}

fn load_batch(batch: u32) -> BatchRow {
    let a = tables.at[constants.sections.batches + batch * 2u];
    let b = tables.at[constants.sections.batches + batch * 2u + 1u];
    let bin = select(b.x, b.x - COARSER_BIN + constants.sections.coarser_bins, b.x >= COARSER_BIN);
    return BatchRow(a.x, a.y, a.z, a.w, bin, b.y, b.z, b.w);
}

fn load_detail(bin: u32) -> DetailRow {
    @if(BUNDLED) let row = load_copied_detail(bin);
    @else let row = tables.at[view().detail_rows + bin];
    return DetailRow(row.x, row.y, bitcast<f32>(row.z), constants.sections.coarser_bins + row.w);
}
