//! What the build refuses in a kernel, and what it rewrites.

#[path = "../codegen/bindings.rs"]
mod bindings;
#[path = "../codegen/booleans.rs"]
mod booleans;
#[path = "../codegen/exits.rs"]
mod exits;
#[path = "../codegen/offsets.rs"]
mod offsets;
#[path = "../codegen/races.rs"]
mod races;
#[path = "../codegen/rules.rs"]
mod rules;

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};

fn validated(module: &naga::Module) -> ModuleInfo {
    Validator::new(ValidationFlags::all(), Capabilities::default() | Capabilities::MEMORY_DECORATION_COHERENT)
        .validate(module)
        .unwrap()
}

fn kernel(declarations: &str, parameters: &str, body: &str) -> naga::Module {
    let source = format!("{declarations} @compute @workgroup_size(1) fn main({parameters}) {{ {body} }}");
    naga::front::wgsl::parse_str(&source).unwrap()
}

fn verdict(module: naga::Module) -> Result<(), String> {
    rules::check(&module, &validated(&module))
}

#[test]
fn what_some_compiler_gets_wrong_is_refused_by_its_cause() {
    let lane = "@builtin(local_invocation_index) lane: u32";
    let buffer = |binding, access| format!("@group(0) @binding({binding}) var<storage, {access}> words: array<u32>;");
    for (wrong, right, cause) in [
        (kernel(&format!("struct All {{ {lane} }}"), "all: All", ""), kernel("", lane, ""), "takes a struct"),
        (kernel(&buffer(8, "read_write"), "", ""), kernel(&buffer(7, "read_write"), "", ""), "words is past the 8 UAV"),
        (kernel(&buffer(9, "read_write"), "", ""), kernel(&buffer(9, "read"), "", ""), "UAV"),
        (
            kernel("", lane, "_ = select(vec2(lane), vec2(1), vec2(lane) > vec2(1));"),
            kernel("", lane, "_ = select(vec2(lane), vec2(1), lane > 1);"),
            "main selects by a vector",
        ),
        (
            kernel("fn top(x: u32) -> u32 { return firstLeadingBit(x); }", "", ""),
            kernel("fn low(x: u32) -> u32 { return firstTrailingBit(x); }", "", ""),
            "top needs firstbithigh",
        ),
        (kernel("", lane, "_ = countLeadingZeros(lane);"), kernel("", lane, "_ = countOneBits(lane);"), "firstbithigh"),
    ] {
        let refusal = verdict(wrong).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
        assert_eq!(verdict(right), Ok(()));
    }
}

#[test]
fn a_buffer_that_threads_may_race_on_is_refused() {
    let verdict = |before: &str, element: &str, body: &str| {
        // The linker leaves no function that is not called.
        let wait = if body.contains("wait") { "for (var i = 0; i < 2; i++) { storageBarrier(); }" } else { "" };
        let source = format!(
            "{before} @group(0) @binding(0) var<storage, read_write> words: array<{element}>;
            fn wait() {{ {wait} }}
            @compute @workgroup_size(64) fn main(@builtin(local_invocation_index) lane: u32) {{ {body} }}"
        );
        let module = naga::front::wgsl::parse_str(&source).unwrap();
        races::check(&source, &module, &validated(&module))
    };
    let passed = |barrier| format!("words[lane] = lane; {barrier}; words[64 + lane] = words[63 - lane];");
    let (reason, with_barrier, without) =
        ("// DISJOINT `words`: why.\n// And more.\n", passed("wait()"), passed("workgroupBarrier()"));
    for (before, body, cause) in [
        ("", &with_barrier, "words is read and written around a storage barrier, but is not @coherent"),
        (reason, &with_barrier, "not @coherent"),
        ("", &without, "words is read and written with no storage barrier"),
        ("@coherent", &without, "no storage barrier"),
        ("// DISJOINT `other`: of another buffer.\n", &without, "no storage barrier"),
    ] {
        let refusal = verdict(before, "u32", body).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert_eq!(verdict("@coherent", "u32", &with_barrier), Ok(()));
    assert_eq!(verdict(reason, "u32", "words[lane] += 1;"), Ok(()));
    assert_eq!(verdict("", "u32", "words[lane] = 1; wait();"), Ok(()));
    assert_eq!(verdict("", "atomic<u32>", "atomicStore(&words[lane], 1); wait(); _ = atomicLoad(&words[0]);"), Ok(()));
}

/// The culling tests run what this makes of the kernels.
#[test]
fn no_early_return_is_left_at_any_depth() {
    for body in [
        "if x == 0 { return 1; } return 2;",
        "if x == 0 { if x < 9 { return 1; } } else { return 3; } return 2;",
        "for (var i = 0u; i < x; i++) { loop { if i == 3 { return i; } break; } } return 2;",
        "switch x { case 1: { return 1; } default: { { return 4; } } } return 2;",
    ] {
        let mut module = kernel(&format!("fn early(x: u32) -> u32 {{ {body} }}"), "", "_ = early(1);");
        let any_is_left = |module: &naga::Module| module.functions.iter().any(|(_, it)| exits::returns_early(it));
        assert!(any_is_left(&module), "{body}");
        exits::return_once(&mut module);
        assert!(!any_is_left(&module), "{body}");
        validated(&module);
    }
}

#[test]
fn only_an_and_of_booleans_becomes_logical() {
    use naga::BinaryOperator::{And, LogicalAnd};
    let helper = "fn both(a: bool, b: bool) -> bool { return a & b; }";
    let body = "var all = true; all &= both(all, lane == 1); _ = lane & 3; _ = vec2(all) & vec2(all);";
    let mut module = kernel(helper, "@builtin(local_invocation_index) lane: u32", body);
    booleans::make_logical(&mut module).unwrap();
    let functions = module.functions.iter().map(|(_, it)| it).chain([&module.entry_points[0].function]);
    let operators = functions.flat_map(|it| it.expressions.iter()).filter_map(|(_, it)| match it {
        naga::Expression::Binary { op: op @ (And | LogicalAnd), .. } => Some(*op),
        _ => None,
    });
    assert_eq!(Vec::from_iter(operators), [LogicalAnd, LogicalAnd, And, And]);
    validated(&module);
}

#[test]
fn a_kernel_gets_the_least_access_that_it_needs_and_its_written_buffers_come_early() {
    let buffers = ["added", "loaded", "stored"].map(|name| format!("var<storage, read_write> {name}: Atomics;"));
    let uniforms = ["views", "constants", "cameras"].map(|name| format!("var<uniform> {name}: u32;"));
    let declarations =
        format!("struct Atomics {{ at: array<atomic<u32>> }} {} {}", buffers.concat(), uniforms.concat());
    let body = "if views == 0 { atomicAdd(&added.at[0], 1); }
        atomicStore(&stored.at[constants], atomicLoad(&loaded.at[cameras]));";
    let mut module = kernel(&declarations, "", body);
    bindings::assign(&mut module).unwrap();
    validated(&module);
    let mut found = Vec::from_iter(module.global_variables.iter().map(|(_, it)| {
        let (kind, is_atomic) = (bindings::kind(&module, it), bindings::is_atomic(&module, it.ty));
        (it.binding.unwrap().binding, it.name.as_deref().unwrap(), kind, is_atomic)
    }));
    found.sort();
    let expected = [
        (0, "cameras", "Uniform", false),
        (1, "added", "Write", true),
        (2, "stored", "Write", false),
        (3, "loaded", "Read", false),
        (4, "views", "Uniform", false),
        (5, "constants", "Uniform", false),
    ];
    assert_eq!(found, expected);
}

#[test]
fn no_two_buffers_share_a_type() {
    let declarations = "struct Rows { at: array<vec4<u32>> }
        @coherent var<storage, read_write> visits: Rows;
        var<storage> meshlets: Rows;";
    let mut module = kernel(declarations, "", "visits.at[0] = meshlets.at[0];");
    bindings::assign(&mut module).unwrap();
    validated(&module);
    let types = Vec::from_iter(module.global_variables.iter().map(|(_, it)| it.ty));
    assert_ne!(types[0], types[1]);
}

#[test]
fn every_index_into_a_buffer_gets_its_offset_and_no_other_does() {
    let body = "a.at[a.at[1] << 2] = b.at[0]; a.at[0]++; let x = -f(a.at[0].y, it.a.at[0])[a.at[0]];
        if a.at[0] == 0 { return (a.at[0]); } else if a.at[0] == 1 { g(a.at[0]); } else { { a.at[0]--; } }
        switch a.at[0] { default: { _ = a.at[0]; } }
        for (var i = a.at[0]; i < a.at[0]; i += a.at[0]) { while a.at[0] > 0 { _ = a.at[0]; } }
        loop { _ = a.at[0]; continuing { _ = a.at[0]; break if a.at[0] > 0; } }";
    let mut source = format!("fn main() {{ {body} }}").parse().unwrap();
    offsets::add(&mut source, "a", "OFFSET").unwrap();
    let text = source.to_string();
    assert_eq!(text.matches("a.at[OFFSET + u32(").count(), body.matches("a.at[").count() - 1, "{text}");
    assert!(
        ["a.at[OFFSET + u32(a.at[OFFSET + u32(1)] << 2)]", "b.at[0]", "it.a.at[0]"].iter().all(|it| text.contains(it))
    );

    let refusal = offsets::add(&mut "fn main() { let all = &a.at; }".parse().unwrap(), "a", "OFFSET").unwrap_err();
    assert_eq!(refusal.to_string(), "a.at is used without an index");
}
