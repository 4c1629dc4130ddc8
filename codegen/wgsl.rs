//! Between WGSL and naga's modules.

use crate::{Result, bindings};
use naga::{
    back::wgsl::WriterFlags,
    valid::{Capabilities, ModuleInfo, ValidationFlags, Validator},
};
use wesl::syntax::TranslationUnit;

/// Parses a linked shader, gives it its bindings, and validates it.
pub fn compile(name: &str, source: &TranslationUnit) -> Result<(naga::Module, ModuleInfo)> {
    let source = source.to_string();
    let mut module = parse(name, &source)?;
    bindings::assign(&mut module).map_err(|error| fail(name, &error.emit_to_string(&source)))?;
    let info = validate(name, &source, &module)?;
    Ok((module, info))
}

fn parse(name: &str, source: &str) -> Result<naga::Module> {
    Ok(naga::front::wgsl::parse_str(source).map_err(|error| fail(name, &error.emit_to_string(source)))?)
}

/// The module as WGSL again, which must compile.
pub fn write(name: &str, module: &naga::Module) -> Result<String> {
    let text = naga::back::wgsl::write_string(module, &validate(name, "", module)?, WriterFlags::empty())?;
    validate(name, &text, &parse(name, &text)?)?;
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
