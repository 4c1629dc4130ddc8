//! Times the library on a GPU, beside the usual flat design. The executable needs a Vulkan driver and nothing else.
//!
//! It fails if a row gives a wrong visible set or order. A slow row is reported, and is no failure.

mod backdrop;
mod ball;
mod baseline;
mod building;
mod camera;
mod check;
mod check_casters;
mod check_meshlets;
mod city;
mod clocks;
mod context;
mod cpu;
mod crowd;
mod figure;
mod fit;
mod floor;
mod gpu_moving;
mod hosts;
mod instances;
mod lent;
mod lights;
mod lod;
mod meter;
mod model;
mod moving;
mod options;
mod order;
mod ours;
mod plot;
mod report;
mod rows;
mod run;
mod setup;
mod shapes;
mod spots;
mod sweep;
mod tally;
mod timing;
mod work;

use std::io::Write;
use std::process::ExitCode;
use std::time::Instant;

use cullis_test_host::{Features, Gpu};

use crate::{options::Options, report::Report, run::Outcome};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn main() -> ExitCode {
    bench().map_or_else(
        |error| {
            eprintln!("cullis-bench: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn bench() -> Result<()> {
    let mut out = std::io::stdout();
    let Some(options) = Options::parse(lexopt::Parser::from_env())? else {
        return Ok(writeln!(out, "{}", options::help())?);
    };
    let features = Features { multi_draw: true, draw_count: true, min_max_sampler: true, ..Features::default() };
    let gpu = Gpu::try_open(cullis_test_host::Options { validation: options.validate, features })?;
    let _pipelines = context::SharedPipelines::new(&gpu)?;
    let report = Report { gpu: &gpu, options: &options };

    if !options.json {
        writeln!(out, "{}", report.heading())?;
    } else if let Some(warning) = report.warning() {
        eprintln!("{warning}");
    }
    let mut outcomes = Vec::new();
    for &row in &options.rows {
        let start = Instant::now();
        let outcome = run::run(&gpu, row.task, &options);
        eprintln!("{}: {:.1} s", row.name, start.elapsed().as_secs_f64());
        if !options.json {
            writeln!(out, "{}", report.lines(row, &outcome))?;
        }
        outcomes.push((row, outcome));
    }
    let mut points = Vec::new();
    let swept = if options.sweep { sweep::run(&gpu, &options, &mut points) } else { Ok(()) };
    if options.json {
        writeln!(out, "{:#}", report.json(&outcomes, &points))?;
    } else if options.sweep {
        writeln!(out, "{}", report::sweep_table(&points))?;
    }
    swept.map_err(|error| format!("the sweep failed: {error}"))?;
    if let Some(path) = &options.plot {
        plot::write(path, &report.plot_title(), &points)?;
    }

    let failed = outcomes.iter().filter(|(_, outcome)| matches!(outcome, Outcome::Failed(_)));
    let failed: Vec<_> = failed.map(|(row, _)| row.name).collect();
    if failed.is_empty() { Ok(()) } else { Err(format!("failed: {}", failed.join(", ")).into()) }
}
