//! Validates the WGSL file that its argument names, with the naga that the other tests have built.

use naga::valid::{Capabilities, ValidationFlags, Validator};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let source = std::fs::read_to_string(std::env::args().nth(1).ok_or("name a WGSL file")?)?;
    let module = naga::front::wgsl::parse_str(&source).map_err(|error| error.emit_to_string(&source))?;
    Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module)?;
    Ok(())
}
