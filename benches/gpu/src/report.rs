//! The table and the JSON.

use cullis::Statistics;
use cullis_test_host::Gpu;
use serde_json::{Map, Value, json};

use crate::figure::{Figure, Part};
use crate::floor::Floor;
use crate::options::{FRAMES_TO_QUOTE, Options};
use crate::rows::{Goal, Row};
use crate::run::Outcome;
use crate::sweep::{Point, WORKLOADS};
use crate::timing::SCREEN;

const COMMIT: &str = env!("CULLIS_COMMIT");
/// "true" if the sources differed from the commit.
const DIRTY: &str = env!("CULLIS_DIRTY");

pub struct Report<'a> {
    pub gpu: &'a Gpu,
    pub options: &'a Options,
}

impl Report<'_> {
    /// A time is a limit on an H100, and says nothing of another device. A ratio is judged wherever it is measured.
    /// No target is for a shrunk scene.
    fn holds(&self, row: &Row, outcome: &Outcome) -> Option<bool> {
        let holds = match (row.goal, outcome) {
            (Goal::Time { must_us, .. }, Outcome::Measured(measured)) => {
                self.gpu.name().contains("H100").then_some(measured.ours.times.median_us <= must_us)
            }
            (goal, _) => goal.is_met_by(outcome.figure()?),
        };
        holds.filter(|_| self.options.shrink == 1)
    }

    /// Why the figures are not fit to quote, if they are not.
    pub fn warning(&self) -> Option<String> {
        let Options { shrink, frames, .. } = *self.options;
        let why = match (shrink, frames) {
            (1, FRAMES_TO_QUOTE..) => return None,
            (1, _) => format!("they are of fewer than {FRAMES_TO_QUOTE} frames"),
            _ => format!("the scenes are shrunk {shrink} times"),
        };
        Some(format!("These figures are not fit to quote: {why}."))
    }

    pub fn plot_title(&self) -> String {
        self.gpu.name() + if self.warning().is_some() { " (not fit to quote)" } else { "" }
    }

    fn kernels(&self) -> &'static str {
        if self.options.plain { "plain" } else { "tuned" }
    }

    pub fn heading(&self) -> String {
        let dirty = if DIRTY == "true" { " with uncommitted changes" } else { "" };
        let columns = columns([
            "row",
            "ours",
            "p10..p90",
            "baseline",
            "ratio",
            "floor",
            "must",
            "holds",
            "visible",
            "by baseline",
        ]);
        let cells = if self.options.no_cells { ", no cells" } else { "" };
        let warning = self.warning().map(|warning| format!("\n{warning}")).unwrap_or_default();
        let columns = if self.options.rows.is_empty() { String::new() } else { format!("\n\n{columns}") };
        format!(
            "{}, {} kernels{cells}, commit {COMMIT}{dirty}\n\
             Microseconds, median of {} frames. Floor and must are for an H100. A must with <= or >= is for the \
             row's value.{warning}{columns}",
            self.gpu.name(),
            self.kernels(),
            self.options.frames,
        )
    }

    pub fn lines(&self, row: &Row, outcome: &Outcome) -> String {
        let holds = yes_or_no(self.holds(row, outcome));
        let must = &match row.goal {
            Goal::Time { must_us, .. } => format!("{must_us:.1}"),
            Goal::AtMost { must, .. } => format!("<={must}"),
            Goal::AtLeast { must } => format!(">={must}"),
            Goal::None => "-".into(),
        };
        let measured = match outcome {
            Outcome::Measured(measured) => measured,
            Outcome::Counted(figure) => {
                return columns([row.name, "-", "-", "-", "-", "-", must, holds, "-", "-"]) + &figure_lines(figure);
            }
            Outcome::Skipped(reason) => return format!("{:18} skipped: {reason}", row.name),
            Outcome::Failed(reason) => return format!("{:18} FAILED: {reason}", row.name),
        };
        let (ours, baseline) = (measured.ours.times, measured.baseline.as_ref());
        let or_dash = |cell: Option<String>| cell.unwrap_or_else(|| "-".into());
        let line = columns([
            row.name,
            &format!("{:.1}", ours.median_us),
            &format!("{:.1}..{:.1}", ours.p10_us, ours.p90_us),
            &or_dash(baseline.map(|side| format!("{:.1}", side.times.median_us))),
            &or_dash(measured.ratio().map(|ratio| format!("{ratio:.2}x"))),
            &format!("{:.1}", Floor::of(row.task, measured, SCREEN).us()),
            must,
            holds,
            &measured.ours.drawn.iter().sum::<usize>().to_string(),
            &or_dash(baseline.map(|side| side.drawn.iter().sum::<usize>().to_string())),
        ]);
        let triangles = measured.triangles.map(|count| format!("\n{count:28}  triangles"));
        let frame = measured.ours.frame_us.filter(|_| self.options.passes).map(|us| ("whole frame", us));
        let casters = &measured.ours.casters;
        let casters =
            (!casters.is_empty()).then(|| format!("\n{:28}  casters: {casters:?}", casters.iter().sum::<usize>()));
        let early = measured.ours.early_us.map(|us| ("early stage alone", us));
        let early_apart = baseline.and_then(|side| side.early_us).map(|us| ("the baseline's early stages alone", us));
        let times = measured.passes.iter().copied().chain([frame, early, early_apart].into_iter().flatten());
        let times = times.map(|(name, us)| format!("\n{us:28.1}  {name}"));
        let statistics = measured.ours.statistics.filter(|_| self.options.passes);
        let counts = statistics.into_iter().flat_map(counts);
        let times = times.chain(counts.map(|(name, count)| format!("\n{count:28}  {name}")));
        line + &String::from_iter(
            triangles.into_iter().chain(casters).chain(times).chain(measured.figure.as_ref().map(figure_lines)),
        )
    }

    pub fn json(&self, outcomes: &[(&Row, Outcome)], sweep: &[Point]) -> Value {
        json!({
            "gpu": self.gpu.name(),
            "commit": COMMIT,
            "dirty": DIRTY == "true",
            "kernels": self.kernels(),
            "baseline_min_sampler": self.gpu.features().min_max_sampler,
            "cone_bias": self.options.cone_bias,
            "frames": self.options.frames,
            "shrink": self.options.shrink,
            "cells": !self.options.no_cells,
            "fit_to_quote": self.warning().is_none(),
            "sweep": self.options.sweep.then(|| Vec::from_iter(sweep.iter().flat_map(json_points))),
            "rows": Vec::from_iter(outcomes.iter().map(|(row, outcome)| self.json_row(row, outcome))),
        })
    }

    fn json_row(&self, row: &Row, outcome: &Outcome) -> Map<String, Value> {
        let mut fields = Map::new();
        let mut set = |name: &str, value: Value| fields.insert(name.into(), value);
        set("name", row.name.into());
        set("ours_us", Value::Null);
        set("baseline", row.task.baseline().into());
        set("baseline_us", Value::Null);
        match row.goal {
            Goal::Time { must_us, aim_us } => {
                set("must_us", rounded(must_us));
                set("aim_us", rounded(aim_us));
            }
            Goal::AtMost { must, aim } => {
                set("value", Value::Null);
                set("must", rounded(must));
                set("aim", aim.map(rounded).into());
            }
            Goal::AtLeast { must } => {
                set("value", Value::Null);
                set("must", rounded(must));
            }
            Goal::None => {}
        }
        set("holds", self.holds(row, outcome).into());
        if let Some(figure) = outcome.figure() {
            set("value", rounded(figure.value));
            set("parts", figure.parts.iter().map(json_part).collect());
        }
        match outcome {
            Outcome::Skipped(reason) => drop(set("skipped", reason.as_str().into())),
            Outcome::Failed(reason) => drop(set("error", reason.as_str().into())),
            Outcome::Counted(_) => {}
            Outcome::Measured(measured) => {
                let floor = Floor::of(row.task, measured, SCREEN);
                set("floor_us", rounded(floor.us()));
                set("floor_bytes", floor.bytes.into());
                set("floor_dispatches", floor.dispatches.into());
                set("ratio", measured.ratio().map(rounded).into());
                set("instances", measured.instances.into());
                if let Some(triangles) = measured.triangles {
                    set("triangles", triangles.into());
                }
                let baseline = measured.baseline.as_ref().map(|side| ("baseline", side));
                for (name, side) in [("ours", &measured.ours)].into_iter().chain(baseline) {
                    set(&format!("{name}_us"), rounded(side.times.median_us));
                    set(&format!("{name}_p10_us"), rounded(side.times.p10_us));
                    set(&format!("{name}_p90_us"), rounded(side.times.p90_us));
                    set(&format!("{name}_visible"), side.drawn.iter().sum::<usize>().into());
                    set(&format!("{name}_visible_late"), side.drawn[1].into());
                    if !side.casters.is_empty() {
                        set(&format!("{name}_casters"), side.casters.clone().into());
                    }
                    for (what, count) in side.statistics.into_iter().flat_map(counts) {
                        set(&format!("{name}_{what}"), count.into());
                    }
                    if let Some(us) = side.early_us {
                        set(&format!("{name}_early_us"), rounded(us));
                    }
                    if let Some(us) = side.frame_us {
                        set(&format!("{name}_frame_us"), rounded(us));
                    }
                }
                if self.options.passes {
                    let passes = measured.passes.iter().map(|(name, us)| json!({ "name": name, "us": rounded(*us) }));
                    set("passes", passes.collect());
                }
            }
        }
        fields
    }
}

/// What explains the library's time.
fn counts(statistics: Statistics) -> [(&'static str, u32); 3] {
    [
        ("visited", statistics.visited),
        ("occluded_together", statistics.occluded_together),
        ("deferred", statistics.deferred),
    ]
}

fn json_points(point: &Point) -> [Value; 2] {
    [0, 1].map(|workload| {
        let mut fields = json!({ "workload": WORKLOADS[workload], "instances": point.instances });
        for (name, sides) in point.sides() {
            let side = sides.map(|sides| &sides[workload]);
            fields[format!("{name}_us")] = side.map(|side| rounded(side.times.median_us)).into();
            fields[format!("{name}_visible")] = side.map(|side| side.drawn.iter().sum::<usize>()).into();
        }
        fields
    })
}

pub fn sweep_table(points: &[Point]) -> String {
    let line =
        |first: &str, cells: [String; 4]| format!("\n{first:>10}{}", cells.map(|it| format!("{it:>15}")).concat());
    let columns = [(0, 0), (0, 1), (1, 0), (1, 1)];
    let names = columns.map(|(workload, side)| format!("{} {}", WORKLOADS[workload], ["ours", "baseline"][side]));
    let lines = points.iter().map(|point| {
        let cell = |(workload, side): (usize, usize)| {
            point.sides()[side].1.map_or("-".into(), |sides| format!("{:.1}", sides[workload].times.median_us))
        };
        line(&point.instances.to_string(), columns.map(cell))
    });
    line("instances", names) + &String::from_iter(lines)
}

fn json_part(part: &Part) -> Value {
    json!({ "name": part.name, "value": rounded(part.value), "must": part.most, "holds": part.holds() })
}

fn figure_lines(figure: &Figure) -> String {
    let parts = figure.parts.iter().map(|part| {
        let limit = part.most.map(|most| format!(" (at most {most}: {})", yes_or_no(part.holds())));
        format!("\n{:28.2}  {}{}", part.value, part.name, limit.unwrap_or_default())
    });
    format!("\n{:28.2}  value{}", figure.value, String::from_iter(parts))
}

fn yes_or_no(holds: Option<bool>) -> &'static str {
    holds.map_or("-", |holds| if holds { "yes" } else { "NO" })
}

fn rounded(value: f64) -> Value {
    ((value * 100.0).round() / 100.0).into()
}

fn columns([name, rest @ ..]: [&str; 10]) -> String {
    let cells = rest.iter().zip([9, 18, 9, 7, 6, 6, 5, 9, 11]).map(|(cell, width)| format!(" {cell:>width$}"));
    format!("{name:18}{}", String::from_iter(cells))
}
