//! A kernel as HLSL that both FXC and DXC get right.

use crate::{Result, booleans, exits};
use naga::{
    Module, Type, TypeInner,
    back::hlsl,
    valid::{Capabilities, ValidationFlags, Validator},
};

/// A binding's register is its number.
pub fn write(module: &Module) -> Result<String> {
    let mut module = module.clone();
    exits::return_once(&mut module);
    booleans::make_logical(&mut module)?;
    make_atomics_plain(&mut module);
    // The kernel has been validated. This only finds the types of its expressions again.
    let info = Validator::new(ValidationFlags::empty(), Capabilities::all()).validate(&module)?;

    let bindings = module.global_variables.iter().filter_map(|(_, variable)| variable.binding);
    let options = hlsl::Options {
        shader_model: hlsl::ShaderModel::V5_0,
        binding_map: bindings.map(|it| (it, hlsl::BindTarget { register: it.binding, ..Default::default() })).collect(),
        fake_missing_bindings: false,
        zero_initialize_workgroup_memory: false,
        restrict_indexing: false,
        force_loop_bounding: false,
        ..Default::default()
    };
    let mut text = String::new();
    hlsl::Writer::new(&mut text, &options, &Default::default()).write(&module, &info, None)?;
    Ok(text.lines().map(|line| spell_out(line) + "\n").collect())
}

/// HLSL has no atomic types, and reads and writes a word whole. naga would make each atomic load and store an
/// interlocked operation, which is slow, and which FXC rejects at shader model 5.0.
fn make_atomics_plain(module: &mut Module) {
    let scalar_of =
        |(handle, ty): (_, &Type)| if let TypeInner::Atomic(it) = ty.inner { Some((handle, it)) } else { None };
    for (handle, scalar) in Vec::from_iter(module.types.iter().filter_map(scalar_of)) {
        // The name only keeps it apart from the plain type that the module already has.
        module.types.replace(handle, Type { name: Some("atomic".into()), inner: TypeInner::Scalar(scalar) });
    }
}

/// glslang does not cast a zero to an array.
fn spell_out(line: &str) -> String {
    let zeroed = line.strip_suffix("])0;").and_then(|rest| rest.rsplit_once(" = ("));
    let array = zeroed.and_then(|(start, cast)| Some((start, cast.split_once('[')?)));
    match array.and_then(|(start, (element, count))| Some((start, element, count.parse().ok()?))) {
        Some((start, element, count)) => {
            format!("{start} = {{ {} }};", vec![format!("({element})0"); count].join(", "))
        }
        None => line.to_owned(),
    }
}
