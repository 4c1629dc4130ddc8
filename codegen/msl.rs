//! A replayed kernel as MSL.

use crate::Result;
use naga::{AddressSpace, Module, StorageAccess, back::msl, valid::ModuleInfo};

/// The index that naga is given for its buffer of lengths.
const SIZES: u8 = 30;
const ENTRY: &str = "kernel void main_(\n";

/// A binding's index, among the buffers or the textures, is its number.
pub fn write(module: &Module, info: &ModuleInfo) -> Result<String> {
    let resources = module.global_variables.iter().filter_map(|(_, variable)| {
        let (binding, is_texture) = (variable.binding?, variable.space == AddressSpace::Handle);
        let slot = binding.binding as u8;
        let target = msl::BindTarget {
            buffer: (!is_texture).then_some(slot),
            texture: is_texture.then_some(slot),
            mutable: variable.space.access().contains(StorageAccess::STORE),
            ..Default::default()
        };
        Some((binding, target))
    });
    let entry =
        msl::EntryPointResources { resources: resources.collect(), immediates_buffer: None, sizes_buffer: Some(SIZES) };
    let options = msl::Options {
        lang_version: (2, 1),
        per_entry_point_map: [("main".to_owned(), entry)].into(),
        fake_missing_bindings: false,
        zero_initialize_workgroup_memory: false,
        force_loop_bounding: false,
        emit_int_div_checks: false,
        ..Default::default()
    };
    declare_shared_memory(&remove_sizes(&msl::write_string(module, info, &options, &Default::default())?.0)?)
}

/// No kernel asks for a buffer's length, so the host is spared the buffer of lengths that naga passes around.
fn remove_sizes(text: &str) -> Result<String> {
    let (before, rest) = text.split_once("struct _mslBufferSizes {").ok_or("its MSL declares no lengths")?;
    let text = [before, rest.split_once("};\n\n").ok_or("its MSL's lengths have no end")?.1]
        .concat()
        .replace(&format!(", constant _mslBufferSizes& _buffer_sizes [[buffer({SIZES})]]\n"), "")
        .replace(",\n    constant _mslBufferSizes& _buffer_sizes", "")
        .replace(", _buffer_sizes)", ")");
    let is_left = text.contains("_buffer_sizes") || text.contains("_mslBufferSizes");
    if is_left { Err("its MSL needs the lengths of buffers".into()) } else { Ok(text) }
}

/// naga makes shared memory arguments of the entry point, which the host would have to size. They become its variables.
fn declare_shared_memory(text: &str) -> Result<String> {
    let (before, entry) = text.split_once(ENTRY).ok_or("its MSL has no entry point")?;
    let (arguments, body) = entry.split_once("\n) {\n").ok_or("its MSL's entry point has no body")?;
    let arguments = arguments.lines().map(|line| line.trim_start_matches([',', ' ']));
    let (shared, bound): (Vec<_>, Vec<_>) = arguments.partition(|argument| argument.starts_with("threadgroup "));
    let variables: String = shared.iter().map(|it| format!("    {};\n", it.replace('&', ""))).collect();
    Ok(format!("{before}{ENTRY}  {}\n) {{\n{variables}{body}", bound.join("\n, ")))
}
