// What the request pass works in, and what it reports.

import package::meshlets::layouts::MAX_TREE_HEIGHT;

// Its memory starts with these words: how many pages are needed, and how many visits each level of the trees has. Then
// come the priority of each of the scene's pages, the list of those that are needed, and two queues of visits that the
// levels use in turn.
const REQUESTS_COUNT: u32 = 0u;
const REQUESTS_VISITS: u32 = 1u;
const REQUESTS_PRIORITIES: u32 = 16u;
const_assert REQUESTS_VISITS + MAX_TREE_HEIGHT < REQUESTS_PRIORITIES;
const WORDS_PER_PAGE_VISIT: u32 = 2u;

// The report has the pages that were needed and the most visits of any level, given room. Then each page that it has
// room for is two words: its number and its priority.
const REQUESTS_REPORTED: u32 = 2u;

// A discrete LOD that is streamed. A mesh has a row for each, from the coarsest on.
struct LodPageRow {
    // Of the next coarser LOD. Where that is accepted, this one is not needed.
    threshold: f32,
    page: u32,
    is_last: u32,
    padding: u32,
}
