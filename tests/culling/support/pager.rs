//! The host's side of a streamed mesh. Each load puts the page's geometry in a new place.

use super::{cuts::paged, *};
use cullis::{Camera, Detail, MeshId, NO_LOD_GROUP, Page, PageDesc, PageList, Part, View};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::LazyLock;

/// 19,200 triangles in small meshlets.
pub static BALL: LazyLock<Shape> = LazyLock::new(|| paged(&Shape::ball(20, 0.2), 16, 400));

/// In pixels: an error at which [`BALL`] needs most of its pages from near by.
pub const FINE: f32 = 0.25;

pub struct Pager {
    pub id: MeshId,
    pub mesh: Mesh,
    /// Where each page is that has been loaded and not evicted.
    pub places: BTreeMap<u32, Vec<Part>>,
}

impl Pager {
    pub fn new(world: &mut World, mesh: impl Into<Mesh>) -> Self {
        let mesh = Mesh { streamed: true, ..mesh.into() };
        Self { id: world.compound(mesh.clone()), mesh, places: BTreeMap::new() }
    }

    /// For each page of meshlets: its part, and its number there.
    fn meshlet_pages(&self) -> Vec<(usize, u32)> {
        let pages = |(part, shape): (usize, &Shape)| (0..shape.page_count()).map(move |page| (part, page));
        self.mesh.shapes.iter().enumerate().flat_map(pages).collect()
    }

    pub fn try_load(&mut self, world: &mut World, page: u32) -> cullis::Result<()> {
        let (parts, meshlets) = if let Some(&(part, own)) = self.meshlet_pages().get(page as usize) {
            let shape = &self.mesh.shapes[part];
            let indices = shape.indices[shape.page_corners(own)].to_vec();
            let moved = world.append(&Shape { indices, ..Shape::default() });
            let vertex_offset = world.parts(self.id).1[part].vertex_offset;
            (vec![Part { vertex_offset, ..moved }], vec![shape.import().page(own)?])
        } else {
            let shapes = &self.mesh.shapes[self.mesh.parts_of(page as usize)];
            shapes.iter().map(|shape| (world.append(shape), shape.import())).unzip()
        };
        let desc = PageDesc { parts: &parts, meshlets: &meshlets, user_value: tag(page), ..PageDesc::default() };
        world.scene.load_page(self.id, page, &desc)?;
        self.places.insert(page, parts);
        Ok(())
    }

    #[track_caller]
    pub fn load(&mut self, world: &mut World, pages: impl IntoIterator<Item = u32>) {
        for page in pages {
            self.try_load(world, page).unwrap();
        }
    }

    pub fn evict(&mut self, world: &World, page: u32) -> cullis::Result<()> {
        world.scene.evict_page(self.id, page).map(|()| drop(self.places.remove(&page)))
    }

    /// Loads what the view wants, and gives the numbers.
    pub fn serve(&mut self, world: &mut World, view: &View) -> Vec<u32> {
        let pages = Vec::from_iter(wanted(view).iter().filter(|it| it.mesh == self.id).map(|it| it.number));
        self.load(world, pages.iter().copied());
        pages
    }

    /// The pages of a mesh of one part that are resident together with all that they need.
    pub fn drawn(&self) -> BTreeSet<u32> {
        self.places.keys().fold(BTreeSet::from([0]), |mut drawn, &page| {
            drawn.extend(self.mesh.shapes[0].needs(page).is_subset(&drawn).then_some(page));
            drawn
        })
    }
}

/// It allows that error in pixels, and its depth starts empty.
pub fn viewer<'r>(world: &World<'r>, camera: Camera, pixels: f32) -> Viewer<'r> {
    let mut viewer = lods::viewer(world, camera);
    viewer.cull.detail = Some(Detail { pixels, ..Detail::default() });
    viewer.paint(|_, _, _| camera.far_depth());
    viewer
}

/// The user value that a page is loaded with.
pub fn tag(page: u32) -> u64 {
    u64::from(page) << 33 | 1
}

pub fn wanted(view: &View) -> Vec<Page> {
    View::pages(&[view], PageList::Wanted, usize::MAX).unwrap()
}

pub fn resident(view: &View) -> Vec<Page> {
    View::pages(&[view], PageList::Resident, usize::MAX).unwrap()
}

pub fn numbers(pages: &[Page]) -> Vec<u32> {
    pages.iter().map(|page| page.number).collect()
}

impl Shape {
    pub fn page_count(&self) -> u32 {
        self.meshlets.pages.len() as u32
    }

    pub fn page_of(&self, meshlet: u32) -> u32 {
        self.meshlets.pages.partition_point(|&first| first <= meshlet) as u32 - 1
    }

    pub fn page_meshlets(&self, page: u32) -> Range<usize> {
        let end = self.meshlets.pages.get(page as usize + 1).copied().unwrap_or(self.meshlet_count());
        self.meshlets.pages[page as usize] as usize..end as usize
    }

    pub fn page_corners(&self, page: u32) -> Range<usize> {
        let ranges = &self.meshlets.index_ranges[self.page_meshlets(page)];
        ranges[0][0] as usize..ranges[ranges.len() - 1].iter().sum::<u32>() as usize
    }

    pub fn page_groups(&self, page: u32) -> BTreeSet<u32> {
        self.meshlets.parents[self.page_meshlets(page)].iter().copied().filter(|&it| it != NO_LOD_GROUP).collect()
    }

    /// The other pages with meshlets that were made from this one's groups.
    pub fn needs(&self, page: u32) -> BTreeSet<u32> {
        let groups = self.page_groups(page);
        let made = (0..).zip(&self.meshlets.sources).filter(|(_, source)| groups.contains(source));
        made.map(|(meshlet, _)| self.page_of(meshlet)).filter(|&other| other != page).collect()
    }
}
