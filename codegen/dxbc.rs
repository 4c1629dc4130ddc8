//! The kernels as the Direct3D 12 backend runs them: FXC's bytecode, each with its root signature.
//!
//! A root parameter's index is its binding's number, and the root constants come last. Buffers are root descriptors,
//! so the backend needs no descriptor heap.

use crate::{Result, bindings, hlsl, portable};
use naga::{AddressSpace, Expression, Literal, MemoryDecorations, Module};
use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};
use wesl::syntax::TranslationUnit;

/// A root signature holds this many words.
const MAX_ROOT_WORDS: u32 = 64;
const COMPILER_SOURCE: &str = "codegen/fxc.rs";

pub fn is_wanted() -> bool {
    env::var_os("CARGO_FEATURE_D3D12").is_some() && env::var_os("CARGO_CFG_WINDOWS").is_some()
}

/// Collects the kernels' HLSL, and then compiles all that it has no bytecode for.
pub struct Compiler {
    out: PathBuf,
    /// Bytecode is kept here under the hash of all that made it.
    cache: PathBuf,
    /// Microsoft's `d3dcompiler_47.dll`, unless it is the one that Windows ships.
    library: Option<PathBuf>,
    /// Each one's name, and its place in the cache without the extension.
    kernels: Vec<(String, PathBuf)>,
}

impl Compiler {
    pub fn new(out: &Path) -> Result<Self> {
        let library = setting("CULLIS_FXC").map(std::path::absolute).transpose()?;
        if library.as_ref().map_or(!cfg!(windows), |library| !library.is_file()) {
            return Err("the Direct3D 12 kernels need Microsoft's d3dcompiler_47.dll: set CULLIS_FXC to its path, or \
                        leave out the d3d12 feature"
                .into());
        }
        let cache = setting("CULLIS_FXC_CACHE").map_or(Ok(out.join("dxbc")), std::path::absolute)?;
        fs::create_dir_all(&cache)?;
        Ok(Self { out: out.to_owned(), cache, library, kernels: Vec::new() })
    }

    /// `is_fused` says that the kernel passes values between workgroups.
    pub fn add(&mut self, name: &str, source: &TranslationUnit, is_fused: bool) -> Result<()> {
        let mut module = portable::with_uniform_constants(name, &portable::with_workgroups(source, "")?)?;
        know_the_camera(&mut module);
        portable::strip(&mut module);
        for (_, variable) in module.global_variables.iter_mut() {
            if is_fused && variable.name.as_deref() == Some("lists") {
                variable.memory_decorations |= MemoryDecorations::COHERENT;
            }
        }
        let text = format!("#define ROOT_SIGNATURE \"{}\"\n{}", root_signature(&module)?, hlsl::write(&module)?);
        let made_of = [text.as_bytes(), &fs::read(COMPILER_SOURCE)?].concat();
        let place = self.cache.join(format!("{name}-{:016x}", xxhash_rust::xxh3::xxh3_64(&made_of)));
        fs::write(place.with_extension("hlsl"), text)?;
        self.kernels.push((name.to_owned(), place));
        Ok(())
    }

    /// Writes `NAME.dxbc.deflated` for each kernel.
    pub fn finish(self) -> Result<()> {
        let places = self.kernels.iter().map(|(_, place)| place);
        let missing = Vec::from_iter(places.filter(|place| !place.with_extension("dxbc").exists()));
        if !missing.is_empty() {
            let mut fxc = self.command()?;
            fxc.current_dir(&self.cache).env("NUM_JOBS", env::var("NUM_JOBS")?);
            fxc.arg(self.library.as_deref().unwrap_or("d3dcompiler_47.dll".as_ref()));
            run(fxc.args(missing.iter().filter_map(|place| place.file_name())))?;
        }
        for (name, place) in &self.kernels {
            let deflated = miniz_oxide::deflate::compress_to_vec(&fs::read(place.with_extension("dxbc"))?, 6);
            fs::write(self.out.join(format!("{name}.dxbc.deflated")), deflated)?;
        }
        Ok(())
    }

    /// Builds the program that calls FXC. It is the same on Windows and under Wine.
    fn command(&self) -> Result<Command> {
        let (program, target) = (self.out.join("fxc.exe"), env::var("TARGET")?);
        let mut rustc = Command::new(env::var_os("RUSTC").ok_or("RUSTC is not set")?);
        rustc.args([COMPILER_SOURCE, "--edition=2024", "-o"]).arg(&program);
        if !cfg!(windows) || env::var("HOST")? == target {
            rustc.args(["--target", &target]);
            rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
            rustc.args(env::var("CARGO_ENCODED_RUSTFLAGS")?.split('\x1f').filter(|flag| !flag.is_empty()));
        }
        run(&mut rustc)?;
        if cfg!(windows) {
            return Ok(Command::new(program));
        }
        let mut wine = Command::new(setting("CULLIS_WINE").unwrap_or("wine".into()));
        // Otherwise Wine puts a compiler of its own in the place of Microsoft's.
        wine.env("WINEDLLOVERRIDES", "d3dcompiler_47=n").arg(program);
        Ok(wine)
    }
}

/// A GPU reads uniforms faster from a place that the compiler knows. But FXC then unrolls every loop over cameras,
/// which takes it minutes, so a kernel for several cameras keeps the mask.
fn know_the_camera(module: &mut Module) {
    let has_one = module.global_variables.iter().all(|(_, it)| it.name.as_deref() != Some("current_camera"));
    let mask = module.constants.iter().find(|(_, it)| it.name.as_deref() == Some("RECORD_MASK"));
    if let Some((_, mask)) = mask.filter(|_| has_one) {
        *module.global_expressions.get_mut(mask.init) = Expression::Literal(Literal::U32(0));
    }
}

fn setting(name: &str) -> Option<PathBuf> {
    println!("cargo::rerun-if-env-changed={name}");
    env::var_os(name).map(PathBuf::from)
}

fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.status().map_err(|cause| format!("{program} does not start: {cause}"))?;
    if status.success() { Ok(()) } else { Err(format!("{program} failed on the Direct3D 12 kernels").into()) }
}

fn root_signature(module: &Module) -> Result<String> {
    let mut bound =
        Vec::from_iter(module.global_variables.iter().filter_map(|(_, it)| Some((it.binding?.binding, it))));
    bound.sort_by_key(|(number, _)| *number);
    let describe = |(number, variable): (u32, &naga::GlobalVariable)| match bindings::kind(module, variable) {
        _ if variable.space == AddressSpace::Uniform && variable.name.as_deref() == Some("constants") => {
            let words = module.types[variable.ty].inner.size(module.to_ctx()) / 4;
            (format!("RootConstants(num32BitConstants={words}, b{number})"), words)
        }
        "Read" => (format!("SRV(t{number})"), 2),
        "Write" => (format!("UAV(u{number})"), 2),
        "Uniform" => (format!("CBV(b{number})"), 2),
        _ => (format!("DescriptorTable(SRV(t{number}))"), 1),
    };
    let (parameters, words): (Vec<_>, Vec<u32>) = bound.into_iter().map(describe).unzip();
    match words.iter().sum() {
        ..=MAX_ROOT_WORDS => Ok(parameters.join(", ")),
        words => Err(format!("its root signature takes {words} words").into()),
    }
}
