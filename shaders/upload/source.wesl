// Takes the transform, bounds and life of a slot from the host's buffers, and fits its sphere. Later kernels need not
// know where an instance came from.

import package::common::bindings::{Words, attributes, constants, first_record, meshes, source_alive, transforms};
import package::common::layouts::{SLOT_ABSENT, SLOT_BIN, SLOT_OWN_BOUNDS, SLOT_SOURCED, MeshRecord};
import package::common::maths::{ULP, largest};
import package::common::scene::{from_rows, load_bounds, load_info, load_layers};
import super::fit::{Fit, fit_instance};
import super::layouts::{MAX_SCALE, MAX_TRANSLATION, SourceRecord};

var<uniform> sources: array<SourceRecord, 1>;
var<storage, read> source_transforms: Words;
var<storage, read> source_bounds: Words;

fn source() -> SourceRecord {
    return sources[first_record()];
}

// It compares the bits, since a compiler may take every float to be finite.
fn is_within(bits: vec4<u32>, limits: vec4<f32>) -> bool {
    return all((bits & vec4(0x7fffffffu)) <= bitcast<vec4<u32>>(limits));
}

// The bits of a transform's rows.
struct SourceRows {
    x: vec4<u32>,
    y: vec4<u32>,
    z: vec4<u32>,
}

fn read_row(at: u32) -> vec4<u32> {
    let step = source().column_step;
    return vec4(source_transforms.at[at], source_transforms.at[at + step], source_transforms.at[at + 2u * step],
        source_transforms.at[at + 3u * step]);
}

fn read_rows(index: u32) -> SourceRows {
    let at = source().transforms_skip + index * source().transforms_stride;
    return SourceRows(read_row(at), read_row(at + source().row_step), read_row(at + 2u * source().row_step));
}

fn is_valid(rows: SourceRows) -> bool {
    let limits = vec4(vec3(MAX_SCALE), MAX_TRANSLATION);
    return is_within(rows.x, limits) & is_within(rows.y, limits) & is_within(rows.z, limits);
}

fn is_alive(index: u32) -> bool {
    var alive = source().transforms_stride;
    if source().alive_stride != 0u {
        alive = source_alive.at[source().alive_skip + index * source().alive_stride];
    }
    return alive != 0u;
}

// The radius is negative if the host's values are not valid. Otherwise the bounds are rounded outwards.
fn read_bounds(index: u32, overhang: f32) -> MeshRecord {
    let at = source().bounds_skip + index * source().bounds_stride;
    let low_bits = vec4(source_bounds.at[at], source_bounds.at[at + 1u], source_bounds.at[at + 2u], 0u);
    let high_bits = vec4(source_bounds.at[at + 3u], source_bounds.at[at + 4u], source_bounds.at[at + 5u],
        source_bounds.at[at + 6u]);
    var bounds = MeshRecord(vec3(0.0), -1.0, vec3(0.0), overhang);
    if is_within(low_bits, vec4(MAX_SCALE)) & is_within(high_bits, vec4(MAX_SCALE)) {
        let low = bitcast<vec3<f32>>(low_bits.xyz);
        let high = bitcast<vec4<f32>>(high_bits);
        if all(low <= high.xyz) && high.w >= 0.0 {
            // The floor stands in for squares that underflow.
            let rounding = 2.0 * ULP * max(abs(low), abs(high.xyz)) + 1.0e-18;
            bounds.center = 0.5 * (low + high.xyz);
            bounds.extents = 0.5 * (high.xyz - low) + rounding;
            let around = length(bounds.extents);
            bounds.radius = select(around, min(around, high.w + length(rounding)), high.w > 0.0) * (1.0 + 8.0 * ULP);
        }
    }
    return bounds;
}

fn store_vector(at: u32, value: vec3<f32>) {
    attributes.at[at] = bitcast<u32>(value.x);
    attributes.at[at + 1u] = bitcast<u32>(value.y);
    attributes.at[at + 2u] = bitcast<u32>(value.z);
}

fn store_bounds(slot: u32, bounds: MeshRecord) {
    let at = constants.sections.own_bounds + slot * 7u;
    store_vector(at, bounds.center);
    store_vector(at + 3u, bounds.extents);
    attributes.at[at + 6u] = bitcast<u32>(max(bounds.radius, 0.0));
}

// Each axis is scaled to about 1 first, so that no product underflows.
fn is_mirrored(m: mat3x3<f32>) -> bool {
    let sizes = max(vec3(largest(abs(m[0])), largest(abs(m[1])), largest(abs(m[2]))), vec3(1.0e-30));
    return dot(m[0] / sizes.x, cross(m[1] / sizes.y, m[2] / sizes.z)) < 0.0;
}

// Most of what a slot needs from memory, so that a kernel can ask for it early.
struct Fetched {
    rows: SourceRows,
    info: u32,
    layers: u32,
}

// For a slot outside the source, the rows mean nothing.
fn fetch_slot(slot: u32) -> Fetched {
    let index = min(slot - source().first_slot, source().count - 1u);
    return Fetched(read_rows(index), load_info(slot), load_layers(slot));
}

struct Sourced {
    // False if it has been destroyed. Another instance may then have its slot.
    is_there: bool,
    info: u32,
    fit: Fit,
}

// Stores all but the sphere.
fn read_slot(slot: u32, fetched: Fetched) -> Sourced {
    let index = slot - source().first_slot;
    var rows = fetched.rows;
    if (fetched.info & SLOT_SOURCED) == 0u {
        return Sourced();
    }
    var info = fetched.info & ~(SLOT_ABSENT | 1u);
    var bounds = meshes.at[(info & SLOT_BIN) >> 1u];
    if source().bounds_stride != 0u {
        bounds = read_bounds(index, bounds.overhang);
        store_bounds(slot, bounds);
        info |= SLOT_OWN_BOUNDS;
    } else {
        bounds = load_bounds(slot, info, bounds);
    }
    // One that is absent gets zeros, which harm no shader of the host's and say that it has no motion when it comes.
    if !(is_alive(index) & is_valid(rows) & (bounds.radius >= 0.0)) {
        rows = SourceRows();
        info |= SLOT_ABSENT;
    }

    let x = bitcast<vec4<f32>>(rows.x);
    let y = bitcast<vec4<f32>>(rows.y);
    let z = bitcast<vec4<f32>>(rows.z);
    transforms.at[slot * 3u] = x;
    transforms.at[slot * 3u + 1u] = y;
    transforms.at[slot * 3u + 2u] = z;
    if constants.sections.low_translations != 0u {
        store_vector(constants.sections.low_translations + slot * 3u, vec3(0.0));
    }
    let instance = from_rows(x, y, z, vec3(0.0), bounds);
    info |= u32(is_mirrored(instance.linear));
    if info != fetched.info {
        attributes.at[slot * 2u] = info;
    }
    return Sourced(true, info, fit_instance(instance, info, fetched.layers));
}
