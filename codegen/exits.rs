//! Gives every function one `return`, at its end.
//!
//! FXC drops whole paths of some functions that return early, and reports nothing. In others it takes a barrier to be
//! in varying flow. So it is given no early return at all.

use naga::{
    Block, Expression, Function, Handle, Literal, LocalVariable, Module, Range, Scalar, Span, Statement, Type,
    TypeInner,
};

const NOWHERE: Span = Span::UNDEFINED;

pub fn return_once(module: &mut Module) {
    let boolean = module.types.insert(Type { name: None, inner: TypeInner::Scalar(Scalar::BOOL) }, NOWHERE);
    let entries = module.entry_points.iter_mut().map(|entry| &mut entry.function);
    for function in module.functions.iter_mut().map(|(_, function)| function).chain(entries) {
        if returns_early(function) {
            Exit::new(function, boolean).rewrite_function();
        }
    }
}

pub fn returns_early(function: &Function) -> bool {
    let body = match &function.body[..] {
        [body @ .., Statement::Return { .. }] => body,
        body => body,
    };
    body.iter().any(may_return)
}

fn may_return(statement: &Statement) -> bool {
    match statement {
        Statement::Return { .. } => true,
        Statement::Block(body) | Statement::Loop { body, .. } => body.iter().any(may_return),
        Statement::If { accept, reject, .. } => accept.iter().chain(reject).any(may_return),
        Statement::Switch { cases, .. } => cases.iter().flat_map(|case| &case.body).any(may_return),
        _ => false,
    }
}

fn must_return(block: &Block) -> bool {
    matches!(block.last(), Some(Statement::Return { .. }))
}

/// A function, and pointers to the two variables that stand in for its returns.
struct Exit<'a> {
    function: &'a mut Function,
    result: Option<Handle<Expression>>,
    has_returned: Handle<Expression>,
}

impl<'a> Exit<'a> {
    fn new(function: &'a mut Function, boolean: Handle<Type>) -> Self {
        let mut declare = |name: &str, ty| {
            let variable = LocalVariable { name: Some(name.into()), ty, init: None };
            let variable = function.local_variables.append(variable, NOWHERE);
            function.expressions.append(Expression::LocalVariable(variable), NOWHERE)
        };
        let result = function.result.as_ref().map(|result| declare("result", result.ty));
        let has_returned = declare("has_returned", boolean);
        Self { function, result, has_returned }
    }

    fn rewrite_function(mut self) {
        let body = std::mem::take(&mut self.function.body);
        let mut body = self.rewrite(body, false);
        let value = self.result.map(|pointer| self.load(pointer, &mut body));
        body.push(Statement::Return { value }, NOWHERE);
        self.function.body = body;
    }

    /// `can_break` says that the block is inside a loop or a switch.
    fn rewrite(&mut self, block: Block, can_break: bool) -> Block {
        let (mut done, mut rest) = (Block::new(), block.span_into_iter());
        while let Some((mut statement, span)) = rest.next() {
            if !may_return(&statement) {
                done.push(statement, span);
                continue;
            }
            let swallows_breaks = matches!(statement, Statement::Loop { .. } | Statement::Switch { .. });
            match &mut statement {
                &mut Statement::Return { value } => return self.leave(done, value, can_break),
                Statement::If { accept, reject, .. } => {
                    // What follows a guard goes into its other branch, and then needs no test of the flag.
                    if !can_break && (must_return(accept) || must_return(reject)) {
                        let other = if must_return(accept) { &mut *reject } else { &mut *accept };
                        rest.by_ref().for_each(|(statement, span)| other.push(statement, span));
                    }
                    for branch in [accept, reject] {
                        *branch = self.rewrite(std::mem::take(branch), can_break);
                    }
                }
                Statement::Switch { cases, .. } => {
                    cases.iter_mut().for_each(|case| case.body = self.rewrite(std::mem::take(&mut case.body), true));
                }
                Statement::Block(body) | Statement::Loop { body, .. } => {
                    *body = self.rewrite(std::mem::take(body), can_break || swallows_breaks);
                }
                _ => unreachable!("nothing else may return"),
            }
            done.push(statement, span);

            if can_break && swallows_breaks {
                self.branch(&mut done, Block::from_vec(vec![Statement::Break]), Block::new());
            } else if !can_break {
                let rest = self.rewrite(Block::from_vec(rest.map(|(statement, _)| statement).collect()), false);
                if !rest.is_empty() {
                    self.branch(&mut done, Block::new(), rest);
                }
                break;
            }
        }
        done
    }

    /// Ends a block with what stands in for a `return`.
    fn leave(&mut self, mut block: Block, value: Option<Handle<Expression>>, can_break: bool) -> Block {
        let yes = self.function.expressions.append(Expression::Literal(Literal::Bool(true)), NOWHERE);
        for (pointer, value) in self.result.zip(value).into_iter().chain([(self.has_returned, yes)]) {
            block.push(Statement::Store { pointer, value }, NOWHERE);
        }
        block.extend(can_break.then_some((Statement::Break, NOWHERE)));
        block
    }

    /// Adds a test of whether the function has returned.
    fn branch(&mut self, block: &mut Block, accept: Block, reject: Block) {
        let condition = self.load(self.has_returned, block);
        block.push(Statement::If { condition, accept, reject }, NOWHERE);
    }

    fn load(&mut self, pointer: Handle<Expression>, block: &mut Block) -> Handle<Expression> {
        let value = self.function.expressions.append(Expression::Load { pointer }, NOWHERE);
        block.push(Statement::Emit(Range::new_from_bounds(value, value)), NOWHERE);
        value
    }
}
