//! Runs the library's steps on the host's device, with no barrier but theirs, and holds them to their promises.

use super::host::{Access, Binding, Buffer, Commands, DepthTarget, Gpu, Kernel, Memory, vk};
use cullis::{BindingUse, Context, KernelId, Language, Owner, ReplayDesc, Step, StepResource, StepScope, Steps};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

/// What a new buffer holds, so that a read of what nobody wrote goes wrong.
const RUBBISH: u32 = 0x7bad_f00d;

/// Each command buffer that uses it holds a reference, until that has finished or is dropped.
struct LibraryBuffer {
    buffer: Buffer,
    is_uniform: bool,
}

enum Tagged {
    Buffer(Buffer),
    Depth(DepthTarget),
}

/// Tickets, with what was read for each.
type Arrived = Arc<Mutex<Vec<(u64, Vec<u8>)>>>;

/// The read-backs of a submitted command buffer, which drops this when it has finished.
struct Arrival(Vec<(u64, Buffer)>, Arrived);

impl Drop for Arrival {
    fn drop(&mut self) {
        self.1.lock().unwrap().extend(self.0.iter().map(|(ticket, copy)| (*ticket, copy.mapped())));
    }
}

pub struct Replayer {
    gpu: Gpu,
    /// Taken from the library and not yet recorded, oldest first. What needs no command buffer has been done.
    taken: Vec<Steps>,
    kernels: HashMap<u32, Kernel>,
    /// Those of earlier contexts.
    spare_kernels: HashMap<u32, Kernel>,
    /// The kernel whose dispatches are left out, as by a driver that has got it wrong, or `*` for all.
    pub skipped: &'static str,
    /// Where the library's buffers are. The CPU fills a host's itself, since a submission's barriers would hide a missing
    /// one.
    pub memory: Memory,
    buffers: HashMap<u64, Arc<LibraryBuffer>>,
    tagged: HashMap<u64, Tagged>,
    last_tag: u64,
    /// By the command buffer that copies them. One that was dropped leaves a dead reference.
    read_backs: Vec<(vk::CommandBuffer, std::sync::Weak<()>, u64, Buffer)>,
    arrived: Arrived,
}

/// What a host on this device tells the library.
pub fn describe(gpu: &Gpu) -> ReplayDesc {
    let limits = gpu.properties().limits;
    ReplayDesc {
        tuned_kernels: limits.max_compute_work_group_invocations >= 256,
        first_instance: gpu.features().multi_draw,
        standard_samples: limits.standard_sample_locations == vk::TRUE,
        viewport_bits: limits.viewport_sub_pixel_bits,
        subpixel_bits: limits.sub_pixel_precision_bits,
        max_buffer_bytes: limits.max_storage_buffer_range.into(),
        ..ReplayDesc::default()
    }
}

impl Replayer {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            taken: Vec::new(),
            kernels: HashMap::new(),
            spare_kernels: HashMap::new(),
            skipped: "",
            memory: Memory::Host,
            buffers: HashMap::new(),
            tagged: HashMap::new(),
            last_tag: 0,
            read_backs: Vec::new(),
            arrived: Arrived::default(),
        }
    }

    /// For another context, without compiling its kernels again.
    pub fn restart(&mut self) {
        let spare_kernels = self.kernels.drain().chain(self.spare_kernels.drain()).collect();
        *self = Self { spare_kernels, ..Self::new(&self.gpu) };
    }

    pub fn tag_buffer(&mut self, buffer: &Buffer) -> u64 {
        self.tag(Tagged::Buffer(buffer.clone()))
    }

    pub fn tag_depth(&mut self, depth: &DepthTarget) -> u64 {
        self.tag(Tagged::Depth(depth.clone()))
    }

    /// The first tags are also ids of the library's buffers, so that mistaking one for the other shows.
    fn tag(&mut self, resource: Tagged) -> u64 {
        self.last_tag += 1;
        self.tagged.insert(self.last_tag, resource);
        self.last_tag
    }

    pub fn forget(&mut self, tag: u64) {
        self.tagged.remove(&tag);
    }

    /// The buffer that a step created, or is about to.
    pub fn library_buffer(&mut self, context: &Context, id: u64) -> Buffer {
        self.take(context);
        self.buffers[&id].buffer.clone()
    }

    /// The bytes of the library's buffers, once the steps so far have been heeded.
    pub fn library_bytes(&mut self, context: &Context) -> u64 {
        self.take(context);
        self.buffers.values().map(|it| it.buffer.size()).sum()
    }

    /// Records every step that has not been.
    pub fn record(&mut self, context: &Context, commands: &mut Commands) {
        self.take(context);
        for steps in std::mem::take(&mut self.taken) {
            let mut is_in_pass = false;
            for step in steps.iter() {
                if let Step::BeginPass(_) | Step::EndPass = step {
                    assert_eq!(std::mem::replace(&mut is_in_pass, step != Step::EndPass), step == Step::EndPass);
                }
                self.run(step, commands);
            }
            assert!(!is_in_pass, "a pass was left open");
        }
    }

    /// Call it last before `commands` is submitted.
    pub fn submitting(&mut self, commands: &mut Commands) {
        self.read_backs.retain(|(_, recording, ..)| recording.strong_count() != 0);
        let own = self.read_backs.extract_if(.., |(raw, ..)| *raw == commands.raw());
        let copies = own.map(|(_, _, ticket, copy)| (ticket, copy)).collect();
        commands.keep(Arrival(copies, self.arrived.clone()));
    }

    /// The read-backs of the submissions that have been waited for, which nobody has yet had.
    pub fn arrived(&mut self) -> Vec<(u64, Vec<u8>)> {
        std::mem::take(&mut self.arrived.lock().unwrap())
    }

    pub fn deliver(&mut self, context: &Context) {
        self.arrived().iter().for_each(|(ticket, bytes)| context.deliver(*ticket, bytes).unwrap());
    }

    fn take(&mut self, context: &Context) {
        let mut steps = Steps::default();
        context.take_steps(&mut steps).unwrap();
        for step in steps.iter() {
            match step {
                Step::Prepare(kernel) => self.prepare(kernel),
                Step::Create { id, size, uniform } => self.create(id, size, uniform),
                Step::Release { id } => {
                    let released = self.buffers.remove(&id).expect("a release of no buffer");
                    assert_eq!(Arc::strong_count(&released), 1, "buffer {id} is released while commands use it");
                }
                Step::Upload { id, .. } | Step::ReadBack { id, .. } => assert!(self.buffers.contains_key(&id)),
                Step::Dispatch { kernel, resources, .. } => {
                    assert!(self.kernels.contains_key(&kernel.index()), "{} is not prepared", kernel.name());
                    let mut own = resources.iter().filter(|it| it.owner == Owner::Library);
                    assert!(own.all(|it| self.buffers.contains_key(&it.id)), "{resources:?}");
                }
                _ => {}
            }
        }
        self.taken.push(steps);
    }

    fn prepare(&mut self, kernel: KernelId) {
        let kinds = kernel.bindings().map(|binding| match binding.access {
            BindingUse::Read | BindingUse::Write => vk::DescriptorType::STORAGE_BUFFER,
            BindingUse::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
            _ => vk::DescriptorType::SAMPLED_IMAGE,
        });
        let code = match std::env::var("CULLIS_TEST_SPIRV") {
            Ok(folder) => std::fs::read(format!("{folder}/{}.spv", kernel.name())).unwrap(),
            Err(_) => kernel.code(Language::Spirv),
        };
        let pipeline = self.spare_kernels.remove(&kernel.index());
        let pipeline = pipeline.unwrap_or_else(|| self.gpu.kernel_from_spirv(&code, kinds.collect()));
        assert!(self.kernels.insert(kernel.index(), pipeline).is_none(), "{} is prepared twice", kernel.name());
    }

    fn create(&mut self, id: u64, size: u64, is_uniform: bool) {
        assert!(id != 0 && size != 0 && size.is_multiple_of(16), "buffer {id} has {size} bytes");
        let buffer = self.gpu.buffer_from(&vec![RUBBISH; size as usize / 4], self.memory);
        assert!(self.buffers.insert(id, Arc::new(LibraryBuffer { buffer, is_uniform })).is_none(), "{id} exists");
    }

    fn run(&mut self, step: Step<'_>, commands: &mut Commands) {
        match step {
            Step::Upload { id, offset, bytes } => {
                assert!(offset.is_multiple_of(4) && bytes.len().is_multiple_of(4) && !bytes.is_empty());
                let (from, to) = (self.gpu.buffer_from(bytes, Memory::Host), &self.buffers[&id]);
                commands.copy(from.all(), to.buffer.range(offset, from.size()));
                commands.keep(to.clone());
            }
            Step::Dispatch { kernel, .. } if [kernel.name(), "*"].contains(&self.skipped) => {}
            Step::Dispatch { kernel, workgroups: groups, resources } => {
                self.dispatch(kernel, groups, resources, commands)
            }
            Step::Barrier { before, after } => commands.barrier(access(before), access(after)),
            Step::ReadBack { id, size, ticket } => {
                let (from, to, recording) = (&self.buffers[&id], self.gpu.buffer(size, Memory::Host), Arc::new(()));
                commands.copy(from.buffer.range(0, size), to.all());
                commands.buffer_barrier(to.all(), Access::TRANSFER_WRITE, Access::HOST_READ);
                self.read_backs.push((commands.raw(), Arc::downgrade(&recording), ticket, to));
                commands.keep((from.clone(), recording));
            }
            _ => {}
        }
    }

    fn dispatch(&self, kernel: KernelId, groups: [u32; 3], resources: &[StepResource], commands: &mut Commands) {
        let name = kernel.name();
        assert!(groups.iter().all(|count| (1..=65535).contains(count)), "{name} has {groups:?}");
        assert!(resources.iter().map(|it| it.access).eq(kernel.bindings().map(|it| it.access)), "{name}");
        let mut bindings = Vec::new();
        for (index, (resource, binding)) in resources.iter().zip(kernel.bindings()).enumerate() {
            let StepResource { id, owner, access, offset, size, .. } = *resource;
            let buffer = match (owner, self.tagged.get(&id)) {
                (Owner::Library, _) => {
                    let is_twice = resources[..index].iter().any(|it| (it.owner, it.id) == (owner, id));
                    assert!(!is_twice, "{name} has buffer {id} twice, again as {}", binding.name);
                    let own = &self.buffers[&id];
                    assert_eq!(own.is_uniform, access == BindingUse::Uniform, "{name}: {}", binding.name);
                    assert!(own.buffer.size() >= binding.uniform_size.into(), "{name}: {}", binding.name);
                    commands.keep(own.clone());
                    &own.buffer
                }
                (Owner::Host, Some(Tagged::Buffer(buffer))) => buffer,
                (Owner::Host, Some(Tagged::Depth(depth))) => {
                    assert_eq!(access == BindingUse::MultisampledDepth, depth.samples() > 1);
                    bindings.push(Binding::Image(depth.view(), depth.layout()));
                    continue;
                }
                (Owner::Host, None) => panic!("{name}: {} has the unknown tag {id}", binding.name),
            };
            assert!(offset + size <= buffer.size(), "{name}: {} is {resource:?}", binding.name);
            bindings.push(Binding::Buffer(buffer.all()));
        }
        commands.dispatch(&self.kernels[&kernel.index()], &bindings, &[], groups);
    }
}

fn access(scope: StepScope) -> Access {
    use vk::{AccessFlags as Does, PipelineStageFlags as Stage};
    let shaders = Does::SHADER_READ | Does::SHADER_WRITE | Does::UNIFORM_READ;
    let transfers = Does::TRANSFER_READ | Does::TRANSFER_WRITE;
    let draws = Does::INDIRECT_COMMAND_READ | Does::INDEX_READ | Does::VERTEX_ATTRIBUTE_READ;
    let parts = [
        (StepScope::KERNELS, Stage::COMPUTE_SHADER, shaders),
        (StepScope::TRANSFERS, Stage::TRANSFER, transfers),
        (StepScope::HOST, Stage::ALL_COMMANDS, shaders | transfers),
        (StepScope::DRAWS, Stage::DRAW_INDIRECT | Stage::VERTEX_INPUT, draws),
    ];
    let parts = parts.into_iter().filter(|(part, ..)| scope.contains(*part));
    parts.fold(Access(Stage::empty(), Does::empty()), |all, (_, stage, does)| Access(all.0 | stage, all.1 | does))
}
