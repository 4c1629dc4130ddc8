//! Bad arguments, and a device that is removed.

use super::support::on_d3d12;
use crate::support::model::{Model, cull};
use crate::support::target::{FORMS, Target};
use crate::support::{d3d12::*, errors::refused, *};
use cullis::windows::{Win32::Graphics::Dxgi::DXGI_ERROR_DEVICE_HUNG, core::HRESULT};
use cullis::{BufferRange, Commands, D3d12Desc, Depth, ErrorKind::*, Frame, Output};
use std::{cell::Cell, ffi::c_void, sync::OnceLock};

#[test]
fn a_wrong_resource_list_or_layout_is_named_and_changes_nothing() {
    on_d3d12(Setup::default(), |rig| {
        let (mut model, device) = (Model::mixed(rig, 9), &rig.bridge().device);
        model.check();
        let target = Target::of_form(rig, &model.scene, FORMS[0]);
        let (good, uploaded) = (target.output, device.upload(&[0u32; 256]));
        let (texture, copies) =
            (DepthTexture::new(device, Format::D32, [64, 64], 1), device.list(D3D12_COMMAND_LIST_TYPE_COPY));
        let of = |resource: &ID3D12Resource| BufferRange { buffer: resource.as_raw() as u64, offset: 0, size: 64 };
        rig.frame(|recorder| {
            let too_long = BufferRange { size: target.buffer.all.size, ..good.instances };
            for (instances, cause) in [
                (
                    of(&uploaded),
                    "outputs[0].instances.buffer was made without D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS",
                ),
                (of(&texture.raw), "outputs[0].instances.buffer is a texture"),
                (too_long, "but its buffer holds"),
            ] {
                let outputs = [Output { instances, ..good }];
                refused(model.view.cull_early(&cull(&outputs), recorder.library()), InvalidArgument, cause);
            }
            // SAFETY: it is a live list.
            let into_copies = unsafe { Commands::d3d12(&copies.raw) };
            refused(model.view.cull_early(&cull(&[good]), into_copies), InvalidArgument, "a direct or a compute list");
            model.view.cull_early(&cull(&[good]), recorder.library()).unwrap();
            let with_layout = Depth { layout: 4, ..model.depth.depth };
            refused(model.view.cull_late(Some(&with_layout), recorder.library()), InvalidArgument, "depth.layout");
            model.view.cull_late(Some(&model.depth.depth), recorder.library()).unwrap();
        });
        assert_eq!(target.draws(), model.expected());
    });
}

thread_local!(static REMOVED: Cell<*mut c_void> = const { Cell::new(std::ptr::null_mut()) });

/// Wine cannot remove a device, so this only has it say that it was, to this thread.
fn remove(device: &ID3D12Device) {
    static REAL: OnceLock<unsafe extern "system" fn(*mut c_void) -> HRESULT> = OnceLock::new();
    unsafe extern "system" fn reason(this: *mut c_void) -> HRESULT {
        // SAFETY: it is the method that was called.
        if this == REMOVED.get() { DXGI_ERROR_DEVICE_HUNG } else { unsafe { REAL.wait()(this) } }
    }
    let slot = &device.vtable().GetDeviceRemovedReason;
    REAL.get_or_init(|| *slot);
    // SAFETY: it has the method's type, and calls it.
    unsafe { spy::replace_method(slot, reason) };
    REMOVED.set(device.as_raw());
}

#[test]
fn a_removed_device_is_an_error_and_the_scene_survives_it() {
    let [lost, next] = [(); 2].map(|()| Rig::open(Backend::D3d12, Setup::default()));
    let mut model = Model::mixed(&lost, 30);
    let last = model.check().frame;
    let never_run = model.record(&Frame::default());
    let target = Target::of_form(&lost, &model.scene, FORMS[0]);
    remove(&lost.bridge().device.raw);

    lost.finished(last + 1);
    assert_eq!(model.view.statistics().unwrap().unwrap().frame, last, "a frame that never ran has statistics");
    let culled = lost.frame(|recorder| model.view.cull_early(&cull(&[target.output]), recorder.library()));
    refused(culled, DeviceLost, "0x887A0006");
    refused(lost.context.prewarm(cullis::Features::empty()), DeviceLost, "attach");
    // SAFETY: no context comes of it.
    let again = unsafe { cullis::Context::from_d3d12(D3d12Desc::new(&lost.bridge().device.raw), &Default::default()) };
    refused(again, DeviceLost, "GetDeviceRemovedReason");
    drop(never_run);

    // Wine may give every caller the same device.
    REMOVED.set(std::ptr::null_mut());
    model.move_to(&next);
    model.check();
    assert_eq!(model.check().rejected_occlusion, 10);
}
