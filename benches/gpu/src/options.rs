//! The command line.

use std::path::PathBuf;

use lexopt::prelude::*;

use crate::rows::{ROWS, Row};

const USAGE: &str = "\
Usage: cullis-bench [OPTION...] [ROW...]

Times the library beside a baseline, on every row unless some are named. docs/performance.md describes the rows and their
baselines. Each row's wall time goes to standard error.

  --json          print one JSON object in place of the table
  --frames N      time N frames a row, from 1 to 100000 (default 200; fewer are not fit to quote)
  --shrink N      divide the numbers of instances by N, to try the rows on a slow device (not fit to quote)
  --drift N       take the drift of the moving row, which is of 50 frames for each timed one, in N with longer steps
  --all           run every row, also with --sweep
  --sweep         time open and wall from 1,000 to 64m instances, in place of the rows that are not named
  --plot FILE     draw the sweep as an SVG file
  --no-cells      have the library keep no cells
  --ours-only     leave the baselines out, but for that of city
  --plain         use the library's plain kernels
  --passes        also give the library's own time for each pass, from a separate run
  --validate      run under the Vulkan validation layer, which may change the times
  --assets DIR    where lod-1m and the build rows find mesh-koala/koala.obj, and city and cut find kaykit-city
                  (default: ../shared/assets, from the checkout that built this)
  --cone-bias X   the cone bias of lod-1m, from 0 to 1 (default 0)
";
pub const FRAMES_TO_QUOTE: u32 = 200;
/// Shrinking leaves this many, which is more than the balls of the full chain.
const LEAST_INSTANCES: u32 = 256;
const DEFAULT_ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/assets");

#[derive(Clone)]
pub struct Options {
    pub rows: Vec<&'static Row>,
    /// Whether the rows were asked for by name.
    pub named: bool,
    pub json: bool,
    pub frames: u32,
    pub shrink: u32,
    pub drift: Option<u32>,
    pub sweep: bool,
    pub plot: Option<PathBuf>,
    pub ours_only: bool,
    pub no_cells: bool,
    pub plain: bool,
    pub passes: bool,
    pub validate: bool,
    pub assets: PathBuf,
    pub cone_bias: f32,
}

pub fn help() -> String {
    format!("{USAGE}\nRows: {}", row_names())
}

fn row_names() -> String {
    Vec::from_iter(ROWS.iter().map(|row| row.name)).join(", ")
}

impl Options {
    /// `None` if help was asked for.
    pub fn parse(mut parser: lexopt::Parser) -> Result<Option<Self>, lexopt::Error> {
        let mut options = Self {
            rows: Vec::new(),
            named: false,
            json: false,
            frames: FRAMES_TO_QUOTE,
            shrink: 1,
            drift: None,
            sweep: false,
            plot: None,
            ours_only: false,
            no_cells: false,
            plain: false,
            passes: false,
            validate: false,
            assets: DEFAULT_ASSETS.into(),
            cone_bias: 0.0,
        };
        while let Some(argument) = parser.next()? {
            match argument {
                Short('h') | Long("help") => return Ok(None),
                Long("json") => options.json = true,
                Long("frames") => options.frames = parser.value()?.parse()?,
                Long("shrink") => options.shrink = parser.value()?.parse()?,
                Long("drift") => options.drift = Some(parser.value()?.parse()?),
                Long("all") => options.rows.extend(ROWS),
                Long("sweep") => options.sweep = true,
                Long("plot") => options.plot = Some(parser.value()?.into()),
                Long("ours-only") => options.ours_only = true,
                Long("no-cells") => options.no_cells = true,
                Long("plain") => options.plain = true,
                Long("passes") => options.passes = true,
                Long("validate") => options.validate = true,
                Long("assets") => options.assets = parser.value()?.into(),
                Long("cone-bias") => options.cone_bias = parser.value()?.parse()?,
                Value(name) => {
                    let row = ROWS.iter().find(|row| name == row.name);
                    options
                        .rows
                        .push(row.ok_or_else(|| format!("no row is named {name:?}; there are {}", row_names()))?);
                }
                _ => return Err(argument.unexpected()),
            }
        }
        if !(1..=100_000).contains(&options.frames) {
            return Err(format!("--frames is {}; it must be from 1 to 100000", options.frames).into());
        }
        if !(0.0..=1.0).contains(&options.cone_bias) {
            return Err(format!("--cone-bias is {}; it must be from 0 to 1", options.cone_bias).into());
        }
        if options.shrink == 0 {
            return Err("--shrink is 0; it must be 1 or more".into());
        }
        if options.plot.is_some() && !options.sweep {
            return Err("--plot draws the sweep, so it needs --sweep".into());
        }
        options.named = !options.rows.is_empty();
        if !options.named && !options.sweep {
            options.rows.extend(ROWS);
        }
        Ok(Some(options))
    }

    pub fn shrunk(&self, count: u32) -> u32 {
        (count / self.shrink).max(count.min(LEAST_INSTANCES))
    }

    /// Measures a baseline, unless those are left out.
    pub fn baseline<T>(&self, measure: impl FnOnce() -> crate::Result<T>) -> crate::Result<Option<T>> {
        (!self.ours_only).then(measure).transpose()
    }
}
