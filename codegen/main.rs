//! Compiles the kernels, and generates the Rust that describes them and the C header.

mod bindings;
mod booleans;
mod dxbc;
mod exits;
mod header;
mod hlsl;
mod kernels;
mod layouts;
mod msl;
mod offsets;
mod portable;
mod races;
mod rules;
mod spirv;
mod variants;
mod wgsl;

use std::{env, error::Error, fs, path::PathBuf};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    for input in ["shaders", "src/ffi", "codegen"] {
        println!("cargo::rerun-if-changed={input}");
    }
    println!("cargo::rustc-check-cfg=cfg(cullis_d3d12)");
    if dxbc::is_wanted() {
        println!("cargo::rustc-cfg=cullis_d3d12");
    }
    #[cfg(feature = "builder")]
    compile_catch()?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let table = variants::Table::read()?;
    fs::write(out.join("layouts.rs"), layouts::generate(&table)?)?;
    fs::write(out.join("kernels.rs"), kernels::generate(&table, &out)?)?;
    fs::write(out.join("variants.rs"), table.to_rust()?)?;
    fs::write(out.join("cullis.h"), header::generate()?)?;
    Ok(())
}

/// The `meshopt` crate links the C++ runtime that this needs.
#[cfg(feature = "builder")]
fn compile_catch() -> Result<()> {
    const SOURCE: &str = "src/builder/catch.cpp";
    println!("cargo::rerun-if-changed={SOURCE}");
    let mut build = cc::Build::new();
    build.cpp(true).cpp_link_stdlib(None).file(SOURCE);
    let flags = if build.try_get_compiler()?.is_like_msvc() { &["/EHs"][..] } else { &["-std=c++11", "-fexceptions"] };
    Ok(build.flags(flags).try_compile("cullis_catch")?)
}
