// Reads one instance from the scene.

@group(0) @binding(auto) var<storage, read> transforms: Vectors;
@group(0) @binding(auto) var<storage, read> attributes: Words;
@group(0) @binding(auto) var<storage, read> meshes: Meshes;

struct Instance {
    linear: mat3x3<f32>,
    translation: vec3<f32>,
    low_translation: vec3<f32>,
    bounds: MeshRecord,
}

fn attribute_vector(at: u32) -> vec3<f32> {
    return bitcast<vec3<f32>>(vec3(attributes.at[at], attributes.at[at + 1u], attributes.at[at + 2u]));
}

fn load_instance(slot: u32, info: u32) -> Instance {
    let x = transforms.at[slot * 3u];
    let y = transforms.at[slot * 3u + 1u];
    let z = transforms.at[slot * 3u + 2u];

    var bounds = meshes.at[(info & SLOT_BIN) >> 1u];
    if (info & SLOT_OWN_BOUNDS) != 0u {
        let at = constants.sections.own_bounds + slot * 7u;
        bounds.center = attribute_vector(at);
        bounds.extents = attribute_vector(at + 3u);
        bounds.radius = bitcast<f32>(attributes.at[at + 6u]);
    }

    var low = vec3(0.0);
    if constants.sections.low_translations != 0u {
        low = attribute_vector(constants.sections.low_translations + slot * 3u);
    }
    return Instance(transpose(mat3x3(x.xyz, y.xyz, z.xyz)), vec3(x.w, y.w, z.w), low, bounds);
}

// The largest sum that transforming a vertex can form before the translation. Rounding errors scale with it.
fn reach(instance: Instance) -> f32 {
    let m = instance.linear;
    return largest(mat3x3(abs(m[0]), abs(m[1]), abs(m[2])) * (abs(instance.bounds.center) + instance.bounds.extents));
}
