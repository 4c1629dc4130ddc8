//! The committed header is the one that the build generates.

#[test]
fn the_committed_header_is_current() {
    let generated = include_str!(concat!(env!("OUT_DIR"), "/cullis.h"));
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/include/cullis.h");
    if std::env::var_os("CULLIS_WRITE_HEADER").is_some() {
        std::fs::write(path, generated).unwrap();
    }
    let committed = std::fs::read_to_string(path).unwrap();
    assert!(committed.lines().eq(generated.lines()), "include/cullis.h is stale: run scripts/header");
}
