//! The two things that the shaders add to WGSL: `#include "file"` and `@binding(auto)`.

use crate::Result;
use naga::{
    back::wgsl::WriterFlags,
    valid::{Capabilities, ModuleInfo, ValidationFlags, Validator},
};
use std::{
    fs,
    path::{Path, PathBuf},
};

/// The layouts and then `files` as plain WGSL, with each file that they include once.
///
/// Bindings count from zero. Uniforms come first: Mesa 26.2's software driver crashes in some kernels whose view is not
/// binding 0. Then come the buffers that are written, since Direct3D has the fewest registers for them.
pub fn expand(files: &[&Path]) -> Result<String> {
    expand_with(files, |include| include)
}

/// As [`expand`], with another file in place of some of those included.
pub fn expand_with(files: &[&Path], choose: fn(&str) -> &str) -> Result<String> {
    let (mut text, mut seen) = (String::new(), Vec::new());
    for path in [Path::new("shaders/lib/layouts.wgsl")].iter().chain(files) {
        include(path, choose, &mut text, &mut seen)?;
    }
    let mut lines = Vec::from_iter(text.lines().map(str::to_owned));
    let mut bound = Vec::from_iter(lines.iter_mut().filter(|line| line.contains("@binding(auto)")));
    bound.sort_by_key(|line| (!line.contains("<uniform>"), !line.contains("read_write")));
    for (number, line) in bound.into_iter().enumerate() {
        *line = line.replace("@binding(auto)", &format!("@binding({number})"));
    }
    Ok(lines.join("\n"))
}

fn include(path: &Path, choose: fn(&str) -> &str, text: &mut String, seen: &mut Vec<PathBuf>) -> Result<()> {
    if seen.iter().any(|other| other == path) {
        return Ok(());
    }
    seen.push(path.to_owned());
    for line in fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?.lines() {
        match line.strip_prefix("#include ") {
            Some(name) => include(&path.with_file_name(choose(name.trim_matches('"'))), choose, text, seen)?,
            None => text.extend([line, "\n"]),
        }
    }
    Ok(())
}

/// Parses and validates `source`.
pub fn compile(name: &str, source: &str) -> Result<(naga::Module, ModuleInfo)> {
    let module = naga::front::wgsl::parse_str(source).map_err(|error| fail(name, &error.emit_to_string(source)))?;
    let info = validate(name, source, &module)?;
    Ok((module, info))
}

/// The module as WGSL again, which must compile.
pub fn write(name: &str, module: &naga::Module) -> Result<String> {
    let text = naga::back::wgsl::write_string(module, &validate(name, "", module)?, WriterFlags::empty())?;
    compile(name, &text)?;
    Ok(text)
}

/// Allows nothing that is optional on Vulkan or Direct3D 12.
pub fn validate(name: &str, source: &str, module: &naga::Module) -> Result<ModuleInfo> {
    let allowed =
        Capabilities::IMMEDIATES | Capabilities::MULTISAMPLED_SHADING | Capabilities::MEMORY_DECORATION_COHERENT;
    let mut validator = Validator::new(ValidationFlags::all(), allowed);
    Ok(validator.validate(module).map_err(|error| fail(name, &error.emit_to_string(source)))?)
}

fn fail(name: &str, diagnostic: &str) -> String {
    eprintln!("{diagnostic}");
    format!("{name} does not compile")
}
