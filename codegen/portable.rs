//! The kernels as hosts replay them, in four languages.
//!
//! Engines' GPU APIs have less in common than Vulkan offers, so these need no binding offset, push constant, sampler
//! or workgroup count. The constants are a uniform buffer, which ends in the count and in each binding's offset.

use crate::{Result, bindings, hlsl, kernels, msl, offsets, wgsl};
use naga::{AddressSpace, Module, TypeInner, compact::KeepUnused};
use std::{fmt::Write, fs, path::Path};
use wesl::syntax::{
    Attribute, BuiltinValue, Declaration, DeclarationKind, GlobalDeclaration, Statement, TranslationUnit,
};

/// The most bindings before the constants, in fours. `backend::replay` writes as many offsets.
const OFFSET_ROWS: u32 = 3;

/// Writes the kernel's code to `out`, and returns the Rust that describes it. `bound` has the numbers of its buffers.
pub fn generate(name: &str, source: &TranslationUnit, bound: &Module, out: &Path) -> Result<String> {
    let mut source = with_workgroups(source, &format!("offsets: array<vec4<u32>, {OFFSET_ROWS}>"))?;
    for (_, variable) in bound.global_variables.iter() {
        if let (AddressSpace::Storage { .. }, Some(name), Some(at)) = (variable.space, &variable.name, variable.binding)
        {
            if at.binding >= 4 * OFFSET_ROWS {
                return Err(format!("{name} is binding {}", at.binding).into());
            }
            offsets::add(&mut source, name, &format!("constants.offsets[{}][{}]", at.binding / 4, at.binding % 4))?;
        }
    }
    let mut module = with_uniform_constants(name, &source)?;
    strip(&mut module);
    let info = wgsl::validate(name, "", &module)?;

    let spirv = bytemuck::cast_slice(&kernels::to_spirv(&module, &info)?).to_vec();
    let [hlsl, msl, wgsl] = [hlsl::write(&module)?, msl::write(&module, &info)?, wgsl::write(name, &module)?];
    let codes = [spirv, hlsl.into(), msl.into(), wgsl.into()];
    let mut listed = String::new();
    for (code, extension) in codes.iter().zip(["spv", "hlsl", "metal", "wgsl"]) {
        let file = format!("{name}.{extension}.deflated");
        fs::write(out.join(&file), miniz_oxide::deflate::compress_to_vec(code, 6))?;
        write!(listed, r#"include_bytes!(concat!(env!("OUT_DIR"), "/{file}")), "#)?;
    }

    let mut bound: Vec<_> = module.global_variables.iter().filter_map(|(_, it)| Some((it.binding?, it))).collect();
    bound.sort_by_key(|(binding, _)| binding.binding);
    let mut table = String::new();
    for (_, variable) in bound {
        let (name, kind) = (variable.name.as_deref().unwrap_or_default(), bindings::kind(&module, variable));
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

/// Compiles a kernel, with its constants as a uniform buffer after its other bindings.
pub fn with_uniform_constants(name: &str, source: &TranslationUnit) -> Result<Module> {
    let mut source = source.clone();
    constants_of(&mut source)?.kind = DeclarationKind::Var(Some((wesl::syntax::AddressSpace::Uniform, None)));
    Ok(wgsl::compile(name, &source)?.0)
}

fn constants_of(source: &mut TranslationUnit) -> Result<&mut Declaration> {
    let found = source.global_declarations.iter_mut().find_map(|declaration| match declaration.node_mut() {
        GlobalDeclaration::Declaration(it) if *it.ident.name() == "constants" => Some(it),
        _ => None,
    });
    Ok(found.ok_or("it has no constants")?)
}

/// The kernel with constants that end in the workgroup count, and then in the members `more`.
pub fn with_workgroups(source: &TranslationUnit, more: &str) -> Result<TranslationUnit> {
    let mut source = source.clone();
    let constants = constants_of(&mut source)?.ty.as_ref().map(ToString::to_string);
    let added = format!("struct Added {{ workgroups: vec4<u32>, {more} }}").parse()?;
    let (Some(constants), GlobalDeclaration::Struct(added)) = (constants, added) else {
        return Err("its constants have no type".into());
    };
    for declaration in &mut source.global_declarations {
        match declaration.node_mut() {
            GlobalDeclaration::Struct(it) if *it.ident.name() == constants => it.members.extend(added.members.clone()),
            GlobalDeclaration::Function(function) => {
                let count = Attribute::Builtin(BuiltinValue::NumWorkgroups);
                for parameter in function.parameters.extract_if(.., |it| it.attributes.iter().any(|it| **it == count)) {
                    let read: Statement = format!("let {} = constants.workgroups.xyz;", parameter.ident).parse()?;
                    function.body.statements.insert(0, read.into());
                }
            }
            _ => {}
        }
    }
    Ok(source)
}
