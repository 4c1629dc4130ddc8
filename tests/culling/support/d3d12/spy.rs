//! Checks the states and barriers in a command list, since Wine has no debug layer.
//!
//! It puts functions of its own in the table of methods that all lists share. They look only at the list that the
//! thread has a [`Spy`] on.

use super::{lock, *};
use cullis::windows::Win32::Graphics::Direct3D::WKPDID_D3DDebugObjectName;
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ffi::{CStr, c_void};
use std::io::Write;
use std::sync::OnceLock;

type This = *mut c_void;
type State = D3D12_RESOURCE_STATES;

const WRITTEN: State = D3D12_RESOURCE_STATE_UNORDERED_ACCESS;
const READ: State = D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE;

struct Tracked {
    resource: ID3D12Resource,
    addresses: std::ops::Range<u64>,
    first: State,
    now: State,
}

#[derive(Default)]
struct Seen {
    list: usize,
    /// The states that the list may name.
    allowed: State,
    /// The host's buffers, and those that have had a transition. The rest are the library's, at rest.
    tracked: Vec<Tracked>,
    /// For the next dispatch: addresses, and the states that they need.
    bound: Vec<(u64, State)>,
    /// Addresses that a dispatch or a copy has written, with no barrier since.
    written: Vec<u64>,
    faults: Vec<String>,
    events: Vec<String>,
}

thread_local!(static SEEN: RefCell<Seen> = RefCell::default());
static REAL: OnceLock<ID3D12GraphicsCommandList_Vtbl> = OnceLock::new();

/// Watches one list on this thread, until it is finished or another spy is made.
pub struct Spy(usize);

impl Spy {
    /// The states that it expects are those that the header gives. With `host_barriers`, all of `lent` is written.
    pub fn new(list: &List, lent: Vec<ID3D12Resource>, host_barriers: bool) -> Self {
        REAL.get_or_init(|| hook(&list.raw));
        // SAFETY: the list is alive.
        let is_compute = unsafe { list.raw.GetType() } == D3D12_COMMAND_LIST_TYPE_COMPUTE;
        let graphics = D3D12_RESOURCE_STATE_INDEX_BUFFER | D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE;
        let allowed = !if is_compute { graphics } else { State::default() };
        let first = if host_barriers { WRITTEN } else { D3D12_RESOURCE_STATE_GENERIC_READ & allowed };
        let tracked = lent.into_iter().map(|resource| Tracked::new(resource, first)).collect();
        SEEN.set(Seen { list: list.raw.as_raw() as usize, allowed, tracked, ..Seen::default() });
        Self(list.raw.as_raw() as usize)
    }

    /// With `host_barriers`, the stage writes no range of this one.
    pub fn expect_read(&self, resource: &ID3D12Resource) {
        let state = D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE;
        SEEN.with_borrow_mut(|seen| {
            let found = seen.tracked.iter_mut().filter(|it| it.resource == *resource && it.first == WRITTEN);
            found.for_each(|it| (it.first, it.now) = (state, state));
        });
    }

    /// The faults, and the name of each event, with an empty one for its end.
    pub fn report(self) -> (Vec<String>, Vec<String>) {
        let Seen { tracked, mut faults, events, .. } = SEEN.take();
        let moved = tracked.iter().filter(|it| it.now != it.first);
        faults.extend(moved.map(|it| format!("a buffer is left in {:?}, not in {:?}", it.now, it.first)));
        (faults, events)
    }

    /// Asserts that there was no fault, and gives the events.
    pub fn finish(self) -> Vec<String> {
        let (faults, events) = self.report();
        assert!(faults.is_empty(), "{faults:#?}");
        events
    }
}

impl Drop for Spy {
    /// A later list may have the same address.
    fn drop(&mut self) {
        if SEEN.with_borrow(|seen| seen.list == self.0) {
            SEEN.take();
        }
    }
}

/// Adds a kernel that has run, and its test, to the file that `CULLIS_TEST_KERNEL_LOG` names, if any.
pub fn note_kernel(name: &str) {
    static NOTED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let (line, mut noted) = (format!("{name} {}\n", std::thread::current().name().unwrap()), lock(&NOTED));
    if let Some(path) = std::env::var_os("CULLIS_TEST_KERNEL_LOG").filter(|_| noted.insert(line.clone())) {
        std::fs::File::options().append(true).create(true).open(path).unwrap().write_all(line.as_bytes()).unwrap();
    }
}

impl Tracked {
    fn new(resource: ID3D12Resource, first: State) -> Self {
        // SAFETY: the buffer is alive.
        let (start, size) = unsafe { (resource.GetGPUVirtualAddress(), resource.GetDesc().Width) };
        Self { resource, addresses: start..start + size, first, now: first }
    }
}

impl Seen {
    fn require(&mut self, holds: bool, fault: impl FnOnce() -> String) {
        self.faults.extend((!holds).then(fault));
    }

    fn resting(&self) -> State {
        (D3D12_RESOURCE_STATE_ALL_SHADER_RESOURCE | D3D12_RESOURCE_STATE_COPY_SOURCE) & self.allowed
    }

    fn access(&mut self, address: u64, needed: State) {
        let now = self.tracked.iter().find(|it| it.addresses.contains(&address)).map_or(self.resting(), |it| it.now);
        self.require(now.contains(needed), || format!("a buffer in {now:?} is used as {needed:?}"));
        self.require(!self.written.contains(&address), || {
            "an address is used with no barrier since it was written".into()
        });
        self.written.extend((!self.resting().contains(needed)).then_some(address));
    }

    fn transition(&mut self, it: &D3D12_RESOURCE_TRANSITION_BARRIER) {
        let (resource, before, after) = (it.pResource.as_ref().unwrap(), it.StateBefore, it.StateAfter);
        let at = self.tracked.iter().position(|it| it.resource == *resource).unwrap_or_else(|| {
            self.tracked.push(Tracked::new(resource.clone(), self.resting()));
            self.tracked.len() - 1
        });
        let now = std::mem::replace(&mut self.tracked[at].now, after);
        self.written.retain(|address| !self.tracked[at].addresses.contains(address));
        let is_valid = now == before && before != after && self.allowed.contains(after);
        self.require(is_valid, || format!("a buffer in {now:?} goes from {before:?} to {after:?}"));
    }
}

/// Overwrites a method in an object's table.
///
/// # Safety
///
/// `slot` is in such a table, and `method` may be called in place of what it holds.
pub unsafe fn replace_method<F>(slot: &F, method: F) {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn VirtualProtect(address: *const c_void, size: usize, protection: u32, old: &mut u32) -> i32;
    }
    const PAGE_EXECUTE_READWRITE: u32 = 0x40;
    let address = std::ptr::from_ref(slot).expose_provenance();
    // SAFETY: the caller's promise. The page is made writable first.
    unsafe {
        assert_ne!(VirtualProtect(address as _, size_of::<F>(), PAGE_EXECUTE_READWRITE, &mut 0), 0);
        std::ptr::with_exposed_provenance_mut::<F>(address).write_volatile(method);
    }
}

/// Gives the table as it was.
fn hook(list: &ID3D12GraphicsCommandList) -> ID3D12GraphicsCommandList_Vtbl {
    let table = list.vtable();
    // SAFETY: the table is only pointers to functions.
    let real = unsafe { std::ptr::read(table) };
    macro_rules! watch {
        ($method:ident($($argument:ident: $kind:ty),*), |$seen:ident| $look:expr) => {{
            unsafe extern "system" fn watched(this: This, $($argument: $kind),*) {
                // SAFETY: the arguments are what the method's caller must give, and go on to the real one.
                unsafe {
                    SEEN.with_borrow_mut(|$seen| if $seen.list == this as usize { $look });
                    (REAL.wait().$method)(this, $($argument),*)
                }
            }
            // SAFETY: it has the method's type, and calls it.
            unsafe { replace_method(&table.$method, watched) };
        }};
    }
    watch!(SetDescriptorHeaps(count: u32, heaps: *const This), |seen| seen.faults.push("the heaps are replaced".into()));
    watch!(SetComputeRootShaderResourceView(index: u32, address: u64), |seen| seen.bound.push((address, READ)));
    watch!(SetComputeRootUnorderedAccessView(index: u32, address: u64), |seen| seen.bound.push((address, WRITTEN)));
    watch!(Dispatch(x: u32, y: u32, z: u32), |seen| {
        std::mem::take(&mut seen.bound).into_iter().for_each(|(address, needed)| seen.access(address, needed));
    });
    watch!(CopyBufferRegion(to: This, to_offset: u64, from: This, from_offset: u64, size: u64), |seen| {
        let sides = [(from, from_offset, D3D12_RESOURCE_STATE_COPY_SOURCE), (to, to_offset, D3D12_RESOURCE_STATE_COPY_DEST)];
        for (buffer, offset, needed) in sides {
            let (buffer, mut heap) = (ID3D12Resource::from_raw_borrowed(&buffer).unwrap(), Default::default());
            seen.require(offset + size <= buffer.GetDesc().Width, || "a copy passes the end of a buffer".into());
            if buffer.GetHeapProperties(Some(&mut heap), None).is_ok() && heap.Type == D3D12_HEAP_TYPE_DEFAULT {
                seen.access(buffer.GetGPUVirtualAddress() + offset, needed);
            }
        }
    });
    watch!(ResourceBarrier(count: u32, barriers: *const D3D12_RESOURCE_BARRIER), |seen| {
        for barrier in std::slice::from_raw_parts(barriers, count as usize) {
            if barrier.Type == D3D12_RESOURCE_BARRIER_TYPE_UAV {
                let is_copied = |at: &u64| seen.tracked.iter().any(|it| it.addresses.contains(at) && it.now != WRITTEN);
                seen.written = seen.written.iter().copied().filter(is_copied).collect();
            } else {
                seen.transition(&barrier.Anonymous.Transition);
            }
        }
    });
    watch!(SetPipelineState(pipeline: This), |seen| {
        let (mut name, mut size) = ([0u8; 128], 128);
        let pipeline = ID3D12PipelineState::from_raw_borrowed(&pipeline).unwrap();
        _ = pipeline.GetPrivateData(&WKPDID_D3DDebugObjectName, &mut size, Some(name.as_mut_ptr().cast()));
        String::from_utf8_lossy(&name).trim_end_matches('\0').strip_prefix("cullis ").map(note_kernel);
    });
    watch!(BeginEvent(format: u32, event: *const c_void, size: u32), |seen| {
        let (head, name) = std::slice::from_raw_parts(event.cast::<u8>(), size as usize).split_at(24);
        let [kind, _, text]: [u64; 3] = bytemuck::pod_read_unaligned(head);
        if (format, kind, text, size % 8) != (2, 0x800, 0x0440_0000_0000_0000, 0) {
            seen.faults.push("an event is not in the format of PIX 3".into());
        }
        seen.events.push(CStr::from_bytes_until_nul(name).map_or("no text".into(), |it| it.to_string_lossy().into()));
    });
    watch!(EndEvent(), |seen| seen.events.push(String::new()));
    real
}
