//! Compiles each variant of each shader, holds it to what any host can run, and describes it in Rust.

use crate::{Result, bindings, booleans, dxbc, exits, portable, races, rules, spirv, variants::Table, wgsl};
use heck::ToUpperCamelCase;
use naga::{AddressSpace, Expression, Literal, Module, back::spv, valid::ModuleInfo};
use std::{collections::BTreeSet, fmt::Write, fs, path::Path};

const MAX_STORAGE_BUFFERS: usize = 8;
/// A fused kernel is an extra, for devices that can bind more.
const MAX_FUSED_STORAGE_BUFFERS: usize = 12;
const MAX_CONSTANTS: u32 = 128;
/// Every Vulkan device has this much workgroup memory, and binds this much of a uniform buffer.
const MAX_SMALL_MEMORY: u32 = 16384;
/// The Vulkan backend sizes its descriptor pools by this.
const MAX_UNIFORM_BUFFERS: usize = 4;

pub fn generate(variants: &Table, out: &Path) -> Result<String> {
    let (mut kernels, mut table, mut roles) = (Vec::new(), String::new(), BTreeSet::new());
    let mut fxc = dxbc::is_wanted().then(|| dxbc::Compiler::new(out)).transpose()?;
    for variant in variants.variants() {
        let (name, is_fused) = (&variant.name, variant.conditions.contains(&"FUSED"));
        let named = |error| format!("{name}: {error}");
        let link = |target: &[&str]| variants.link(&variant.module, &[&variant.flags(), target].concat());
        let (for_vulkan, for_others) = (link(&["VULKAN"])?, link(&[])?);

        let (module, info) = wgsl::compile(name, &for_vulkan)?;
        let source = fs::read_to_string(format!("shaders/{}.wesl", variant.module.replace("::", "/")))?;
        rules::check(&module, &info).map_err(|error| named(error.into()))?;
        races::check(&source, &module, &info).map_err(|error| named(error.into()))?;
        let interface = Interface::of(&module, &info, is_fused).map_err(named)?;
        fs::write(out.join(format!("{name}.spv")), bytemuck::cast_slice(&to_specialized_spirv(&module, &info)?))?;

        // Fused kernels pass values between workgroups, which not every language that hosts replay can do.
        let replayed = match is_fused {
            true => "None".to_owned(),
            false => format!("Some({})", portable::generate(name, &for_others, &module, out).map_err(named)?),
        };
        // Push constants are optional in WebGPU.
        let mut for_wgpu = portable::with_uniform_constants(name, &for_others)?;
        portable::strip(&mut for_wgpu);
        // On Direct3D 12, wgpu gives it to FXC.
        exits::return_once(&mut for_wgpu);
        booleans::make_logical(&mut for_wgpu)?;
        fs::write(out.join(format!("{name}.wgsl")), wgsl::write(name, &for_wgpu)?)?;
        if let Some(fxc) = &mut fxc {
            fxc.add(name, &for_others, is_fused).map_err(named)?;
        }

        let bindings: String =
            interface.bindings.iter().map(|(role, kind)| format!("(Role::{role}, BindingKind::{kind}), ")).collect();
        writeln!(
            table,
            r#"    KernelInfo {{ name: "{name}", bindings: &[{bindings}], constants_size: {}, width: {},
        spirv: include_bytes!(concat!(env!("OUT_DIR"), "/{name}.spv")),
        #[cfg(feature = "wgpu")]
        wgsl: include_str!(concat!(env!("OUT_DIR"), "/{name}.wgsl")),
        #[cfg(cullis_d3d12)]
        deflated_dxbc: include_bytes!(concat!(env!("OUT_DIR"), "/{name}.dxbc.deflated")),
        portable: {replayed} }},"#,
            interface.constants_size, module.entry_points[0].workgroup_size[0]
        )?;
        kernels.push(name.to_upper_camel_case());
        roles.extend(interface.bindings.into_iter().map(|(role, _)| role));
    }

    fxc.map(dxbc::Compiler::finish).transpose()?;

    let kernel_count = kernels.len();
    let (kernels, roles) = (kernels.join(", "), Vec::from_iter(roles).join(", "));
    Ok(format!(
        "/// One variant of a shader, compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kernel {{ {kernels} }}
const ALL_KERNELS: [Kernel; KERNEL_COUNT] = {{ use Kernel::*; [{kernels}] }};
pub const MAX_STORAGE_BUFFERS: u32 = {MAX_FUSED_STORAGE_BUFFERS};
pub const MAX_UNIFORM_BUFFERS: u32 = {MAX_UNIFORM_BUFFERS};
pub const KERNEL_COUNT: usize = {kernel_count};
/// What a binding is for: the name of its variable in WGSL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {{ {roles} }}
static KERNELS: [KernelInfo; KERNEL_COUNT] = [\n{table}];\n"
    ))
}

struct Interface {
    /// Role and kind, by binding number.
    bindings: Vec<(String, &'static str)>,
    constants_size: u32,
}

impl Interface {
    fn of(module: &Module, info: &ModuleInfo, fused: bool) -> Result<Self> {
        if !matches!(module.entry_points.as_slice(), [only] if only.name == "main") {
            return Err("a kernel has one entry point, named main".into());
        }
        let (mut bindings, mut constants_size, mut shared_size) = (Vec::new(), 0, 0);
        for (handle, variable) in module.global_variables.iter() {
            let name = variable.name.as_deref().unwrap_or_default();
            if info.get_entry_point(0)[handle].is_empty() {
                return Err(format!("{name} is unused").into());
            }
            let size = module.types[variable.ty].inner.size(module.to_ctx());
            if variable.space == AddressSpace::Uniform && size > MAX_SMALL_MEMORY {
                return Err(format!("{name} takes {size} bytes").into());
            }
            if variable.space == AddressSpace::Immediate {
                constants_size = size;
            } else if variable.space == AddressSpace::WorkGroup {
                shared_size += size.next_multiple_of(16);
            } else if let Some(binding) = variable.binding {
                bindings.push((binding.binding, name.to_upper_camel_case(), bindings::kind(module, variable)));
            }
        }
        if constants_size % 16 != 0 || !(16..=MAX_CONSTANTS).contains(&constants_size) {
            return Err(format!("its constants take {constants_size} bytes").into());
        }
        if shared_size > MAX_SMALL_MEMORY {
            return Err(format!("its workgroup memory takes {shared_size} bytes").into());
        }
        if bindings.iter().filter(|(_, _, kind)| *kind == "Uniform").count() > MAX_UNIFORM_BUFFERS {
            return Err(format!("it binds more than {MAX_UNIFORM_BUFFERS} uniform buffers").into());
        }
        let limit = if fused { MAX_FUSED_STORAGE_BUFFERS } else { MAX_STORAGE_BUFFERS };
        if bindings.iter().filter(|(_, _, kind)| ["Read", "Write"].contains(kind)).count() > limit {
            return Err(format!("it binds more than {limit} storage buffers").into());
        }
        bindings.sort();
        Ok(Self { bindings: bindings.into_iter().map(|(_, role, kind)| (role, kind)).collect(), constants_size })
    }
}

/// The kernels bound their own accesses and set their own workgroup memory, so naga's guards are left out.
pub fn to_spirv(module: &Module, info: &ModuleInfo) -> Result<Vec<u32>> {
    let options = spv::Options {
        lang_version: (1, 3),
        flags: spv::WriterFlags::empty(),
        capabilities: Some([spv::Capability::Shader].into_iter().collect()),
        bounds_check_policies: naga::proc::BoundsCheckPolicies::default(),
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        force_loop_bounding: false,
        emit_int_div_checks: false,
        ..Default::default()
    };
    Ok(spirv::strip_workgroup_layouts(&spv::write_vec(module, info, &options, None)?)?)
}

fn to_specialized_spirv(module: &Module, info: &ModuleInfo) -> Result<Vec<u32>> {
    let mask = module.constants.iter().find(|(_, constant)| constant.name.as_deref() == Some("RECORD_MASK"));
    let Some(&Expression::Literal(Literal::U32(mask))) = mask.map(|(_, it)| &module.global_expressions[it.init]) else {
        return to_spirv(module, info);
    };
    Ok(spirv::specialize(&to_spirv(module, info)?, mask))
}
