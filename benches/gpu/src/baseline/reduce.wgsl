// The whole pyramid in one dispatch. A texel of level 0 is 4 x 4 pixels. A workgroup takes 16 x 16 of those down to one
// texel, and the last to finish takes those texels down to the top. A side has 32 tiles, or with IS_LARGE 64.
//
// What is off the screen holds 1, the nearest depth, and so never counts.

struct Constants {
    pixel: vec2<f32>,
}

struct Tiles {
    finished: atomic<u32>,
    depths: array<atomic<u32>, 4096>,
}

@group(0) @binding(10 + IS_LARGE) var<storage, read_write> tiles: Tiles;
var<immediate> constants: Constants;

var<workgroup> texels: array<f32, 341>;
var<workgroup> is_last: bool;

fn of_pixels(texel: vec2<u32>) -> f32 {
    let low = (vec2<f32>(4u * texel) + 1.0) * constants.pixel;
    let high = low + 2.0 * constants.pixel;
    return min(
        min(farthest(low, 0.0), farthest(vec2(high.x, low.y), 0.0)),
        min(farthest(high, 0.0), farthest(vec2(low.x, high.y), 0.0)),
    );
}

fn of_tile(tile: vec2<u32>) -> f32 {
    return bitcast<f32>(atomicLoad(&tiles.depths[64u * tile.y + tile.x]));
}

// A texel of level 5.
fn of_tiles(texel: vec2<u32>) -> f32 {
    let upper = min(of_tile(2u * texel), of_tile(2u * texel + vec2(1u, 0u)));
    return min(upper, min(of_tile(2u * texel + vec2(0u, 1u)), of_tile(2u * texel + 1u)));
}

// Writes a level of `side` x `side` texels, from the one that starts at `above` in the workgroup's memory.
fn halve(level: u32, tile: vec2<u32>, thread: u32, side: u32, above: u32) {
    workgroupBarrier();
    if thread < side * side {
        let at = vec2(thread % side, thread / side);
        let first = above + 4u * side * at.y + 2u * at.x;
        let below = first + 2u * side;
        let depth = min(min(texels[first], texels[first + 1u]), min(texels[below], texels[below + 1u]));
        texels[above + 4u * side * side + thread] = depth;
        store(level, tile * side + at, depth);
    }
}

// Writes five levels, given each thread's texel of the first.
fn reduce(level: u32, tile: vec2<u32>, thread: u32, depth: f32) {
    store(level, 16u * tile + vec2(thread % 16u, thread / 16u), depth);
    texels[thread] = depth;
    halve(level + 1u, tile, thread, 8u, 0u);
    halve(level + 2u, tile, thread, 4u, 256u);
    halve(level + 3u, tile, thread, 2u, 320u);
    halve(level + 4u, tile, thread, 1u, 336u);
}

@compute @workgroup_size(256)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(num_workgroups) groups: vec3<u32>,
) {
    let own = vec2(thread % 16u, thread / 16u);
    reduce(0u, group.xy, thread, of_pixels(16u * group.xy + own));
    if thread == 0u {
        // No depth has all its bits set. Waiting for the old one orders the two, and is cheaper than a barrier.
        let old = atomicExchange(&tiles.depths[64u * group.y + group.x], bitcast<u32>(texels[340]));
        is_last = atomicAdd(&tiles.finished, u32(old != 0xffffffffu)) + 1u == groups.x * groups.y;
    }
    if workgroupUniformLoad(&is_last) {
        atomicStore(&tiles.finished, 0u);
        if IS_LARGE == 0u {
            reduce(5u, vec2(0u), thread, of_tiles(own));
            return;
        }
        let four = vec4(of_tiles(2u * own), of_tiles(2u * own + vec2(1u, 0u)), of_tiles(2u * own + vec2(0u, 1u)),
            of_tiles(2u * own + 1u));
        for (var i = 0u; i < 4u; i++) {
            store(5u, 2u * own + vec2(i & 1u, i >> 1u), four[i]);
        }
        reduce(6u, vec2(0u), thread, min(min(four.x, four.y), min(four.z, four.w)));
    }
}
