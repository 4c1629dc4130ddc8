//! Gives a kernel's buffers their numbers, and the least access that it needs.
//!
//! A buffer is declared once for all kernels, with the most that any of them does. One that a kernel never writes
//! becomes read-only there. One in which it only loads and stores stops being atomic, so that the loads are cached.
//!
//! Each buffer also gets a type of its own. NVIDIA's compiler makes all the buffers of one type coherent or none, which
//! either slows a kernel by half or breaks it.

use naga::{
    AddressSpace, ArraySize, Block, Function, GlobalVariable, Handle, ImageClass, Module, ResourceBinding, Scalar,
    Span, Statement, StorageAccess, StructMember, Type, TypeInner, WithSpan,
    valid::{Capabilities, GlobalUse, ValidationError, ValidationFlags, Validator},
};

pub fn assign(module: &mut Module) -> Result<(), Box<WithSpan<ValidationError>>> {
    if module.entry_points.is_empty() {
        return Ok(());
    }
    let info =
        Validator::new(ValidationFlags::all() - ValidationFlags::BINDINGS, Capabilities::all()).validate(module)?;
    let mut exchanged = Vec::new();
    visit_statements(module, &mut |function, statement| {
        if let Statement::Atomic { pointer, .. } = *statement {
            exchanged.extend(function.originating_global(pointer));
        }
    });
    for handle in Vec::from_iter(module.global_variables.iter().map(|(handle, _)| handle)) {
        if let GlobalVariable { space: AddressSpace::Storage { .. }, ty, .. } = module.global_variables[handle] {
            let is_plain = is_atomic(module, ty) && !exchanged.contains(&handle);
            let inner = if is_plain { plain_words(module) } else { module.types[ty].inner.clone() };
            let name = module.global_variables[handle].name.as_ref().map(|name| format!("{name}_block"));
            module.global_variables[handle].ty = module.types.insert(Type { name, inner }, Span::UNDEFINED);
            if !info.get_entry_point(0)[handle].contains(GlobalUse::WRITE) {
                module.global_variables[handle].space = AddressSpace::Storage { access: StorageAccess::LOAD };
            }
        }
    }
    number(module);
    Ok(())
}

/// A uniform comes first: Mesa 26.2's software driver crashes in some kernels whose cameras are not binding 0. Then
/// come the buffers that are written, since Direct3D has the fewest registers for them. Constants that are a uniform
/// buffer come last.
fn number(module: &mut Module) {
    let is_bound = |it: &GlobalVariable| {
        matches!(it.space, AddressSpace::Uniform | AddressSpace::Storage { .. } | AddressSpace::Handle)
    };
    let all = module.global_variables.iter().filter(|(_, it)| is_bound(it));
    let mut bound =
        Vec::from_iter(all.map(|(handle, it)| (handle, kind(module, it), it.name.clone().unwrap_or_default())));
    let first =
        bound.iter().filter(|it| it.1 == "Uniform" && it.2 != "constants").min_by_key(|it| &it.2).map(|it| it.0);
    bound.sort_by_key(|(handle, kind, name)| {
        (Some(*handle) != first, *kind != "Write", name == "constants", name.clone())
    });
    for (binding, (handle, ..)) in (0..).zip(bound) {
        module.global_variables[handle].binding = Some(ResourceBinding { group: 0, binding });
    }
}

/// The name of its `BindingKind`.
pub fn kind(module: &Module, variable: &GlobalVariable) -> &'static str {
    match (variable.space, &module.types[variable.ty].inner) {
        (AddressSpace::Storage { access }, _) if access.contains(StorageAccess::STORE) => "Write",
        (AddressSpace::Storage { .. }, _) => "Read",
        (_, TypeInner::Image { class: ImageClass::Sampled { multi: true, .. }, .. }) => "MultisampledDepth",
        (_, TypeInner::Image { .. }) => "Depth",
        (_, TypeInner::Sampler { .. }) => "Sampler",
        _ => "Uniform",
    }
}

pub fn is_atomic(module: &Module, ty: Handle<Type>) -> bool {
    match &module.types[ty].inner {
        TypeInner::Atomic(_) => true,
        TypeInner::Array { base, .. } => is_atomic(module, *base),
        TypeInner::Struct { members, .. } => members.iter().all(|member| is_atomic(module, member.ty)),
        _ => false,
    }
}

/// As `Words` in the shaders.
fn plain_words(module: &mut Module) -> TypeInner {
    let mut add = |inner| module.types.insert(Type { name: None, inner }, Span::UNDEFINED);
    let base = add(TypeInner::Scalar(Scalar::U32));
    let ty = add(TypeInner::Array { base, size: ArraySize::Dynamic, stride: 4 });
    TypeInner::Struct { members: vec![StructMember { name: Some("at".into()), ty, binding: None, offset: 0 }], span: 4 }
}

/// Every statement of every function, at any depth.
pub fn visit_statements(module: &Module, visit: &mut dyn FnMut(&Function, &Statement)) {
    let entries = module.entry_points.iter().map(|entry| &entry.function);
    for function in module.functions.iter().map(|(_, function)| function).chain(entries) {
        let mut blocks: Vec<&Block> = vec![&function.body];
        while let Some(block) = blocks.pop() {
            for statement in block {
                visit(function, statement);
                match statement {
                    Statement::Block(inner) => blocks.push(inner),
                    Statement::If { accept, reject, .. } => blocks.extend([accept, reject]),
                    Statement::Loop { body, continuing, .. } => blocks.extend([body, continuing]),
                    Statement::Switch { cases, .. } => blocks.extend(cases.iter().map(|case| &case.body)),
                    _ => {}
                }
            }
        }
    }
}
