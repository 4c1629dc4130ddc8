//! Adds an offset to every index into a storage buffer, for hosts that can bind only whole buffers.

use std::error::Error;
use wgsl_parse::syntax::{Expression, ExpressionNode, GlobalDeclaration, Statement, StatementNode, TranslationUnit};

/// Makes each `buffer.at[index]` into `buffer.at[offset + u32(index)]`.
pub fn add(source: &mut TranslationUnit, buffer: &str, offset: &str) -> Result<(), Box<dyn Error>> {
    let mut rewrite = Rewrite { buffer, offset };
    for declaration in &mut source.global_declarations {
        if let GlobalDeclaration::Function(function) = declaration.node_mut() {
            rewrite.statements(&mut function.body.statements)?;
        }
    }
    Ok(())
}

struct Rewrite<'a> {
    buffer: &'a str,
    offset: &'a str,
}

type Done = Result<(), Box<dyn Error>>;

impl Rewrite<'_> {
    fn statements<'a>(&mut self, all: impl IntoIterator<Item = &'a mut StatementNode>) -> Done {
        all.into_iter().try_for_each(|statement| self.statement(statement))
    }

    fn expressions<'a>(&mut self, all: impl IntoIterator<Item = &'a mut ExpressionNode>) -> Done {
        all.into_iter().try_for_each(|expression| self.expression(expression))
    }

    fn statement(&mut self, statement: &mut Statement) -> Done {
        match statement {
            Statement::Compound(it) => self.statements(&mut it.statements),
            Statement::Assignment(it) => self.expressions([&mut it.lhs, &mut it.rhs]),
            Statement::Increment(it) => self.expression(&mut it.expression),
            Statement::Decrement(it) => self.expression(&mut it.expression),
            Statement::Declaration(it) => self.expressions(&mut it.initializer),
            Statement::Return(it) => self.expressions(&mut it.expression),
            Statement::FunctionCall(it) => self.expressions(&mut it.call.arguments),
            Statement::If(it) => {
                self.expression(&mut it.if_clause.expression)?;
                self.statements(&mut it.if_clause.body.statements)?;
                for clause in &mut it.else_if_clauses {
                    self.expression(&mut clause.expression)?;
                    self.statements(&mut clause.body.statements)?;
                }
                self.statements(it.else_clause.iter_mut().flat_map(|clause| &mut clause.body.statements))
            }
            Statement::Switch(it) => {
                self.expression(&mut it.expression)?;
                self.statements(it.clauses.iter_mut().flat_map(|clause| &mut clause.body.statements))
            }
            Statement::Loop(it) => {
                if let Some(continuing) = &mut it.continuing {
                    self.statements(&mut continuing.body.statements)?;
                    self.expressions(continuing.break_if.iter_mut().map(|it| &mut it.expression))?;
                }
                self.statements(&mut it.body.statements)
            }
            Statement::For(it) => {
                self.expressions(&mut it.condition)?;
                self.statements(it.initializer.iter_mut().chain(&mut it.update).chain(&mut it.body.statements))
            }
            Statement::While(it) => {
                self.expression(&mut it.condition)?;
                self.statements(&mut it.body.statements)
            }
            Statement::Void
            | Statement::Break(_)
            | Statement::Continue(_)
            | Statement::Discard(_)
            | Statement::ConstAssert(_) => Ok(()),
        }
    }

    fn expression(&mut self, expression: &mut Expression) -> Done {
        match expression {
            Expression::Indexing(it) => {
                self.expression(&mut it.index)?;
                if !self.is_elements(&it.base) {
                    return self.expression(&mut it.base);
                }
                *it.index.node_mut() = format!("{} + u32({})", self.offset, it.index).parse()?;
                Ok(())
            }
            _ if self.is_elements(expression) => Err(format!("{}.at is used without an index", self.buffer).into()),
            Expression::Parenthesized(it) => self.expression(&mut it.expression),
            Expression::NamedComponent(it) => self.expression(&mut it.base),
            Expression::Unary(it) => self.expression(&mut it.operand),
            Expression::Binary(it) => self.expressions([&mut it.left, &mut it.right]),
            Expression::FunctionCall(it) => self.expressions(&mut it.arguments),
            Expression::Literal(_) | Expression::TypeOrIdentifier(_) => Ok(()),
        }
    }

    fn is_elements(&self, expression: &Expression) -> bool {
        matches!(expression, Expression::NamedComponent(it)
            if *it.component.name() == "at" && it.base.to_string() == self.buffer)
    }
}
