//! Refuses valid WGSL that some host's compiler is known to reject or to get wrong.

use naga::{
    AddressSpace, Expression, Function, MathFunction, Module, StorageAccess, TypeInner,
    valid::{FunctionInfo, ModuleInfo},
};

/// Direct3D 11.0 has the registers `u0` to `u7`, and a binding's register is its number.
const UAV_SLOTS: u32 = 8;

pub fn check(module: &Module, info: &ModuleInfo) -> Result<(), String> {
    for (_, variable) in module.global_variables.iter() {
        let is_written =
            matches!(variable.space, AddressSpace::Storage { access } if access.contains(StorageAccess::STORE));
        if is_written && variable.binding.is_some_and(|it| it.binding >= UAV_SLOTS) {
            let name = variable.name.as_deref().unwrap_or_default();
            return Err(format!("{name} is past the {UAV_SLOTS} UAV slots of Direct3D 11.0"));
        }
    }
    for (index, entry) in module.entry_points.iter().enumerate() {
        if entry.function.arguments.iter().any(|argument| argument.binding.is_none()) {
            return Err("main takes a struct: give each built-in value a parameter of its own. In a struct, Tint \
                        takes them all to vary, and naga's HLSL gives num_workgroups the workgroup's id"
                .into());
        }
        check_function(module, &entry.function, info.get_entry_point(index))?;
    }
    module.functions.iter().try_for_each(|(handle, function)| check_function(module, function, &info[handle]))
}

fn check_function(module: &Module, function: &Function, info: &FunctionInfo) -> Result<(), String> {
    for (_, expression) in function.expressions.iter() {
        let fault = match *expression {
            Expression::Select { condition, .. }
                if matches!(info[condition].ty.inner_with(&module.types), TypeInner::Vector { .. }) =>
            {
                "selects by a vector of conditions, which DXC rejects: select each component"
            }
            Expression::Math { fun: MathFunction::FirstLeadingBit | MathFunction::CountLeadingZeros, .. } => {
                "needs firstbithigh, which Unity translates wrongly: use floor_log2"
            }
            _ => continue,
        };
        return Err(format!("{} {fault}", function.name.as_deref().unwrap_or_default()));
    }
    Ok(())
}
