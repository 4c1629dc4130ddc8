// Sorts and prefix sums.

// A sort's buffer has two halves of keys, used in turn. A key is four words, the first the most significant. The first
// pass merges this many keys, and each later one this many runs.
const FIRST_WAYS: u32 = 64u;
const WAYS: u32 = 4u;

// Each level of a tree of sums adds up blocks of 2 to this power of the level before, and is stored after it.
const BLOCK_SHIFT: u32 = 6u;

struct SumConstants {
    first: u32,
    count: u32,
    padding: vec2<u32>,
}
