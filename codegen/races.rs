//! Refuses a kernel whose threads may race on a buffer.
//!
//! Vulkan shows one thread's plain store to another only if the variable is coherent, and a storage barrier lies
//! between them. So a kernel that both reads and writes a plain buffer must have those two, or else keep its threads
//! apart. No check can prove the second, so a comment in the kernel's file has to say why, as for `unsafe`.

use crate::bindings::{is_atomic, visit_statements};
use naga::{
    AddressSpace, Barrier, MemoryDecorations, Module, Statement,
    valid::{GlobalUse, ModuleInfo},
};

pub fn check(source: &str, module: &Module, info: &ModuleInfo) -> Result<(), String> {
    for index in 0..module.entry_points.len() {
        let has_barrier = has_storage_barrier(module);
        for (handle, variable) in module.global_variables.iter() {
            let is_plain = matches!(variable.space, AddressSpace::Storage { .. }) && !is_atomic(module, variable.ty);
            if !is_plain || !info.get_entry_point(index)[handle].contains(GlobalUse::READ | GlobalUse::WRITE) {
                continue;
            }
            let name = variable.name.as_deref().unwrap_or_default();
            if has_barrier && !variable.memory_decorations.contains(MemoryDecorations::COHERENT) {
                return Err(format!("{name} is read and written around a storage barrier, but is not @coherent"));
            }
            let reason = format!("// DISJOINT `{name}`:");
            if !has_barrier && !source.contains(&reason) {
                return Err(format!(
                    "{name} is read and written with no storage barrier: say in a comment `{reason}` why no thread \
                     reads what another writes, or make it atomic"
                ));
            }
        }
    }
    Ok(())
}

fn has_storage_barrier(module: &Module) -> bool {
    let mut found = false;
    visit_statements(module, &mut |_, statement| {
        if let Statement::ControlBarrier(barrier) | Statement::MemoryBarrier(barrier) = statement {
            found |= barrier.contains(Barrier::STORAGE);
        }
    });
    found
}
