//! Bakes the commit into the executable, which is run on machines that have no checkout.

use std::{path::Path, process::Command};

const ROOT: &str = "../..";
/// What the executable is built from.
const SOURCES: [&str; 7] = ["Cargo.toml", "Cargo.lock", "codegen", "src", "shaders", "tests/support/host", "benches"];

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").args(["--no-optional-locks", "-C", ROOT]).args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn main() {
    // The log changes on every commit, where HEAD itself only names the branch.
    let heads = ["HEAD", "logs/HEAD"].into_iter().filter_map(|name| git(&["rev-parse", "--git-path", name]));
    let watched = heads.chain(SOURCES.map(String::from)).map(|path| Path::new(ROOT).join(path));
    for path in watched.filter(|path| path.exists()) {
        println!("cargo::rerun-if-changed={}", path.display());
    }

    let commit = git(&["rev-parse", "HEAD"]).unwrap_or_else(|| "unknown".into());
    let changes = git(&[&["status", "--porcelain", "--"], &SOURCES[..]].concat());
    println!("cargo::rustc-env=CULLIS_COMMIT={commit}");
    println!("cargo::rustc-env=CULLIS_DIRTY={}", changes.is_none_or(|changes| !changes.is_empty()));
}
