//! Refuses a kernel whose threads may race on a buffer.
//!
//! Vulkan shows one thread's plain store to another only if the variable is coherent, and a storage barrier lies
//! between them. So a kernel that both reads and writes a plain buffer must have those two, or else keep its threads
//! apart. No check can prove the second, so the comment over the variable has to say why, as over an `unsafe` block.

use naga::{
    AddressSpace, Barrier, Block, Handle, MemoryDecorations, Module, Statement, Type, TypeInner,
    valid::{GlobalUse, ModuleInfo},
};

const REASON: &str = "// DISJOINT:";

pub fn check(source: &str, module: &Module, info: &ModuleInfo) -> Result<(), String> {
    for (index, entry) in module.entry_points.iter().enumerate() {
        let has_barrier = has_storage_barrier(module, &entry.function.body);
        for (handle, variable) in module.global_variables.iter() {
            let is_plain = matches!(variable.space, AddressSpace::Storage { .. }) && !is_atomic(module, variable.ty);
            if !is_plain || !info.get_entry_point(index)[handle].contains(GlobalUse::READ | GlobalUse::WRITE) {
                continue;
            }
            let name = variable.name.as_deref().unwrap_or_default();
            if has_barrier && !variable.memory_decorations.contains(MemoryDecorations::COHERENT) {
                return Err(format!("{name} is read and written around a storage barrier, but is not @coherent"));
            }
            let line = module.global_variables.get_span(handle).location(source).line_number as usize;
            if !has_barrier && !comment_over(source, line).any(|line| line.starts_with(REASON)) {
                return Err(format!(
                    "{name} is read and written with no storage barrier: say in a `{REASON}` comment why no thread \
                     reads what another writes, or make it atomic"
                ));
            }
        }
    }
    Ok(())
}

/// The comment lines that end just before a line, which counts from 1.
fn comment_over(source: &str, line: usize) -> impl Iterator<Item = &str> {
    let before = Vec::from_iter(source.lines().take(line - 1));
    before.into_iter().rev().take_while(|line| line.starts_with("//"))
}

fn is_atomic(module: &Module, ty: Handle<Type>) -> bool {
    match &module.types[ty].inner {
        TypeInner::Atomic(_) => true,
        TypeInner::Array { base, .. } => is_atomic(module, *base),
        TypeInner::Struct { members, .. } => members.iter().all(|member| is_atomic(module, member.ty)),
        _ => false,
    }
}

fn has_storage_barrier(module: &Module, block: &Block) -> bool {
    let has = |block| has_storage_barrier(module, block);
    block.iter().any(|statement| match statement {
        Statement::ControlBarrier(barrier) | Statement::MemoryBarrier(barrier) => barrier.contains(Barrier::STORAGE),
        Statement::Block(inner) => has(inner),
        Statement::If { accept, reject, .. } => has(accept) || has(reject),
        Statement::Loop { body, continuing, .. } => has(body) || has(continuing),
        Statement::Switch { cases, .. } => cases.iter().any(|case| has(&case.body)),
        Statement::Call { function, .. } => has(&module.functions[*function].body),
        _ => false,
    })
}
