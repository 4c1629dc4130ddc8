//! Generates `cullis.h` from `src/ffi`. A test holds the committed copy to it.

use crate::Result;
use cbindgen::{Builder, Config};
use std::fs;

pub fn generate() -> Result<String> {
    let mut config = Config::from_file("codegen/cbindgen.toml")?;
    let [major, minor, patch] =
        ["MAJOR", "MINOR", "PATCH"].map(|part| std::env::var(format!("CARGO_PKG_VERSION_{part}")));
    config.header = Some(fs::read_to_string("codegen/preface.h")?.trim_end().to_owned());
    config.after_includes = Some(
        fs::read_to_string("codegen/macros.h")?
            .trim_end()
            .replace("@VERSION@", &format!("{}, {}, {}", major?, minor?, patch?)),
    );
    let mut text = Vec::new();
    Builder::new().with_config(config).with_src("src/ffi/mod.rs").generate()?.write(&mut text);

    // cbindgen names a constant after its type, which is more than a caller needs to type.
    let shorter = [("_FLAGS_", "_"), ("CULLIS_RESULT_", "CULLIS_")];
    Ok(shorter.iter().fold(String::from_utf8(text)?, |text, (long, short)| text.replace(long, short)))
}
