// Sorts and prefix sums.

// A key is four words, the first the most significant. A pass of the sort orders the keys by one digit of 8 bits.
const DIGIT_BITS: u32 = 8u;
const DIGITS: u32 = 256u;
// A digit is two fields of the key, the lower one first. Each takes this many bits to describe: 7 for its first bit,
// and then its width.
const FIELD_BITS: u32 = 11u;

// The keys are counted by tile and digit, in a row of DIGITS words a tile. A tile has 2 to this power places.
const TUNED_TILE_SHIFT: u32 = 10u;
const PLAIN_TILE_SHIFT: u32 = 8u;
// Each level of sums adds up 2 to this power rows of the one before, until the top has at most so many.
const ROWS_SHIFT: u32 = 5u;
const TUNED_TOP_ROWS: u32 = 64u;
const PLAIN_TOP_ROWS: u32 = 1u;

// The bits that mark places come in cache lines, each for 2 to this power places.
const MARKS_SHIFT: u32 = 10u;

// With a digit, in the `progress` of a kernel that makes keys: they go in the second half of their buffer.
const IN_SECOND_HALF: u32 = 0x80000000u;
// Likewise: the tiles are those of the plain kernel.
const IN_PLAIN_TILES: u32 = 0x40000000u;

// Where things are in the buffers of keys and of counts, for one pass.
struct SortConstants {
    // In the view's lists.
    count_at: u32,
    room: u32,
    // NONE, or where each place has a bit that says whether it holds a key.
    marks: u32,
    // For `sum_digits`: a row of the level that it reads is for 2 to this power places.
    row_shift: u32,

    digit: u32,
    // Zero in the last pass.
    next_digit: u32,
    from_keys: u32,
    to_keys: u32,

    // The counts of this pass, of the next, and those to zero for the one after. Then their sums.
    counts: u32,
    next_counts: u32,
    spare_counts: u32,
    sums: u32,

    // NONE, or the List.bin_scale of a sort of instances whose only digit is their bin. It then writes their ranks.
    bin_scale: u32,
    padding_a: u32,
    padding_b: vec2<u32>,
}

// Each level of a tree of sums adds up blocks of 2 to this power of the level before, and is stored after it.
const BLOCK_SHIFT: u32 = 6u;

struct SumConstants {
    first: u32,
    count: u32,
    padding: vec2<u32>,
}
