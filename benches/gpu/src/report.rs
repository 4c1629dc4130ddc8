//! The table and the JSON.

use cullis_test_host::Gpu;
use serde_json::{Map, Value, json};

use crate::options::Options;
use crate::rows::Row;
use crate::run::{Measurement, Outcome};

const COMMIT: &str = env!("CULLIS_COMMIT");
/// "true" if the sources differed from the commit.
const DIRTY: &str = env!("CULLIS_DIRTY");

pub struct Report<'a> {
    pub gpu: &'a Gpu,
    pub options: &'a Options,
}

impl Report<'_> {
    /// The limits are times on an H100, and say nothing of another device.
    fn holds(&self, row: &Row, measured: &Measurement) -> Option<bool> {
        self.gpu.name().contains("H100").then(|| measured.ours.times.median_us <= row.must_us())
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
            "peer",
            "must",
            "holds",
            "visible",
            "by baseline",
        ]);
        format!(
            "{}, {} kernels, commit {COMMIT}{dirty}\n\
             Microseconds, median of {} frames. Peer and must are for an H100.\n\n{columns}",
            self.gpu.name(),
            self.kernels(),
            self.options.frames,
        )
    }

    pub fn lines(&self, row: &Row, outcome: &Outcome) -> String {
        let measured = match outcome {
            Outcome::Measured(measured) => measured,
            Outcome::Skipped(reason) => return format!("{:13} skipped: {reason}", row.name),
            Outcome::Failed(reason) => return format!("{:13} FAILED: {reason}", row.name),
        };
        let (ours, baseline) = (measured.ours.times, measured.baseline.times);
        let line = columns([
            row.name,
            &format!("{:.1}", ours.median_us),
            &format!("{:.1}..{:.1}", ours.p10_us, ours.p90_us),
            &format!("{:.1}", baseline.median_us),
            &format!("{:.2}x", baseline.median_us / ours.median_us),
            &format!("{:.1}", row.peer_us),
            &format!("{:.1}", row.must_us()),
            self.holds(row, measured).map_or("-", |holds| if holds { "yes" } else { "NO" }),
            &measured.ours.drawn.iter().sum::<usize>().to_string(),
            &measured.baseline.drawn.iter().sum::<usize>().to_string(),
        ]);
        measured.passes.iter().fold(line, |text, (name, us)| format!("{text}\n{us:23.1}  {name}"))
    }

    pub fn json(&self, outcomes: &[(&Row, Outcome)]) -> Value {
        json!({
            "gpu": self.gpu.name(),
            "commit": COMMIT,
            "dirty": DIRTY == "true",
            "kernels": self.kernels(),
            "baseline_min_sampler": self.gpu.features().min_max_sampler,
            "frames": self.options.frames,
            "rows": Vec::from_iter(outcomes.iter().map(|(row, outcome)| self.json_row(row, outcome))),
        })
    }

    fn json_row(&self, row: &Row, outcome: &Outcome) -> Map<String, Value> {
        let mut fields = Map::new();
        let mut set = |name: &str, value: Value| fields.insert(name.into(), value);
        set("name", row.name.into());
        set("ours_us", Value::Null);
        set("baseline_us", Value::Null);
        set("peer_us", rounded(row.peer_us));
        set("must_us", rounded(row.must_us()));
        set("aim_us", rounded(row.aim_us()));
        set("holds", Value::Null);
        match outcome {
            Outcome::Skipped(reason) => drop(set("skipped", reason.as_str().into())),
            Outcome::Failed(reason) => drop(set("error", reason.as_str().into())),
            Outcome::Measured(measured) => {
                set("holds", self.holds(row, measured).into());
                set("ratio", rounded(measured.baseline.times.median_us / measured.ours.times.median_us));
                set("instances", measured.instances.into());
                for (name, side) in [("ours", &measured.ours), ("baseline", &measured.baseline)] {
                    set(&format!("{name}_us"), rounded(side.times.median_us));
                    set(&format!("{name}_p10_us"), rounded(side.times.p10_us));
                    set(&format!("{name}_p90_us"), rounded(side.times.p90_us));
                    set(&format!("{name}_visible"), side.drawn.iter().sum::<usize>().into());
                    set(&format!("{name}_visible_late"), side.drawn[1].into());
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

fn rounded(value: f64) -> Value {
    ((value * 100.0).round() / 100.0).into()
}

fn columns([name, rest @ ..]: [&str; 10]) -> String {
    let cells = rest.iter().zip([9, 18, 9, 7, 7, 6, 5, 8, 11]).map(|(cell, width)| format!(" {cell:>width$}"));
    format!("{name:13}{}", String::from_iter(cells))
}
