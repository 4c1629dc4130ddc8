//! A MultiMesh whose instances and count the GPU writes, with the instance that draws it in a node's stead.

use super::gpu::{Owned, device, succeeded};
use crate::{
    Held, Result, server,
    updates::{Appearance, Layout, Level, MeshRef, Twin},
};
use godot::{
    classes::rendering_server::{InstanceFlags, MultimeshTransformFormat, ShadowCastingSetting as Cast},
    obj::EngineEnum,
    prelude::*,
};

/// Keeps Godot's own LOD at the finest. It would swap the index array under an indirect command.
const FINEST: f32 = 1e12;
/// All lists of a node have its bounds. This sorts the coarser ones, which are further off, to be blended first.
const LEVEL_SPACING: f32 = 0.01;
/// The floats from which saving memory is worth a wait for the GPU.
const LARGE_LIST: usize = 1 << 20;
const COMMAND_BYTES: u32 = 20;
const INSTANCE_COUNT_AT: u32 = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Cameras,
    /// A list that the cameras culled would lose shadows, so casters have their own.
    Shadows,
    /// The casters that only the sun's last cascade needs. Its bounds are a point in there.
    FarShadows,
    Twins,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Cameras, Self::Shadows, Self::FarShadows, Self::Twins];

    pub fn is_of_shadows(self) -> bool {
        matches!(self, Self::Shadows | Self::FarShadows)
    }

    /// How such a list casts, unless the node has none.
    pub fn casting(self, appearance: &Appearance) -> Option<Cast> {
        match (self, appearance.shadows) {
            (Self::Cameras | Self::Twins, Cast::SHADOWS_ONLY)
            | (Self::Shadows | Self::FarShadows, Cast::OFF | Cast::DOUBLE_SIDED) => None,
            // Godot has no instance that is both two-sided and shadows-only. So one list serves both.
            (Self::Cameras, Cast::DOUBLE_SIDED) => Some(Cast::DOUBLE_SIDED),
            (Self::Cameras | Self::Twins, _) => Some(Cast::OFF),
            (Self::Shadows | Self::FarShadows, _) => Some(Cast::SHADOWS_ONLY),
        }
    }
}

/// Where a node is, and how it looks.
#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    pub scenario: Rid,
    pub transform: Transform3D,
    pub bounds: Aabb,
    pub appearance: Appearance,
}

pub struct List {
    instance: Held,
    multimesh: Held,
    /// Godot forgets this buffer when it frees the MultiMesh, so it is freed here, after that.
    commands: Owned,
    instances: Rid,
    _mesh: MeshRef,
    pub twin: Option<Twin>,
    pub kind: Kind,
    pub level: u32,
    pub surfaces: u32,
    capacity: u32,
    /// Where this frame's instances start, and the last frame's.
    pub halves: [u32; 2],
    /// Godot has made room for both.
    is_doubled: bool,
    pub is_shown: bool,
}

impl List {
    pub fn new((kind, index): (Kind, u32), level: &Level, twin: Option<&Twin>, layout: Layout) -> Result<Self> {
        let mut server = server();
        let (multimesh, instance) = (Held(server.multimesh_create()), Held(server.instance_create()));
        let mesh = twin.map_or(&level.mesh, |twin| &twin.mesh).clone();
        server
            .multimesh_allocate_data_ex(multimesh.0, layout.count as i32, MultimeshTransformFormat::TRANSFORM_3D)
            .color_format(layout.has_colors)
            .custom_data_format(layout.has_custom)
            .use_indirect(true)
            .done();
        if layout.count as usize * layout.floats() >= LARGE_LIST {
            // Godot keeps three arrays of this size for physics interpolation. This has them share their memory.
            server.multimesh_set_physics_interpolated(multimesh.0, true);
            server.multimesh_set_physics_interpolated(multimesh.0, false);
        }
        server.multimesh_set_mesh(multimesh.0, mesh.rid());
        // With any box here Godot works out none. The instance has the true one.
        server.multimesh_set_custom_aabb(multimesh.0, Aabb::new(Vector3::ZERO, Vector3::splat(1e-6)));
        let commands = server.multimesh_get_command_buffer_rd_rid(multimesh.0);
        let instances = server.multimesh_get_buffer_rd_rid(multimesh.0);
        if commands.is_invalid() || instances.is_invalid() {
            return Err(format!("Godot could not make an indirect MultiMesh of {} instances", layout.count).into());
        }
        let commands = Owned(commands);
        let ranges = twin.map_or(&level.ranges, |twin| &twin.ranges);
        let words: Vec<_> = ranges.iter().map(|&[count, first]| [count, 0, first, 0, 0]).collect();
        let bytes: &[u8] = bytemuck::cast_slice(&words);
        succeeded(device().buffer_update(commands.0, 0, bytes.len() as u32, &bytes.into()), "an upload")?;
        server.instance_set_base(instance.0, multimesh.0);
        server.instance_geometry_set_lod_bias(instance.0, FINEST);
        Ok(Self {
            instance,
            multimesh,
            commands,
            instances,
            _mesh: mesh,
            twin: twin.cloned(),
            kind,
            level: index,
            surfaces: words.len() as u32,
            capacity: layout.count,
            halves: [0; 2],
            is_doubled: false,
            is_shown: false,
        })
    }

    pub fn multimesh(&self) -> Rid {
        self.multimesh.0
    }

    pub fn instance(&self) -> Rid {
        self.instance.0
    }

    pub fn buffers(&self) -> [Rid; 2] {
        [self.instances, self.commands.0]
    }

    pub fn hide(&mut self) {
        if std::mem::take(&mut self.is_shown) {
            server().instance_set_scenario(self.instance.0, Rid::Invalid);
            for surface in 0..self.surfaces {
                device().buffer_clear(self.commands.0, surface * COMMAND_BYTES + INSTANCE_COUNT_AT, 4);
            }
        }
    }

    /// `before` is the node's place in the last frame.
    pub fn show(&mut self, place: &Place, before: Option<&Place>, cast: Cast) {
        let (before, instance, mut server) = (before.filter(|_| self.is_shown), self.instance.0, server());
        if before.is_none_or(|before| before.transform != place.transform) {
            server.instance_set_transform(instance, place.transform);
        }
        if before.is_none_or(|before| before.bounds != place.bounds) {
            server.instance_set_custom_aabb(instance, place.bounds);
        }
        if before.is_none_or(|before| before.appearance != place.appearance) {
            self.dress(&place.appearance, cast);
        }
        if !std::mem::replace(&mut self.is_shown, true) {
            server.instance_set_scenario(instance, place.scenario);
            server.instance_teleport(instance);
        }
    }

    fn dress(&self, appearance: &Appearance, cast: Cast) {
        let (instance, mut server) = (self.instance.0, server());
        let ([begin, end, begin_margin, end_margin], fade) = appearance.visibility_range;
        let (offset, by_center) = appearance.sorting;
        let replacement = self.twin.as_ref().map_or(appearance.material_override, |twin| twin.material_override);
        server.instance_set_layer_mask(instance, appearance.layers);
        server.instance_set_pivot_data(instance, offset - LEVEL_SPACING * self.level as f32, by_center);
        server.instance_set_visibility_parent(instance, appearance.visibility_parent);
        server.instance_geometry_set_cast_shadows_setting(instance, cast);
        server.instance_geometry_set_material_override(instance, replacement);
        if self.twin.is_none() {
            server.instance_geometry_set_material_overlay(instance, appearance.material_overlay);
        }
        server.instance_geometry_set_transparency(instance, appearance.transparency);
        let fade = EngineEnum::from_ord(fade);
        server.instance_geometry_set_visibility_range(instance, begin, end, begin_margin, end_margin, fade);
        // The node's own instance gives global illumination all the geometry. A list has to receive it.
        let is_lit = !self.kind.is_of_shadows();
        server.instance_geometry_set_flag(
            instance,
            InstanceFlags::USE_BAKED_LIGHT,
            is_lit && appearance.has_baked_light,
        );
        server.instance_geometry_set_flag(instance, InstanceFlags::USE_DYNAMIC_GI, is_lit && appearance.has_dynamic_gi);
        server.instance_geometry_set_flag(
            instance,
            InstanceFlags::IGNORE_OCCLUSION_CULLING,
            appearance.ignores_occluders,
        );
    }

    /// Once a frame. Godot reads the last frame's transforms from the buffer's other half only in a frame in which it
    /// saw an instance set, and each such frame swaps the halves. [`flush`] must follow.
    pub fn set_moving(&mut self, is_moving: bool) {
        let [current, previous] = &mut self.halves;
        *previous = *current;
        if is_moving {
            server().multimesh_instance_set_transform(self.multimesh.0, 0, Transform3D::IDENTITY);
            let instances = server().multimesh_get_buffer_rd_rid(self.multimesh.0);
            self.is_doubled |= std::mem::replace(&mut self.instances, instances) != instances;
            if self.is_doubled {
                *current = self.capacity - *current;
            }
        }
    }
}

/// Has Godot upload the edits of all MultiMeshes now. It would do so after the users' were read, and over the lists.
pub fn flush() {
    // Freeing any MultiMesh does that.
    drop(Held(server().multimesh_create()));
}
