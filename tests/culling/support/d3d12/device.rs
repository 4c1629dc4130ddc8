//! A Direct3D 12 device, its command lists and its buffers.

use super::{lock, *};
use cullis::windows::Win32::{
    Foundation::HANDLE,
    Graphics::{Direct3D::D3D_FEATURE_LEVEL_11_0, Dxgi::Common::DXGI_SAMPLE_DESC},
};
use std::mem::ManuallyDrop;

/// Depth targets that one device can have at a time.
const VIEWS: u32 = 256;

/// Clones share it.
#[derive(Clone)]
pub struct Device {
    pub raw: ID3D12Device,
    /// The direct one, then the compute one.
    queues: [ID3D12CommandQueue; 2],
    /// Bound to every list.
    pub views: ID3D12DescriptorHeap,
    pub free_views: Arc<Mutex<Vec<u32>>>,
    pub pipelines: Arc<Mutex<HashMap<String, (ID3D12RootSignature, ID3D12PipelineState)>>>,
}

/// A command list that is recording.
pub struct List {
    pub raw: ID3D12GraphicsCommandList,
    _allocator: ID3D12CommandAllocator,
    /// Held until the list has run.
    pub kept: Vec<ID3D12Resource>,
    /// Of a replayer: tickets, each with its copy and size.
    pub read_backs: Vec<(u64, ID3D12Resource, u64)>,
}

impl Device {
    pub fn open() -> Self {
        let mut device = None::<ID3D12Device>;
        // SAFETY: it takes the default adapter, and the description outlives the call.
        unsafe {
            D3D12CreateDevice(None, D3D_FEATURE_LEVEL_11_0, &mut device).unwrap();
            let device = device.unwrap();
            let queue = device.CreateCommandQueue(&Default::default()).unwrap();
            Self::with_queue(device, queue)
        }
    }

    /// # Safety
    ///
    /// The objects are alive.
    pub unsafe fn wrap(objects: cullis::DeviceObjects) -> Self {
        // SAFETY: the caller's promise.
        let (device, queue) = unsafe {
            (ID3D12Device::from_raw_borrowed(&objects.device), ID3D12CommandQueue::from_raw_borrowed(&objects.queue))
        };
        Self::with_queue(device.unwrap().clone(), queue.unwrap().clone())
    }

    fn with_queue(raw: ID3D12Device, direct: ID3D12CommandQueue) -> Self {
        let compute = D3D12_COMMAND_QUEUE_DESC { Type: D3D12_COMMAND_LIST_TYPE_COMPUTE, ..Default::default() };
        let heap = D3D12_DESCRIPTOR_HEAP_DESC {
            Type: D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV,
            NumDescriptors: VIEWS,
            Flags: D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE,
            NodeMask: 0,
        };
        // SAFETY: the descriptions outlive the calls.
        let (compute, views) = unsafe { (raw.CreateCommandQueue(&compute), raw.CreateDescriptorHeap(&heap)) };
        let (queues, free_views) = ([direct, compute.unwrap()], Arc::new(Mutex::new((0..VIEWS).collect())));
        Self { raw, queues, views: views.unwrap(), free_views, pipelines: Arc::default() }
    }

    pub fn timestamp_frequency(&self) -> u64 {
        // SAFETY: the queue is alive.
        unsafe { self.queues[0].GetTimestampFrequency() }.unwrap()
    }

    pub fn take_view(&self) -> u32 {
        lock(&self.free_views).pop().expect("too many depth targets")
    }

    pub fn list(&self, kind: D3D12_COMMAND_LIST_TYPE) -> List {
        // SAFETY: the allocator is new, and lasts as long as the list.
        unsafe {
            let allocator: ID3D12CommandAllocator = self.raw.CreateCommandAllocator(kind).unwrap();
            let raw: ID3D12GraphicsCommandList = self.raw.CreateCommandList(0, kind, &allocator, None).unwrap();
            if kind != D3D12_COMMAND_LIST_TYPE_COPY {
                raw.SetDescriptorHeaps(&[Some(self.views.clone())]);
            }
            List { raw, _allocator: allocator, kept: Vec::new(), read_backs: Vec::new() }
        }
    }

    /// Executes it on the queue of its kind, and waits.
    pub fn run(&self, list: List) {
        // SAFETY: the list, its allocator and what it keeps last until the wait is over.
        unsafe {
            let queue = &self.queues[usize::from(list.raw.GetType() == D3D12_COMMAND_LIST_TYPE_COMPUTE)];
            let fence: ID3D12Fence = self.raw.CreateFence(0, D3D12_FENCE_FLAG_NONE).unwrap();
            list.raw.Close().unwrap();
            queue.ExecuteCommandLists(&[list.raw.cast().ok()]);
            queue.Signal(&fence, 1).and_then(|()| fence.SetEventOnCompletion(1, HANDLE::default())).unwrap();
        }
    }

    pub fn resource(
        &self,
        desc: &D3D12_RESOURCE_DESC,
        heap: D3D12_HEAP_TYPE,
        state: D3D12_RESOURCE_STATES,
    ) -> ID3D12Resource {
        let (heap, mut made) = (D3D12_HEAP_PROPERTIES { Type: heap, ..Default::default() }, None);
        // SAFETY: the descriptions outlive the call.
        unsafe { self.raw.CreateCommittedResource(&heap, D3D12_HEAP_FLAG_NONE, desc, state, None, &mut made) }.unwrap();
        made.unwrap()
    }

    /// In the default heap it allows unordered access.
    pub fn buffer(&self, size: u64, heap: D3D12_HEAP_TYPE) -> ID3D12Resource {
        let (flags, state) = match heap {
            D3D12_HEAP_TYPE_UPLOAD => (D3D12_RESOURCE_FLAG_NONE, D3D12_RESOURCE_STATE_GENERIC_READ),
            D3D12_HEAP_TYPE_READBACK => (D3D12_RESOURCE_FLAG_NONE, D3D12_RESOURCE_STATE_COPY_DEST),
            _ => (D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS, D3D12_RESOURCE_STATE_COMMON),
        };
        let desc = D3D12_RESOURCE_DESC {
            Dimension: D3D12_RESOURCE_DIMENSION_BUFFER,
            Width: size.max(4),
            Height: 1,
            DepthOrArraySize: 1,
            MipLevels: 1,
            SampleDesc: DXGI_SAMPLE_DESC { Count: 1, Quality: 0 },
            Layout: D3D12_TEXTURE_LAYOUT_ROW_MAJOR,
            Flags: flags,
            ..Default::default()
        };
        self.resource(&desc, heap, state)
    }

    /// A buffer of the upload heap.
    pub fn upload<T: bytemuck::Pod>(&self, values: &[T]) -> ID3D12Resource {
        let (buffer, mut start) =
            (self.buffer(size_of_val(values) as u64, D3D12_HEAP_TYPE_UPLOAD), std::ptr::null_mut());
        // SAFETY: the buffer is new, and holds the values.
        unsafe {
            buffer.Map(0, None, Some(&mut start)).unwrap();
            start.cast::<T>().copy_from_nonoverlapping(values.as_ptr(), values.len());
            buffer.Unmap(0, None);
        }
        buffer
    }

    /// Blocks.
    pub fn write(&self, buffer: &ID3D12Resource, words: &[u32]) {
        self.copy(&self.upload(words), buffer, size_of_val(words) as u64);
    }

    /// The whole words of the first `size` bytes. Blocks.
    pub fn read(&self, buffer: &ID3D12Resource, size: u64) -> Vec<u32> {
        let copy = self.buffer(size, D3D12_HEAP_TYPE_READBACK);
        self.copy(buffer, &copy, size);
        mapped(&copy, size)
    }

    fn copy(&self, from: &ID3D12Resource, to: &ID3D12Resource, size: u64) {
        let list = self.list(D3D12_COMMAND_LIST_TYPE_DIRECT);
        // SAFETY: both hold that many bytes. At the start of a submission, a buffer is promoted to any state.
        unsafe { list.raw.CopyBufferRegion(to, 0, from, 0, size) };
        self.run(list);
    }
}

/// Of a readback buffer that the GPU has finished with.
pub fn mapped(buffer: &ID3D12Resource, size: u64) -> Vec<u32> {
    let mut start = std::ptr::null_mut();
    // SAFETY: the buffer holds that many bytes.
    unsafe {
        buffer.Map(0, None, Some(&mut start)).unwrap();
        std::slice::from_raw_parts(start.cast(), size as usize / 4).to_vec()
    }
}

pub fn transition(list: &List, resource: &ID3D12Resource, before: D3D12_RESOURCE_STATES, after: D3D12_RESOURCE_STATES) {
    let transition = D3D12_RESOURCE_TRANSITION_BARRIER {
        // SAFETY: the copy is never dropped, so it needs no reference of its own.
        pResource: unsafe { std::mem::transmute_copy(resource) },
        Subresource: D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES,
        StateBefore: before,
        StateAfter: after,
    };
    let which = D3D12_RESOURCE_BARRIER_0 { Transition: ManuallyDrop::new(transition) };
    // SAFETY: the list is recording.
    unsafe { list.raw.ResourceBarrier(&[D3D12_RESOURCE_BARRIER { Anonymous: which, ..Default::default() }]) };
}
