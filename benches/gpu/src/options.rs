//! The command line.

use lexopt::prelude::*;

use crate::rows::{ROWS, Row};

const USAGE: &str = "\
Usage: cullis-bench [OPTION...] [ROW...]

Times the library beside a flat baseline, on every row unless some are named.

  --json       print one JSON object in place of the table
  --frames N   time N frames a row, from 1 to 100000 (default 200; fewer are not fit to quote)
  --plain      use the library's plain kernels
  --passes     also give the library's own time for each pass, from a separate run
  --validate   run under the Vulkan validation layer, which may change the times
";

pub struct Options {
    pub rows: Vec<&'static Row>,
    pub json: bool,
    pub frames: u32,
    pub plain: bool,
    pub passes: bool,
    pub validate: bool,
}

pub fn help() -> String {
    format!("{USAGE}\nRows: {}", row_names())
}

fn row_names() -> String {
    ROWS.each_ref().map(|row| row.name).join(", ")
}

impl Options {
    /// `None` if help was asked for.
    pub fn parse(mut parser: lexopt::Parser) -> Result<Option<Self>, lexopt::Error> {
        let mut options =
            Self { rows: Vec::new(), json: false, frames: 200, plain: false, passes: false, validate: false };
        while let Some(argument) = parser.next()? {
            match argument {
                Short('h') | Long("help") => return Ok(None),
                Long("json") => options.json = true,
                Long("frames") => options.frames = parser.value()?.parse()?,
                Long("plain") => options.plain = true,
                Long("passes") => options.passes = true,
                Long("validate") => options.validate = true,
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
        if options.rows.is_empty() {
            options.rows.extend(&ROWS);
        }
        Ok(Some(options))
    }
}
