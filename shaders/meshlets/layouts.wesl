// Trees of meshlets, and the counters of the passes over them.

import package::common::layouts::COUNT_BINS;

// A tree is made of spans, each of up to SPAN meshlets (a leaf) or SPAN nodes. A span of n is n spheres, n LinkRows,
// then n MeshletRows or NodeRows. Addresses in a span count from its first row, and wrap.
const SPAN: u32 = 32u;
const SPAN_LENGTH: u32 = 0xffu;
const SPAN_IS_LEAF: u32 = 0x100u;
// In the shape of a root. Before it are an LOD group, and a row with the address and the shape of a span. Where that
// group is accepted, all of the cut is under that span. The row's third word is zero, or the address of another group:
// where that is accepted, no page is needed.
const HAS_SHORTCUT: u32 = 0x800u;
const SHORTCUT_ROWS: u32 = 3u;
// In the shape of a root: some leaf under it is in a page.
const HAS_PAGES: u32 = 0x1000u;
// An element's radius over 2^(thinness / 2) is the least height of a triangle that its cone answers for.
const THINNESS_SHIFT: u32 = 10u;
const MAX_THINNESS: u32 = 31u;
// The mesh is drawn as lines or points.
const LINK_OVERHANGS: u32 = 0x8000u;
const PART_SHIFT: u32 = 16u;

struct LinkRow {
    // An axis and the sine of a half angle, as four signed bytes. A sine of 1 is no cone. It is negated if the
    // library has not seen the triangles, and then there is no allowance for what grows with the distance.
    cone: u32,
    // LOD groups, each a sphere and a LodGroupRow. Zero for none.
    source: u32,
    parent: u32,
    // From the top: the part's place in the mesh's list of groups, LINK_OVERHANGS, the thinness, and either a meshlet's
    // triangles or the length and SPAN_IS_LEAF of a node's span.
    size: u32,
}

struct MeshletRow {
    id: u32,
    first_index: u32,
    vertex_offset: u32,
    // A byte a corner. Zero for none. It counts from the meshlet's own sphere, so that a visit can start there.
    triangles: u32,
}

const LEADS_TO_PAGES: u32 = 0xffffffffu;

struct NodeRow {
    span: u32,
    // How many are under it.
    meshlets: u32,
    // One more than the number of the page that its leaf is in, or LEADS_TO_PAGES, or zero.
    page: u32,
    padding: u32,
}

struct LodGroupRow {
    error: f32,
    // For the cone bias: the usual spread of its meshlets, and the share of its error that must always count.
    cone: u32,
    least_weight: f32,
    padding: u32,
}

const ORDER_FRONT_TO_BACK: u32 = 1u;
const ORDER_BACK_TO_FRONT: u32 = 2u;

// Whether a host's group is drawn two-sided: always, or under each group map. Also its ORDER, and the maps that skip
// it. It takes two rows.
struct DrawGroupRow {
    maps: vec2<u32>,
    always: u32,
    order: u32,
    skipping_maps: vec2<u32>,
    padding: vec2<u32>,
}

// The meshlet passes' counters: these words, then four for each bucket (group * 2 + mirrored). Those are the meshlets
// of either phase, and then the triangles. Where a name has two words, the second is for the late phase.
const MESHLETS_KEPT: u32 = 0u;
const MESHLETS_EARLY_TRIANGLES: u32 = 2u;
const MESHLETS_LOD: u32 = 3u;
const MESHLETS_FRUSTUM: u32 = 4u;
const MESHLETS_CONE: u32 = 5u;
const MESHLETS_SIZE: u32 = 6u;
const MESHLETS_OCCLUSION: u32 = 7u;
const MESHLETS_LEAVES: u32 = 8u;
// The meshlets in those leaves.
const MESHLETS_QUEUED: u32 = 10u;
const MESHLETS_DEFERRED: u32 = 12u;
// Those under the nodes that stayed hidden.
const MESHLETS_UNDER_HIDDEN: u32 = 13u;
// A word for each level of either phase: the spans of nodes that it queued.
const MESHLETS_BRANCHES: u32 = 14u;
const MAX_TREE_HEIGHT: u32 = 9u;
const MESHLETS_LATE_TRIANGLES: u32 = 32u;
// 1 if a queue was full, so that the phase was done again depth first. Then the leaves that kept something in it.
const MESHLETS_DEPTH_FIRST: u32 = 33u;
const MESHLETS_DEPTH_FIRST_LEAVES: u32 = 35u;
const MESHLETS_TOTALS: u32 = 37u;
const_assert MESHLETS_BRANCHES + 2u * MAX_TREE_HEIGHT <= MESHLETS_LATE_TRIANGLES && MESHLETS_TOTALS <= COUNT_BINS;
// Added to a phase, it picks a bucket's triangles and not its meshlets.
const OF_TRIANGLES: u32 = 2u;
const BUCKET_STRIDE: u32 = 4u;

// The early leaves for each chain of the hash table that follows the queues.
const LEAVES_PER_CHAIN: u32 = 4u;
