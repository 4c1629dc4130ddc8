//! The request pass, which finds the pages that a view needs. It runs once a cull, when the most is known of depth.
//!
//! Its room follows what recent culls needed. One that runs short reports only some of its pages, which delays a load
//! by a few frames and loses no geometry.

use super::common::{GpuScene, Needs, Phase, Planner, Shader, Size};
use crate::{
    error::Result,
    gpu::{REQUESTS_PRIORITIES, REQUESTS_REPORTED, SPAN, ViewRecord, WORDS_PER_PAGE_VISIT},
    plan::{Region, Role},
    scene::{PageReport, Summary},
};

/// The least room for pages in the report, and for visits in each queue.
const LEAST_PAGES: u32 = 1 << 10;
const LEAST_VISITS: u32 = 1 << 14;

#[derive(Clone, Copy, Debug, Default)]
pub struct RequestPass {
    pub memory: Option<Region>,
    /// From the newest report.
    pub demand: Demand,
    /// From this frame on, the view's culls have differed only in what was resident.
    same_since: u64,
    /// Since the last cull: some pages have come or gone, and the view may need one of those.
    has_other_pages: bool,
    has_other_cut: bool,
}

/// The room that a cull could have used.
#[derive(Clone, Copy, Debug, Default)]
pub struct Demand {
    pages: u32,
    visits: u32,
    /// It had less.
    pub was_short: bool,
}

/// What a cull will send back.
#[derive(Clone, Copy, Debug)]
pub struct RequestReport {
    pub words: Region,
    version: u64,
    visit_room: u32,
}

/// What a view's culls have sent back.
#[derive(Debug, Default)]
pub struct Requests {
    /// The newest that is whole, and any newer one that is not.
    pub reports: [PageReport; 2],
    pub demand: Demand,
}

impl RequestPass {
    /// Whether the outputs draw anything that is streamed.
    pub fn has_work(summary: &Summary, needs: &Needs) -> bool {
        let details = &summary.layouts.details;
        (details.streams_lods && needs.draws) || (details.page_height != 0 && needs.meshlets.is_some())
    }

    /// Some pages, which are sorted, have come or gone. `requests` is given if they hold all that the view could draw.
    pub fn note_pages(&mut self, pages: &[u32], requests: Option<&Requests>) {
        let report = requests.map(|it| &it.reports[0]).filter(|report| report.frame >= self.same_since);
        self.has_other_pages = true;
        self.has_other_cut |= report.is_none_or(|it| it.pages.iter().any(|page| pages.binary_search(&page[0]).is_ok()));
    }

    /// Whether one more of the same cull may draw or report anything else.
    pub fn would_change(&self) -> bool {
        self.has_other_cut || self.demand.was_short
    }

    /// For each cull. Says whether every page is as it was in the last, so that its result names none that is absent.
    pub fn begin(&mut self, frame: u64, is_same_cull: bool) -> bool {
        (self.same_since, self.has_other_cut) = (if is_same_cull { self.same_since } else { frame }, false);
        !std::mem::take(&mut self.has_other_pages)
    }

    pub fn prepare(
        &mut self,
        planner: &mut Planner<'_>,
        scene: GpuScene<'_>,
        needs: &Needs,
        view: &mut ViewRecord,
    ) -> Result<()> {
        let room = |needed: u32, least: u32, most: u64| {
            (2 * u64::from(needed)).next_power_of_two().max(least.into()).min(most) as u32
        };
        let most_visits = needs.meshlets.map_or(0, |_| scene.summary.layouts.details.page_branches);
        view.page_count = scene.summary.page_count;
        view.page_room = room(self.demand.pages, LEAST_PAGES, view.page_count.into());
        view.page_visit_room = room(
            self.demand.visits,
            LEAST_VISITS,
            most_visits.min(planner.settings.device.max_binding / 32).min(1 << 24),
        );
        let words =
            REQUESTS_PRIORITIES + view.page_count + view.page_room + 2 * WORDS_PER_PAGE_VISIT * view.page_visit_room;
        planner.check_binding("the requests for pages take", 4 * u64::from(words))?;
        // Rounded up, so that a growing scene seldom needs a new buffer.
        planner.make_room(
            &mut self.memory,
            (4 * u64::from(words)).next_power_of_two().min(planner.settings.device.max_binding / 4 * 4),
        );
        Ok(())
    }

    /// Goes over the instances that are drawn, and so needs the view's lists to itself.
    pub fn plan_instances(&self, planner: &mut Planner<'_>, phase: &Phase<'_>) {
        let Some(memory) = self.memory else { return };
        planner.fill_words(memory, 0, REQUESTS_PRIORITIES + phase.cull.record.page_count, 0);
        planner.barrier();
        phase.with(&[(Role::Scratch, memory)]).dispatch(planner, Shader::FindPages, phase.scene.summary.instance_count);
    }

    /// The rest, after a barrier. It writes nothing that another pass uses.
    pub fn plan_trees(&self, planner: &mut Planner<'_>, phase: &Phase<'_>) -> Option<RequestReport> {
        let (summary, view, memory) = (phase.scene.summary, &phase.cull.record, self.memory?);
        let words = planner.plan.readback(REQUESTS_REPORTED + 2 * view.page_room);
        let own = [(Role::Scratch, memory), (Role::Report, words)];
        let phase = phase.with(&own);
        let visits = view.page_visit_room.min(self.demand.visits.saturating_mul(2).max(LEAST_VISITS / 16));
        for level in (0..summary.layouts.details.page_height).filter(|_| visits != 0) {
            phase.at(level).dispatch(planner, Shader::RequestPages, Size::Threads(u64::from(visits) * u64::from(SPAN)));
            planner.barrier();
        }
        phase.dispatch(planner, Shader::ReportPages, view.page_room);
        Some(RequestReport { words, version: summary.version, visit_room: view.page_visit_room })
    }
}

impl RequestReport {
    /// Without the memory for it, the last report stays.
    pub fn read(&self, words: &[u32], frame: u64, requests: &mut Requests) {
        let (pages, visits) = (words[0], words[1]);
        let listed = words[REQUESTS_REPORTED as usize..].as_chunks().0;
        let was_short = pages as usize > listed.len() || visits > self.visit_room;
        let (listed, report) =
            (&listed[..listed.len().min(pages as usize)], &mut requests.reports[usize::from(was_short)]);
        if crate::heap::reserve(&mut report.pages, listed.len()).is_ok() {
            listed.clone_into(&mut report.pages);
            (report.frame, report.version) = (frame, self.version);
            if !was_short {
                requests.reports[1].pages.clear();
            }
        }
        requests.demand = Demand { pages, visits, was_short };
    }
}
