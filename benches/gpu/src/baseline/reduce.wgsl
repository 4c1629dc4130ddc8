// The whole pyramid in one dispatch. A texel of level 0 is 4 x 4 pixels. A workgroup takes a tile down to one texel,
// and the last to finish takes those texels down to the top. A tile is 16 x 16 texels of the level FIRST, which is 0 or 1.
//
// What is off the screen holds 1, the nearest depth, and so never counts.

struct Constants {
    pixel: vec2<f32>,
}

struct Tiles {
    finished: atomic<u32>,
    depths: array<atomic<u32>, 1024>,
}

@group(0) @binding(10 + FIRST) var<storage, read_write> tiles: Tiles;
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
    return bitcast<f32>(atomicLoad(&tiles.depths[32u * tile.y + tile.x]));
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
    var depth = 1.0;
    for (var i = 0u; i < 1u << (2u * FIRST); i++) {
        let texel = ((16u * group.xy + own) << vec2(FIRST)) + vec2(i & 1u, i >> 1u);
        let found = of_pixels(texel);
        if FIRST != 0u {
            store(0u, texel, found);
        }
        depth = min(depth, found);
    }
    reduce(FIRST, group.xy, thread, depth);
    if thread == 0u {
        atomicStore(&tiles.depths[32u * group.y + group.x], bitcast<u32>(texels[340]));
    }
    storageBarrier();
    if thread == 0u {
        is_last = atomicAdd(&tiles.finished, 1u) + 1u == groups.x * groups.y;
    }
    if workgroupUniformLoad(&is_last) {
        atomicStore(&tiles.finished, 0u);
        let upper = min(of_tile(2u * own), of_tile(2u * own + vec2(1u, 0u)));
        let lower = min(of_tile(2u * own + vec2(0u, 1u)), of_tile(2u * own + 1u));
        reduce(FIRST + 5u, vec2(0u), thread, min(upper, lower));
    }
}
