//! The few things that the addon asks of a `RenderingDevice`. Render thread only.

use crate::{Result, server};
use godot::{
    classes::{
        RdShaderSource, RdShaderSpirv, RdUniform, RenderingDevice,
        rendering_device::{ShaderStage, UniformType},
    },
    global::Error,
    prelude::*,
};
use parking_lot::Mutex;
use std::sync::Arc;

pub fn device() -> Gd<RenderingDevice> {
    server().get_rendering_device().expect("nothing is culled without a device")
}

pub fn succeeded(code: Error, what: &str) -> Result<()> {
    if code == Error::OK { Ok(()) } else { Err(format!("{what} failed with {code:?}").into()) }
}

/// A resource of the device, which is freed with this.
pub struct Owned(pub Rid);

impl Owned {
    pub fn new(rid: Rid, what: std::fmt::Arguments<'_>) -> Result<Self> {
        if rid.is_valid() { Ok(Self(rid)) } else { Err(format!("the device could not make {what}").into()) }
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        device().free_rid(self.0);
    }
}

pub struct Buffer {
    owned: Owned,
    pub size: u64,
}

impl Buffer {
    pub fn new(size: u64, is_uniform: bool) -> Result<Self> {
        let (bytes, mut device) = (u32::try_from(size)?, device());
        let rid = if is_uniform { device.uniform_buffer_create(bytes) } else { device.storage_buffer_create(bytes) };
        Ok(Self { owned: Owned::new(rid, format_args!("a buffer of {size} bytes"))?, size })
    }

    pub fn rid(&self) -> Rid {
        self.owned.0
    }

    pub fn write(&self, offset: u64, bytes: &[u8]) -> Result<()> {
        succeeded(device().buffer_update(self.rid(), offset as u32, bytes.len() as u32, &bytes.into()), "an upload")
    }

    pub fn clear(&self) -> Result<()> {
        succeeded(device().buffer_clear(self.rid(), 0, self.size as u32), "a clear")
    }
}

/// A buffer that grows, and is written only when its contents change.
pub struct Table {
    buffer: Buffer,
    bytes: Vec<u8>,
}

impl Table {
    pub fn new() -> Result<Self> {
        Ok(Self { buffer: Buffer::new(256, false)?, bytes: Vec::new() })
    }

    pub fn rid(&self) -> Rid {
        self.buffer.rid()
    }

    pub fn set(&mut self, values: &[impl bytemuck::Pod]) -> Result<()> {
        let bytes = bytemuck::cast_slice(values);
        if bytes.is_empty() || bytes == self.bytes {
            return Ok(());
        }
        if bytes.len() as u64 > self.buffer.size {
            self.buffer = Buffer::new(bytes.len().next_power_of_two() as u64, false)?;
        }
        bytes.clone_into(&mut self.bytes);
        self.buffer.write(0, bytes)
    }
}

/// Read-backs that do not wait for the GPU, each with a note of what it is.
pub struct Mailbox<T>(Arc<Mutex<Answers<T>>>);

type Answers<T> = Vec<(T, Vec<u8>)>;

impl<T: Send + 'static> Mailbox<T> {
    pub fn new() -> Self {
        Self(Arc::default())
    }

    /// A size of zero means the whole buffer.
    pub fn ask(&self, buffer: Rid, size: u64, note: T) -> Result<()> {
        let (answers, note) = (self.0.clone(), Mutex::new(Some(note)));
        // Godot may answer from inside any call that stalls, so answers wait here.
        let answer = Callable::from_sync_fn("cullis_read_back", move |arguments| {
            answers.lock().extend(note.lock().take().map(|note| (note, arguments[0].to::<PackedByteArray>().to_vec())));
        });
        succeeded(device().buffer_get_data_async_ex(buffer, &answer).size_bytes(size as u32).done(), "a read-back")
    }

    pub fn take(&self) -> Answers<T> {
        std::mem::take(&mut *self.0.lock())
    }
}

/// Has Godot answer every read-back now. It would otherwise do so after it has unloaded the extension.
pub fn drain() {
    if let Ok(buffer) = Buffer::new(16, false) {
        // Reading any buffer waits for all the frames in flight.
        device().buffer_get_data_ex(buffer.rid()).size_bytes(4).done();
    }
}

pub struct Pipeline {
    /// The pipeline and its sets go when this does.
    shader: Owned,
    pipeline: Rid,
    bindings: Vec<UniformType>,
}

/// A uniform set, and what it binds. No RID is used twice, so a set that Godot freed with one of those never matches.
#[derive(Default)]
pub struct Set(Option<(Rid, Vec<Rid>)>);

impl Set {
    /// Makes it anew unless it binds these already.
    pub fn of(&mut self, shader: &Owned, bindings: &[UniformType], resources: &[Rid]) -> Result<Rid> {
        if let Some((set, _)) = self.0.as_ref().filter(|(_, known)| known == resources) {
            return Ok(*set);
        }
        let uniforms = (0..).zip(bindings).zip(resources).map(|((at, &kind), &rid)| uniform(at, kind, rid));
        let made = device().uniform_set_create(&uniforms.collect(), shader.0, 0);
        if made.is_invalid() {
            return Err("the device could not make a uniform set".into());
        }
        *self = Self(Some((made, resources.to_vec())));
        Ok(made)
    }

    pub fn is_valid(&self) -> bool {
        self.0.as_ref().is_some_and(|(set, _)| device().uniform_set_is_valid(*set))
    }
}

impl Drop for Set {
    fn drop(&mut self) {
        if let Some((set, _)) = self.0.as_ref().filter(|_| self.is_valid()) {
            device().free_rid(*set);
        }
    }
}

/// Compiles GLSL.
pub fn compile(name: &str, stages: &[(ShaderStage, &str)]) -> Result<Gd<RdShaderSpirv>> {
    let mut source = RdShaderSource::new_gd();
    stages.iter().for_each(|&(stage, text)| source.set_stage_source(stage, text));
    let spirv = device().shader_compile_spirv_from_source(&source).ok_or("this Godot cannot compile GLSL")?;
    match stages.iter().find(|&&(stage, _)| spirv.get_stage_bytecode(stage).is_empty()) {
        Some(&(stage, _)) => Err(format!("the shader {name}: {}", spirv.get_stage_compile_error(stage)).into()),
        None => Ok(spirv),
    }
}

pub fn shader(name: &str, spirv: &Gd<RdShaderSpirv>) -> Result<Owned> {
    let shader = device().shader_create_from_spirv_ex(spirv).name(&format!("Cullis {name}")).done();
    Owned::new(shader, format_args!("the shader {name}"))
}

impl Pipeline {
    pub fn new(name: &str, code: &[u8], bindings: Vec<UniformType>) -> Result<Self> {
        let mut spirv = RdShaderSpirv::new_gd();
        spirv.set_stage_bytecode(ShaderStage::COMPUTE, &code.into());
        let shader = shader(name, &spirv)?;
        let pipeline = device().compute_pipeline_create(shader.0);
        if pipeline.is_invalid() {
            return Err(format!("the device could not make the pipeline {name}").into());
        }
        Ok(Self { shader, pipeline, bindings })
    }

    pub fn bind(&self, set: &mut Set, resources: &[Rid]) -> Result<Rid> {
        set.of(&self.shader, &self.bindings, resources)
    }

    pub fn dispatch(&self, set: &mut Set, resources: &[Rid], constants: &[u8], workgroups: [u32; 3]) -> Result<()> {
        self.dispatch_all([(self.bind(set, resources)?, constants, workgroups)]);
        Ok(())
    }

    /// They are one command of Godot's render graph, which places barriers around it and none inside.
    pub fn dispatch_all<'a>(&self, dispatches: impl IntoIterator<Item = (Rid, &'a [u8], [u32; 3])>) {
        let mut device = device();
        let list = device.compute_list_begin();
        device.compute_list_bind_compute_pipeline(list, self.pipeline);
        for (set, constants, [x, y, z]) in dispatches {
            device.compute_list_bind_uniform_set(list, set, 0);
            if !constants.is_empty() {
                device.compute_list_set_push_constant(list, &constants.into(), constants.len() as u32);
            }
            device.compute_list_dispatch(list, x, y, z);
        }
        device.compute_list_end();
    }
}

fn uniform(binding: i32, kind: UniformType, resource: Rid) -> Gd<RdUniform> {
    let mut uniform = RdUniform::new_gd();
    uniform.set_binding(binding);
    uniform.set_uniform_type(kind);
    uniform.add_id(resource);
    uniform
}
