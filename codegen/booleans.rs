//! Makes `&` of two booleans into `&&`, whose operands have both been evaluated by then.
//!
//! FXC takes `all = all & one` in a loop to stay true, and drops the loop without a word. It gets `&&` right.

use naga::{
    BinaryOperator, Expression, Function, Module, Scalar, TypeInner,
    valid::{Capabilities, FunctionInfo, ValidationFlags, Validator},
};

pub fn make_logical(module: &mut Module) -> Result<(), String> {
    // The kernel has been validated. This only finds the types of its expressions again.
    let info = Validator::new(ValidationFlags::empty(), Capabilities::all()).validate(module);
    let info = info.map_err(|error| error.to_string())?;
    let rewrite = |function: &mut Function, info: &FunctionInfo| {
        for (handle, expression) in function.expressions.iter_mut() {
            if let Expression::Binary { op: op @ BinaryOperator::And, .. } = expression
                && *info[handle].ty.inner_with(&module.types) == TypeInner::Scalar(Scalar::BOOL)
            {
                *op = BinaryOperator::LogicalAnd;
            }
        }
    };
    module.functions.iter_mut().for_each(|(handle, function)| rewrite(function, &info[handle]));
    for (index, entry) in module.entry_points.iter_mut().enumerate() {
        rewrite(&mut entry.function, info.get_entry_point(index));
    }
    Ok(())
}
