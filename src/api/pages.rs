//! The calls of streaming.

use super::{Scene, View, view::with_engine};
use crate::{
    error::{Result, error},
    heap,
    ids::MeshId,
    scene::{Page, PageDesc, PageList, PageReport},
};

impl Scene {
    /// Makes a page of a [streamed](crate::MeshDesc::streamed) mesh resident. Its indices and vertices must be in place
    /// for the first frame that sees the next commit.
    ///
    /// Pages may come in any order. One is drawn once the coarser pages that it needs are resident too.
    pub fn load_page(&self, mesh: MeshId, page: u32, desc: &PageDesc<'_>) -> Result<()> {
        let paging = self.draft.lock().paging_for(mesh, page)?;
        let content = paging.prepare(page, desc, self.max_meshlet_rows())?;
        self.draft.lock().load_page((mesh, page), &paging, (content, desc.user_value))
    }

    /// Stops drawing a page, from the next commit on. Keep its memory until [`Scene::released_pages`] gives it.
    ///
    /// It fails if a finer page that is drawn needs this one.
    pub fn evict_page(&self, mesh: MeshId, page: u32) -> Result<()> {
        self.draft.lock().evict_page(mesh, page)
    }

    /// Takes up to `most` evicted pages that no unfinished frame can draw. Each is given once. Its memory is then free,
    /// and it can be loaded again. It never waits.
    ///
    /// Replacing or destroying a mesh evicts all the pages that were loaded for it.
    pub fn released_pages(&self, most: usize) -> Result<Vec<Page>> {
        // Each frame that has yet to look at the scene will see at least this version.
        let committed = self.draft.lock().version();
        let oldest = self.with_engine(|engine, id| {
            engine.retire();
            let drawn = engine.frames.drawn;
            Ok(engine.scenes.get_mut(id)?.oldest_version_in_use(drawn))
        })?;
        self.draft.lock().release_pages(oldest.map_or(committed, |oldest| oldest.min(committed)), most)
    }
}

impl View {
    /// The first `most` pages of a list, going by the newest finished cull of each of these views of one scene, and by
    /// the edits so far. Each page is there once. It never waits.
    pub fn pages(views: &[&Self], list: PageList, most: usize) -> Result<Vec<Page>> {
        let reports = with_engine(views, |engine, _, ids| {
            engine.retire();
            let mut copies = Vec::new();
            for &id in ids {
                for report in &engine.views.get(id)?.results.received.requests.reports {
                    heap::push(
                        &mut copies,
                        PageReport { pages: heap::collect(report.pages.iter().copied())?, ..*report },
                    )?;
                }
            }
            Ok(copies)
        })?;
        let draft =
            views[0].draft.upgrade().ok_or_else(|| error!(InvalidState, "the view's scene has been destroyed"))?;
        draft.lock().list_pages(&reports, list, most)
    }
}
