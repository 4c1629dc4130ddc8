//! Opens a Direct3D 12 device for a test.

use crate::support::*;

/// Runs `test` on a new device of the host's.
pub fn on_d3d12(setup: Setup, test: impl FnOnce(&mut Rig)) {
    let mut rig = Rig::open(Backend::D3d12, setup);
    test(&mut rig);
    rig.gpu.assert_clean();
}
