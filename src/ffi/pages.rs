//! Streaming.

use super::{
    arguments::{Growable, copied, fill, fill_array, handle, produce, read, required},
    constants::enumeration,
    meshlets::{convert_meshlets, cullis_meshlets, describe_meshlets, read_meshlets},
    result::{cullis_result, guard},
    scene::{cullis_mesh, cullis_part, cullis_scene},
    view::cullis_view,
};
use crate::{
    MeshId, Page, PageDesc, PageList, Part, View,
    error::{Result, ensure},
    heap,
    limits::{MAX_PARTS, MAX_VIEWS},
};

/// Where a page is, and what it holds.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct cullis_page_desc {
    pub size: u32,
    pub reserved: u32,
    /// One for a page of meshlets, and for a discrete LOD as many as it has. They say where its indices and vertices
    /// are now. The groups stay those that the mesh was created with.
    pub parts: *const cullis_part,
    pub part_count: u32,
    pub part_stride: u32,
    /// Null, or one for each part. For a page of meshlets it is as cullis_meshlets_page() gives it: `triangles`,
    /// `indices` and `vertices` start at the lowest offset of any of its meshlets, and so does the part's
    /// `first_index`. `first_id` is the id of its first meshlet.
    pub meshlets: *const cullis_meshlets,
    /// Comes back with the page in each list, as the host's slot for it might.
    pub user_value: u64,
}

// SAFETY: it is integers and pointers, and the header compiles with padding as an error.
unsafe impl Growable for cullis_page_desc {}

/// A page in a list.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct cullis_page {
    pub mesh: cullis_mesh,
    /// Its number in that mesh.
    pub number: u32,
    /// The error on the screen that it removes, over the error that the view accepts: at full detail, in pixels. It is
    /// at least that of each page that needs it. Zero if none of the views needs it.
    pub priority: f32,
    /// The last frame in which it was needed by a view whose pages have been listed. Zero if there is none.
    pub frame: u64,
    /// What it was loaded with. Zero if it is wanted.
    pub user_value: u64,
}

#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_page_list(pub u32);

impl cullis_page_list {
    /// Those that the views need and that can be loaded, from the highest priority down.
    pub const WANTED: cullis_page_list = cullis_page_list(0);
    /// Those that are resident and can go, from the lowest priority up, and then from the earliest frame. They can be
    /// evicted in that order. Those with a priority above zero are in use.
    pub const RESIDENT: cullis_page_list = cullis_page_list(1);
}

enumeration!(cullis_page_list => PageList { WANTED => Wanted, RESIDENT => Resident });

/// Fills `arrays` with one page of `meshlets`, ready for cullis_page_load(). Each array is a range of the part's, so
/// they are also what to store for that page. `positions` stays whole, and the page has no `lod_groups`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_meshlets_page(
    meshlets: *const cullis_meshlets,
    page: u32,
    arrays: *mut cullis_meshlets,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_meshlets_page", || unsafe {
        let all = convert_meshlets(&read(meshlets, "meshlets")?).map_err(|error| error.about("meshlets"))?;
        fill(arrays, "arrays", || Ok(describe_meshlets(&all.page(page)?)))
    })
}

/// Makes a page of a mesh with CULLIS_MESH_STREAMED resident. Its indices and vertices must be in place for the first
/// frame that sees the next commit.
///
/// Pages may come in any order. One is drawn once the coarser pages that it needs are resident too. It fails if the
/// page is resident, or was evicted and has not been released, or lacks the meshlets that the mesh was created with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_page_load(
    scene: *mut cullis_scene,
    mesh: cullis_mesh,
    page: u32,
    desc: *const cullis_page_desc,
) -> cullis_result {
    // SAFETY: the caller's promise, and the two parts are laid out alike.
    guard("cullis_page_load", || unsafe {
        let (scene, desc) = (&handle(scene, "scene")?.0, read(desc, "desc")?);
        super::arguments::reserved(desc.reserved, "desc")?;
        let parts = &copied(desc.parts.cast::<Part>(), desc.part_count, desc.part_stride, MAX_PARTS, "parts")?;
        let meshlets = &read_meshlets(desc.meshlets, if desc.meshlets.is_null() { 0 } else { desc.part_count })?;
        scene.load_page(
            MeshId(mesh),
            page,
            &PageDesc { parts, meshlets, user_value: desc.user_value, ..PageDesc::default() },
        )
    })
}

/// Stops drawing a page, from the next commit on. Keep its memory until cullis_scene_released_pages() gives it. It
/// fails if a finer page that is drawn needs this one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_page_evict(scene: *mut cullis_scene, mesh: cullis_mesh, page: u32) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_page_evict", || unsafe { handle(scene, "scene") }?.0.evict_page(MeshId(mesh), page))
}

/// Writes up to `capacity` evicted pages that no unfinished frame can draw, and their `count`. Each is given once. Its
/// memory is then free, and it can be loaded again. It never waits.
///
/// Replacing or destroying a mesh evicts all the pages that were loaded for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_scene_released_pages(
    scene: *mut cullis_scene,
    pages: *mut cullis_page,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_scene_released_pages", || unsafe {
        let scene = &handle(scene, "scene")?.0;
        write_pages(pages, [capacity, stride], count, |most| scene.released_pages(most))
    })
}

/// Writes the first `capacity` pages of a list, and their `count`. The list goes by the newest finished cull of each of
/// 1 to CULLIS_MAX_VIEWS views of one scene, and by the edits so far. Each page is there once. It never waits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_view_pages(
    views: *const *mut cullis_view,
    view_count: u32,
    list: cullis_page_list,
    pages: *mut cullis_page,
    capacity: u32,
    stride: u32,
    count: *mut u32,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_view_pages", || unsafe {
        ensure!(view_count as usize <= MAX_VIEWS, Limit, "view_count is {view_count}; the limit is {MAX_VIEWS}");
        let (first, list, mut all) = (required(views, "views")?, list.to_rust("list")?, Vec::<&View>::new());
        for index in 0..view_count as usize {
            let view = required(first.add(index).read_unaligned(), format_args!("views[{index}]"))?;
            heap::push(&mut all, &view.as_ref().0)?;
        }
        write_pages(pages, [capacity, stride], count, |most| View::pages(&all, list, most))
    })
}

/// It checks where they go before it calls `find`, which may take the pages for good.
///
/// # Safety
///
/// The caller's promise.
unsafe fn write_pages(
    pages: *mut cullis_page,
    [capacity, stride]: [u32; 2],
    count: *mut u32,
    find: impl FnOnce(usize) -> Result<Vec<Page>>,
) -> Result<()> {
    let convert = |&Page { mesh, number, priority, frame, user_value }: &Page| cullis_page {
        mesh: mesh.0,
        number,
        priority,
        frame,
        user_value,
    };
    if capacity != 0 {
        required(pages, "pages")?;
    }
    // SAFETY: the caller's promise, and a page has no padding.
    unsafe {
        fill_array(pages, capacity, stride, "pages", std::iter::empty())?;
        produce(count, "count", || {
            let found = find(capacity as usize)?;
            fill_array(pages, capacity, stride, "pages", found.iter().map(convert)).map(|()| found.len() as u32)
        })
    }
}
