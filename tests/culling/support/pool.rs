//! Runs a test on each configuration, sharing devices between tests to spare compiling their pipelines again.

use super::{Backend, Features, Lending, Rig, Setup};
use cullis::ContextOptions;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, Mutex, atomic::AtomicBool};

/// A backend, whether the kernels are plain, the cell threshold, and the host's features.
type Key = (Backend, bool, u32, Features);

struct Pool {
    idle: Vec<(Key, Rig)>,
    busy: Vec<Key>,
}

static POOL: Mutex<Pool> = Mutex::new(Pool { idle: Vec::new(), busy: Vec::new() });
static RETURNED: Condvar = Condvar::new();

/// Runs `test` on the host's Vulkan device with fused, tuned and plain kernels, and asserts that the validation layer
/// is silent. `CULLIS_TEST_BACKENDS` names other backends.
///
/// The test has the rig to itself, but others had it before: frame numbers do not start at 1. Leave no frame open.
pub fn each_rig(test: impl Fn(&Rig)) {
    each_rig_with(Setup::default(), test);
}

/// As [`each_rig`], and in replay too. That takes time, so it is for tests of what replay does in a way of its own.
pub fn each_rig_and_replay(test: impl Fn(&Rig)) {
    each_rig_with(Setup { replayed: true, ..Setup::default() }, test);
}

/// In replay alone.
pub fn each_replay(test: impl Fn(&Rig)) {
    each_of(&[Backend::Replay], Setup::default(), test);
}

/// As [`each_rig`]. Options other than the default and the cell threshold get new devices, which takes seconds.
pub fn each_rig_with(setup: Setup, test: impl Fn(&Rig)) {
    let named = |name: &str| {
        let found = Backend::NAMED.iter().find(|(known, _)| *known == name);
        found.unwrap_or_else(|| panic!("CULLIS_TEST_BACKENDS names {name:?}; it may list {:?}", Backend::NAMED)).1
    };
    let backends = match std::env::var("CULLIS_TEST_BACKENDS") {
        Ok(names) => Vec::from_iter(names.split(',').map(named)),
        Err(_) => [Backend::Vulkan].into_iter().chain(setup.replayed.then_some(Backend::Replay)).collect(),
    };
    each_of(&backends, setup, test);
}

fn each_of(backends: &[Backend], setup: Setup, test: impl Fn(&Rig)) {
    let options = setup.options;
    let shared = !options.host_barriers && options.max_workgroups == 0 && options.max_binding_bytes == 0;
    let keys = |&backend: &Backend| {
        [false, true].map(|plain| {
            // A host's Vulkan device is tried with and without the features for draws. The others always have them.
            let has_draws = backend.is_d3d12() || backend == Backend::Vulkan && plain;
            let features = match backend {
                Backend::Own => Features::default(),
                _ if has_draws => Features { multi_draw: true, draw_count: true, ..setup.features },
                _ => setup.features,
            };
            (backend, plain, options.cell_threshold, features)
        })
    };
    let mut left: Vec<Key> = backends.iter().flat_map(keys).collect();
    while !left.is_empty() {
        let (key @ (backend, plain_kernels, _, features), idle) = take(&mut left, shared);
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let setup = Setup { options: ContextOptions { plain_kernels, ..options }, features, ..setup };
            let mut rig = idle.unwrap_or_else(|| Rig::open(backend, setup));
            // Lending every list keeps a stage from fusing. Only a test that took the rig's choice needs both.
            let can_fuse = !plain_kernels && !backend.is_replay();
            rig.lending = (if can_fuse { Lending::Phases } else { Lending::Every }, AtomicBool::new(false));
            test(&rig);
            if can_fuse && *rig.lending.1.get_mut() {
                rig.lending.0 = Lending::Every;
                test(&rig);
            }
            rig.gpu.assert_clean();
            shared.then_some(rig)
        }));
        let failed = outcome.is_err();
        give_back(key, outcome.ok().flatten());
        assert!(!failed, "failed on {backend:?} with {} kernels", if plain_kernels { "plain" } else { "tuned" });
    }
}

/// Waits for any of `keys` to be free, and removes it.
fn take(keys: &mut Vec<Key>, shared: bool) -> (Key, Option<Rig>) {
    let free = |pool: &Pool| keys.iter().position(|key| !pool.busy.contains(key));
    let mut pool = RETURNED.wait_while(POOL.lock().unwrap(), |pool| free(pool).is_none()).unwrap();
    let key = keys.remove(free(&pool).unwrap());
    pool.busy.push(key);
    let idle = pool.idle.iter().position(|(idle, _)| shared && *idle == key);
    (key, idle.map(|index| pool.idle.swap_remove(index).1))
}

fn give_back(key: Key, rig: Option<Rig>) {
    let mut pool = POOL.lock().unwrap();
    pool.busy.retain(|busy| *busy != key);
    pool.idle.extend(rig.map(|rig| (key, rig)));
    RETURNED.notify_all();
}
