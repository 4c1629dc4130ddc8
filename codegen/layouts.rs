//! Turns the constants and structs of each `layouts.wesl` into Rust, and asserts that rustc lays them out alike.

use crate::{Result, variants::Table, wgsl};
use naga::{ArraySize, Expression, Handle, Literal, Module, ScalarKind, Type, TypeInner};
use std::{fmt::Write, path::Path};

pub fn generate(table: &Table) -> Result<String> {
    let mut all = wesl::syntax::TranslationUnit::default();
    for folder in std::iter::once("common").chain(table.folders()) {
        if Path::new("shaders").join(folder).join("layouts.wesl").exists() {
            let linked = table.link_whole(&format!("{folder}::layouts"))?.global_declarations;
            for declaration in linked {
                // What one file imports from another is there twice.
                if all.global_declarations.iter().all(|it| it.to_string() != declaration.to_string()) {
                    all.global_declarations.push(declaration);
                }
            }
        }
    }
    let (module, _) = wgsl::compile("the layouts", &all)?;
    let mut rust = String::new();
    for (_, constant) in module.constants.iter() {
        let Some(name) = &constant.name else { continue };
        match module.global_expressions[constant.init] {
            Expression::Literal(Literal::U32(value)) => writeln!(rust, "pub const {name}: u32 = {value};")?,
            Expression::Literal(Literal::F32(value)) => writeln!(rust, "pub const {name}: f32 = {value:?};")?,
            _ => {}
        }
    }
    for (_, ty) in module.types.iter() {
        let (Some(name), TypeInner::Struct { members, span }) = (&ty.name, &ty.inner) else { continue };
        let mut checks = format!("assert!(size_of::<{name}>() == {span});");
        writeln!(rust, "#[repr(C)] #[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]")?;
        writeln!(rust, "pub struct {name} {{")?;
        for member in members {
            let field = member.name.as_deref().unwrap_or_default();
            writeln!(rust, "    pub {field}: {},", rust_type(&module, member.ty)?)?;
            write!(checks, " assert!(std::mem::offset_of!({name}, {field}) == {});", member.offset)?;
        }
        writeln!(rust, "}}\nconst _: () = {{ {checks} }};")?;
    }
    Ok(rust)
}

fn rust_type(module: &Module, ty: Handle<Type>) -> Result<String> {
    let scalar = |scalar: naga::Scalar| match scalar.kind {
        ScalarKind::Float => "f32",
        ScalarKind::Sint => "i32",
        _ => "u32",
    };
    Ok(match module.types[ty].inner {
        TypeInner::Scalar(kind) => scalar(kind).to_owned(),
        TypeInner::Vector { size, scalar: kind } => format!("[{}; {}]", scalar(kind), size as u8),
        TypeInner::Matrix { columns, rows, .. } => format!("[[f32; {}]; {}]", rows as u8, columns as u8),
        TypeInner::Array { base, size: ArraySize::Constant(size), .. } => {
            format!("[{}; {size}]", rust_type(module, base)?)
        }
        TypeInner::Struct { .. } => module.types[ty].name.clone().unwrap_or_default(),
        ref other => return Err(format!("{other:?} has no Rust form").into()),
    })
}
