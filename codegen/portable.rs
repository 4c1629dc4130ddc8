//! The kernels as hosts replay them, in four languages.
//!
//! Engines' GPU APIs have less in common than Vulkan offers, so these need no binding offset, push constant, sampler
//! or workgroup count. The constants are a uniform buffer, which ends in the count and in each binding's offset.

use crate::{Result, hlsl, kernels, msl, wgsl};
use naga::{AddressSpace, Module, TypeInner, compact::KeepUnused};
use std::{fmt::Write, fs, path::Path};

/// The most bindings before the constants, in fours. `backend::replay` writes as many offsets.
const OFFSET_ROWS: u32 = 3;
const WORKGROUPS: &str = "@builtin(num_workgroups) groups: vec3<u32>";

/// Writes the kernel's code to `out`, and returns the Rust that describes it.
pub fn generate(name: &str, path: &Path, out: &Path) -> Result<String> {
    let mut source = source(name, path, &format!("offsets: array<vec4<u32>, {OFFSET_ROWS}>,"))?;
    for (_, variable) in wgsl::compile(name, &source)?.0.global_variables.iter() {
        if let (AddressSpace::Storage { .. }, Some(name), Some(at)) = (variable.space, &variable.name, variable.binding)
        {
            if at.binding >= 4 * OFFSET_ROWS {
                return Err(format!("{name} is binding {}", at.binding).into());
            }
            source = rebase(&source, name, &format!("constants.offsets[{}][{}]", at.binding / 4, at.binding % 4))?;
        }
    }
    let mut module = wgsl::compile(name, &source)?.0;
    strip(&mut module);
    let info = wgsl::validate(name, &source, &module)?;

    let spirv = bytemuck::cast_slice(&kernels::to_spirv(&module, &info)?).to_vec();
    let [hlsl, msl, wgsl] = [hlsl::write(&module)?, msl::write(&module, &info)?, wgsl::write(name, &module)?];
    let codes = [spirv, hlsl.into(), msl.into(), wgsl.into()];
    let mut listed = String::new();
    for (code, extension) in codes.iter().zip(["spv", "hlsl", "metal", "wgsl"]) {
        let file = format!("{name}.{extension}.deflated");
        fs::write(out.join(&file), miniz_oxide::deflate::compress_to_vec(code, 6))?;
        write!(listed, r#"include_bytes!(concat!(env!("OUT_DIR"), "/{file}")), "#)?;
    }

    let mut bindings: Vec<_> = module.global_variables.iter().filter_map(|(_, it)| Some((it.binding?, it))).collect();
    bindings.sort_by_key(|(binding, _)| binding.binding);
    let mut table = String::new();
    for (_, variable) in bindings {
        let (name, kind) = (variable.name.as_deref().unwrap_or_default(), kernels::binding_kind(&module, variable));
        let size = element_size(&module, variable.ty);
        // Offsets are counted in elements, and the plan aligns them to 256 bytes.
        if matches!(variable.space, AddressSpace::Storage { .. }) && !256u32.is_multiple_of(size) {
            return Err(format!("the elements of {name} take {size} bytes").into());
        }
        write!(table, r#"PortableBinding {{ name: "{name}", kind: BindingKind::{kind}, size: {size} }}, "#)?;
    }
    Ok(format!(
        "Portable {{ hash: {:#x}, workgroup_size: {:?}, bindings: &[{table}], deflated: [{listed}] }}",
        xxhash_rust::xxh3::xxh3_64(&codes.concat()),
        module.entry_points[0].workgroup_size,
    ))
}

/// Drops all that the entry point does not use.
pub fn strip(module: &mut Module) {
    // A constant with a name would be kept, used or not.
    module.constants.iter_mut().for_each(|(_, constant)| constant.name = None);
    naga::compact::compact(module, KeepUnused::No);
    keep_binding_names(module);
}

/// naga names arguments and local variables first, and would add a number to a binding that shares a name with one.
fn keep_binding_names(module: &mut Module) {
    let taken: Vec<_> = module.global_variables.iter().map(|(_, variable)| variable.name.clone()).collect();
    let entries = module.entry_points.iter_mut().map(|entry| &mut entry.function);
    for function in module.functions.iter_mut().map(|(_, function)| function).chain(entries) {
        let arguments = function.arguments.iter_mut().map(|argument| &mut argument.name);
        let locals = function.local_variables.iter_mut().map(|(_, local)| &mut local.name);
        arguments.chain(locals).filter(|name| taken.contains(name)).flatten().for_each(|name| name.push_str("_here"));
    }
}

/// Of a storage buffer's elements, or else of the whole variable.
fn element_size(module: &Module, ty: naga::Handle<naga::Type>) -> u32 {
    match &module.types[ty].inner {
        TypeInner::Struct { members, .. } if members[0].name.as_deref() == Some("at") => {
            match module.types[members[0].ty].inner {
                TypeInner::Array { stride, .. } => stride,
                _ => 0,
            }
        }
        other => other.size(module.to_ctx()),
    }
}

/// A kernel with no sampler, whose constants are a uniform buffer after its other bindings.
pub fn plain_source(name: &str, path: &Path) -> Result<String> {
    let source = wgsl::expand_with(&[Path::new("shaders/lib/buffers.wgsl"), path], |include| match include {
        "lib/depth.wgsl" => "lib/depth_loaded.wgsl",
        other => other,
    })?;
    let module = wgsl::compile(name, &source)?.0;
    let count = module.global_variables.iter().filter(|(_, it)| it.binding.is_some()).count();
    Ok(source.replace("var<immediate>", &format!("@group(0) @binding({count}) var<uniform>")))
}

/// The same, with constants that end in the workgroup count, and then in the members `more`.
pub fn source(name: &str, path: &Path, more: &str) -> Result<String> {
    let mut source = plain_source(name, path)?;
    let module = wgsl::compile(name, &source)?.0;
    let constants = module.global_variables.iter().find(|(_, it)| it.name.as_deref() == Some("constants"));
    let constants = constants.ok_or("it has no constants")?.1;

    if let Some(start) = source.find("@builtin(num_workgroups)") {
        let rest = source[start..].strip_prefix(WORKGROUPS).and_then(|rest| rest.split_once(") {"));
        let (_, body) = rest.ok_or_else(|| format!("the last parameter of main is not `{WORKGROUPS}`"))?;
        source = format!("{}) {{ let groups = constants.workgroups.xyz;{body}", &source[..start]);
    }
    let declaration = format!("struct {} {{", module.types[constants.ty].name.as_deref().unwrap_or_default());
    let start = source.find(&declaration).ok_or("its constants are not a struct")?;
    let end = start + source[start..].find("\n}").ok_or("its constants have no end")?;
    source.insert_str(end, &format!("\n    workgroups: vec4<u32>, {more}"));
    Ok(source)
}

/// Adds `offset` to every index into the storage buffer `name`.
fn rebase(source: &str, name: &str, offset: &str) -> Result<String> {
    let opening = format!("{name}.at[");
    let is_whole_name = |at: &usize| !source[..*at].ends_with(|it: char| it.is_alphanumeric() || "_.".contains(it));
    let starts: Vec<_> = source.match_indices(&opening).map(|(at, _)| at).filter(is_whole_name).collect();
    if starts.is_empty() {
        return Err(format!("{name} is never indexed as {opening}...]").into());
    }
    let mut source = source.to_owned();
    // Last first, so that an index within another leaves the earlier places where they were.
    for start in starts.into_iter().rev().map(|at| at + opening.len()) {
        let mut depth = 1;
        let closes = |it: char| {
            depth += i32::from(it == '[') - i32::from(it == ']');
            depth == 0
        };
        source.insert(start + source[start..].find(closes).ok_or("an index has no end")?, ')');
        source.insert_str(start, &format!("{offset} + u32("));
    }
    Ok(source)
}
