//! `fxc LIBRARY NAME...` compiles each `NAME.hlsl` to `NAME.dxbc` with Microsoft's FXC, on `NUM_JOBS` threads.
//!
//! It is a Windows program of its own, so that a cross build can run it under Wine. `dxbc.rs` builds it with rustc
//! alone, so it can use no crate.

use std::{
    env,
    error::Error,
    ffi::{c_char, c_void},
    fs,
    os::windows::ffi::OsStrExt,
    ptr::{null, null_mut},
    sync::Mutex,
    thread,
};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const OPTIMIZATION_LEVEL_3: u32 = 1 << 15;
const FORCE_ROOT_SIGNATURE_1_0: u32 = 1 << 4;

/// A root descriptor has no size, so a read past a buffer faults. FXC takes such reads to be harmless, and would move
/// them out of the `if` that guards them.
const PRELUDE: &str = "#define if [branch] if\n#line 1\n";

/// `ID3DBlob`. The process is short, so none is released.
#[repr(C)]
struct Blob(&'static BlobMethods);

#[repr(C)]
struct BlobMethods {
    of_unknown: [usize; 3],
    pointer: extern "system" fn(&Blob) -> *const u8,
    size: extern "system" fn(&Blob) -> usize,
}

/// `D3DCompile`.
type Compile = unsafe extern "system" fn(
    source: *const u8,
    size: usize,
    name: *const c_char,
    defines: *const c_void,
    includes: *mut c_void,
    entry: *const c_char,
    profile: *const c_char,
    flags: u32,
    more_flags: u32,
    code: &mut Option<&'static Blob>,
    messages: &mut Option<&'static Blob>,
) -> i32;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn LoadLibraryW(name: *const u16) -> *mut c_void;
    fn GetProcAddress(library: *mut c_void, name: *const c_char) -> Option<Compile>;
}

fn bytes_of(blob: &Blob) -> &[u8] {
    // SAFETY: the blob holds that many bytes for as long as it lives.
    unsafe { std::slice::from_raw_parts((blob.0.pointer)(blob), (blob.0.size)(blob)) }
}

fn compile(fxc: Compile, name: &str) -> Result<()> {
    let source = fs::read_to_string(format!("{name}.hlsl"))?;
    let source = PRELUDE.to_owned() + &source.replacen("[numthreads", "[RootSignature(ROOT_SIGNATURE)] [numthreads", 1);
    let (mut code, mut messages) = (None, None);
    let (entry, profile) = (c"main".as_ptr(), c"cs_5_1".as_ptr());
    let (flags, more) = (OPTIMIZATION_LEVEL_3, FORCE_ROOT_SIGNATURE_1_0);
    // SAFETY: the source has that size, the strings end in zeros, and the null arguments are optional.
    let status = unsafe {
        fxc(
            source.as_ptr(),
            source.len(),
            null(),
            null(),
            null_mut(),
            entry,
            profile,
            flags,
            more,
            &mut code,
            &mut messages,
        )
    };
    let Some(code) = code.filter(|_| status >= 0) else {
        let messages = String::from_utf8_lossy(messages.map_or(&[], bytes_of));
        messages.lines().filter(|line| !line.contains(": warning ")).for_each(|line| eprintln!("{line}"));
        return Err(format!("FXC rejects {name}.hlsl").into());
    };
    // A file that is there is taken to be whole.
    let partial = format!("{name}.{}", std::process::id());
    fs::write(&partial, bytes_of(code))?;
    Ok(fs::rename(partial, format!("{name}.dxbc"))?)
}

fn main() -> Result<()> {
    let mut arguments = env::args_os().skip(1);
    let library = arguments.next().ok_or("name the compiler's library")?;
    let wide = Vec::from_iter(library.encode_wide().chain([0]));
    // SAFETY: both names end in zeros, and that function has the type `Compile`.
    let fxc = unsafe { GetProcAddress(LoadLibraryW(wide.as_ptr()), c"D3DCompile".as_ptr()) };
    let fxc = fxc.ok_or_else(|| format!("{} does not load as Microsoft's FXC", library.display()))?;

    let names = Mutex::new(Vec::from_iter(arguments.map(|name| name.display().to_string())).into_iter());
    let next = || names.lock().ok()?.next();
    let work = || std::iter::from_fn(next).try_for_each(|name| compile(fxc, &name));
    thread::scope(|scope| {
        // FXC recurses deeply.
        let start = |_| thread::Builder::new().stack_size(16 << 20).spawn_scoped(scope, work);
        let workers = Vec::from_iter((0..env::var("NUM_JOBS")?.parse::<u32>()?).map(start));
        workers.into_iter().try_for_each(|worker| worker?.join().map_err(|_| "a thread panicked")?)
    })
}
