//! Scenes, meshes and groups.

use super::{
    arguments::{self, Growable, copied, handle, produce, read},
    constants::{assert_same_bits, bool_flags, enumeration},
    context::cullis_context,
    layout::{RangeFlags, cullis_range_flags},
    meshlets::{cullis_meshlets, read_meshlets},
    output::cullis_buffer_range,
    result::{cullis_result, guard},
};
use crate::{
    Bounds, GroupFlags, GroupMapId, Lod, MeshDesc, MeshId, Part, Scene,
    error::Result,
    limits::{MAX_GROUPS, MAX_LODS, MAX_PARTS},
};

/// Meshes and their instances. Each edit takes effect whole, at the next cullis_scene_commit().
pub struct cullis_scene(pub(super) Scene);

pub type cullis_mesh = u64;

/// Zero leaves every group as it is.
pub type cullis_group_map = u64;

/// In a group map, leaves a group out.
pub const CULLIS_SKIP_GROUP: u32 = 0xffff_ffff;

/// A box before the instance's transform, and optionally a sphere about its centre. The geometry must be inside both.
/// Every value is finite, and within 1e12.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct cullis_bounds {
    pub min: [f32; 3],
    pub max: [f32; 3],
    /// Zero takes the sphere through the box's corners.
    pub radius: f32,
}

/// A range of the host's index buffer, and the group that draws it.
#[repr(C)]
pub struct cullis_part {
    /// These three are copied to each command. In a part with meshlets, each meshlet's indices start that far after
    /// `first_index`, and must end within `index_count` unless that is zero.
    pub first_index: u32,
    pub index_count: u32,
    pub vertex_offset: i32,
    /// The host's number for a pipeline or material pass, under 65,536.
    pub group: u32,
}

/// One of a mesh's discrete levels of detail.
#[repr(C)]
pub struct cullis_lod {
    /// How many of the mesh's parts it takes, after those of the finer LODs. The last may have none, and draw nothing.
    pub part_count: u32,
    /// How far its surface is from the original, before the transform: no less than that of the LOD before. With
    /// CULLIS_MESH_LODS_BY_SIZE, the share of the viewport's height under which the mesh's sphere gets this LOD: above
    /// 0, and no more than that of the LOD before. The first LOD's is not read.
    pub threshold: f32,
}

const _: () = assert!(
    size_of::<cullis_bounds>() == size_of::<Bounds>()
        && size_of::<cullis_lod>() == size_of::<Lod>()
        && size_of::<cullis_part>() == size_of::<Part>()
        && CULLIS_SKIP_GROUP == crate::SKIP_GROUP
);

#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_mesh_flags(pub u32);

impl cullis_mesh_flags {
    /// Some part is drawn as lines or points, which cover pixels however small they are. If they are wider than a
    /// pixel, set the camera's `pixel_margin` too. The mesh's meshlets take no size or cone test.
    pub const LINES_OR_POINTS: cullis_mesh_flags = cullis_mesh_flags(1);
    /// The thresholds of the LODs are sizes on the screen, not errors.
    pub const LODS_BY_SIZE: cullis_mesh_flags = cullis_mesh_flags(2);
    /// Only its coarsest detail is resident at first, and the rest is pages: see cullis_page_load().
    ///
    /// If any part's meshlets have `pages`, those are the mesh's, numbered on from part to part. The first of each part
    /// is resident, and without `positions` only its `triangles`, `vertices` and `indices` are read. Otherwise each LOD
    /// is a page. The coarsest that has parts is resident, and of the others only the groups are read, and
    /// whether they have meshlets.
    pub const STREAMED: cullis_mesh_flags = cullis_mesh_flags(4);
}

bool_flags!(cullis_mesh_flags => MeshFlags {
    LINES_OR_POINTS => lines_or_points,
    LODS_BY_SIZE => lods_by_size,
    STREAMED => streamed,
});

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cullis_mesh_desc {
    pub size: u32,
    pub flags: cullis_mesh_flags,
    /// Holds every vertex of every part.
    pub bounds: cullis_bounds,
    /// How far a vertex shader may move a vertex out of the bounds (wind), before the transform. It widens the
    /// spheres of meshlets too, and turns their cones off.
    pub margin: f32,
    /// With none it draws nothing, and its instances are only culled, as lights and decals are.
    pub parts: *const cullis_part,
    pub part_count: u32,
    pub part_stride: u32,
    /// Finest first, sharing out all the parts. With none, the parts make one LOD.
    pub lods: *const cullis_lod,
    pub lod_count: u32,
    pub lod_stride: u32,
    /// Null, or one for each part. A part with meshlets is drawn by the meshlet forms, and any other by the rest.
    pub meshlets: *const cullis_meshlets,
}

#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_group_flags(pub u32);

impl cullis_group_flags {
    /// The group draws back faces, so its meshlets take no cone test.
    pub const TWO_SIDED: cullis_group_flags = cullis_group_flags(1);
    /// Nearest first, within each batch and phase. An output takes a group's order from the group that its map leads
    /// to. Depth is the distance from the eye to the centre of the bounds, or without perspective that along the view.
    /// For meshlets it counts to 1 part in 4,096.
    pub const FRONT_TO_BACK: cullis_group_flags = cullis_group_flags(2);
    /// Farthest first, once, in the late stage: for what is transparent. The group's ordinary parts are in
    /// CULLIS_FORM_BACK_TO_FRONT and no other form; if it is two-sided, both windings share a range there. Its meshlets
    /// stay in the meshlet forms. They are sorted one by one, within the group that they have before any map.
    pub const BACK_TO_FRONT: cullis_group_flags = cullis_group_flags(4);
}

assert_same_bits!(cullis_group_flags => GroupFlags { TWO_SIDED, FRONT_TO_BACK, BACK_TO_FRONT });

/// An array of a scene's, by slot.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_column(pub u32);

impl cullis_column {
    /// Three rows of four floats.
    pub const TRANSFORMS: cullis_column = cullis_column(0);
    /// Three floats, or an empty range while no double has been given. A host that gives double translations must draw
    /// with these too, or it draws elsewhere than the library culls: `(translation - origin_high) + (low - origin_low)`.
    pub const LOW_TRANSLATIONS: cullis_column = cullis_column(1);
    /// For motion vectors: the transforms of the last frame that uploaded the scene and was not abandoned. The scene
    /// keeps them from the first time that they are asked for, so that frame may have no motion. An instance that is new
    /// or has teleported has none either.
    pub const PREVIOUS_TRANSFORMS: cullis_column = cullis_column(2);
    /// Likewise for the low translations.
    pub const PREVIOUS_LOW_TRANSLATIONS: cullis_column = cullis_column(3);
    /// An `int32_t`, or an empty range while no vertex offset has been given.
    pub const VERTEX_OFFSETS: cullis_column = cullis_column(4);
}

pub(super) enum Column {
    Transforms,
    LowTranslations,
    PreviousTransforms,
    PreviousLowTranslations,
    VertexOffsets,
}

enumeration!(cullis_column => Column {
    TRANSFORMS => Transforms,
    LOW_TRANSLATIONS => LowTranslations,
    PREVIOUS_TRANSFORMS => PreviousTransforms,
    PREVIOUS_LOW_TRANSLATIONS => PreviousLowTranslations,
    VERTEX_OFFSETS => VertexOffsets,
});

// SAFETY: it is numbers and a pointer, and the header compiles with padding as an error.
unsafe impl Growable for cullis_mesh_desc {}

/// # Safety
///
/// The caller's promise.
unsafe fn with_mesh_desc<T>(desc: *const cullis_mesh_desc, call: impl FnOnce(&MeshDesc<'_>) -> Result<T>) -> Result<T> {
    // SAFETY: the caller's promise.
    let desc = unsafe { read(desc, "desc") }?;
    // SAFETY: the caller's promise, and the two parts are laid out alike.
    let parts = unsafe { copied(desc.parts.cast::<Part>(), desc.part_count, desc.part_stride, MAX_PARTS, "parts") }?;
    // SAFETY: as above.
    let lods = unsafe { copied(desc.lods.cast::<Lod>(), desc.lod_count, desc.lod_stride, MAX_LODS, "lods") }?;
    // SAFETY: the caller's promise.
    let meshlets = unsafe { read_meshlets(desc.meshlets, if desc.meshlets.is_null() { 0 } else { desc.part_count }) }?;
    let MeshFlags { lines_or_points, lods_by_size, streamed } = MeshFlags::unpack(desc.flags, "desc.flags")?;
    let cullis_bounds { min, max, radius } = desc.bounds;
    call(&MeshDesc {
        bounds: Bounds { min, max, radius },
        margin: desc.margin,
        parts: &parts,
        lines_or_points,
        lods: &lods,
        lods_by_size,
        meshlets: &meshlets,
        streamed,
        growing: Default::default(),
    })
}

/// Makes an empty scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_scene_create(
    context: *mut cullis_context,
    scene: *mut *mut cullis_scene,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_scene_create", || unsafe {
        let context = &handle(context, "context")?.0;
        produce(scene, "scene", || Ok(Box::into_raw(Box::new(cullis_scene(Scene::new(context)?)))))
    })
}

/// Destroys a scene. Frames in flight are not disturbed. Its views must still be destroyed, and can no longer record.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_scene_destroy(scene: *mut cullis_scene) {
    // SAFETY: the caller's promise.
    unsafe { arguments::destroy(scene) }
}

/// Moves a scene and its views to another context, as after a lost device. The old one may have been destroyed.
///
/// It commits the edits so far, and the next upload sends the whole scene. Ids and slots stay as they are. The views
/// lose their history and their statistics. Instances with a source are hidden until it is set again. It fails if the
/// new device holds less than the scene has used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_scene_attach(scene: *mut cullis_scene, context: *mut cullis_context) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_scene_attach", || unsafe { handle(scene, "scene")?.0.attach(&handle(context, "context")?.0) })
}

/// Makes room for this many in all: on the CPU now, and on the GPU at the upload after the next commit. Each mesh
/// gets room for one batch, so more parts or mirrored instances may still take a little more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_scene_reserve(scene: *mut cullis_scene, instances: u32, meshes: u32) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_scene_reserve", || unsafe { handle(scene, "scene") }?.0.reserve(instances, meshes))
}

/// Makes the edits so far take effect together. A frame sees one commit throughout: the newest when it first records
/// a stage of the scene or asks for its layout.
///
/// It gives memory back once the highest slot or mesh in use is in the first quarter of the room, unless that was
/// reserved. After a commit or a stage has run out of memory, the next commit gives up all the room of what has been
/// destroyed, and room that was only reserved. So destroy what did not fit, commit, and go on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_scene_commit(scene: *mut cullis_scene) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_scene_commit", || unsafe { handle(scene, "scene") }?.0.commit())
}

/// Gives one of the scene's arrays on the GPU, for the host's shaders to read as a storage buffer. Ask once the open
/// frame's upload is recorded. The range lasts for that frame, and changes as the scene grows or shrinks. On
/// Direct3D 12 no reference is added to the resource.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_scene_buffer(
    scene: *mut cullis_scene,
    column: cullis_column,
    range: *mut cullis_buffer_range,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_scene_buffer", || unsafe {
        let find = match column.to_rust("column")? {
            Column::Transforms => Scene::transforms,
            Column::LowTranslations => Scene::low_translations,
            Column::PreviousTransforms => Scene::previous_transforms,
            Column::PreviousLowTranslations => Scene::previous_low_translations,
            Column::VertexOffsets => Scene::vertex_offsets,
        };
        produce(range, "range", || Ok(find(&handle(scene, "scene")?.0)?.into()))
    })
}

/// Adds a mesh. If another has the same meshlets, in whichever groups, the two share them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_mesh_create(
    scene: *mut cullis_scene,
    desc: *const cullis_mesh_desc,
    mesh: *mut cullis_mesh,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_mesh_create", || unsafe {
        let scene = &handle(scene, "scene")?.0;
        produce(mesh, "mesh", || with_mesh_desc(desc, |desc| Ok(scene.create_mesh(desc)?.0)))
    })
}

/// Changes a mesh, for all its instances.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_mesh_replace(
    scene: *mut cullis_scene,
    mesh: cullis_mesh,
    desc: *const cullis_mesh_desc,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_mesh_replace", || unsafe {
        let scene = &handle(scene, "scene")?.0;
        with_mesh_desc(desc, |desc| scene.replace_mesh(MeshId(mesh), desc))
    })
}

/// Removes a mesh. It fails if an instance uses it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_mesh_destroy(scene: *mut cullis_scene, mesh: cullis_mesh) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_mesh_destroy", || unsafe { handle(scene, "scene") }?.0.destroy_mesh(MeshId(mesh)))
}

/// Sets a group's flags. It has none at first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_group_set(
    scene: *mut cullis_scene,
    group: u32,
    group_flags: cullis_group_flags,
) -> cullis_result {
    guard("cullis_group_set", || {
        // SAFETY: the caller's promise.
        unsafe { handle(scene, "scene") }?.0.set_group(group, GroupFlags::from_bits_retain(group_flags.0))
    })
}

/// Gives a draw range at least so many `commands` in CULLIS_FORM_MESHLET_COMMANDS, or all that it can fill. The range
/// is that of `group`, after the output's group map, and is the mirrored one if `range_flags` has
/// CULLIS_RANGE_MIRRORED. If an output is too small for all that is reserved, each range gets the same share of its
/// own. Zero reserves none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_group_reserve_commands(
    scene: *mut cullis_scene,
    group: u32,
    range_flags: cullis_range_flags,
    commands: u32,
) -> cullis_result {
    guard("cullis_group_reserve_commands", || {
        let RangeFlags { mirrored, two_sided: _ } = RangeFlags::unpack(range_flags, "range_flags")?;
        // SAFETY: the caller's promise.
        unsafe { handle(scene, "scene") }?.0.reserve_commands(group, mirrored, commands)
    })
}

/// Adds a map under which an output draws group `g` as `groups[g]`, or not at all if that is CULLIS_SKIP_GROUP. Groups
/// from `count` on keep their numbers. It can be used once committed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_group_map_create(
    scene: *mut cullis_scene,
    groups: *const u32,
    count: u32,
    group_map: *mut cullis_group_map,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_group_map_create", || unsafe {
        let (scene, groups) = (&handle(scene, "scene")?.0, copied(groups, count, 0, MAX_GROUPS, "groups")?);
        produce(group_map, "group_map", || Ok(scene.create_group_map(&groups)?.0))
    })
}

/// Removes a group map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_group_map_destroy(
    scene: *mut cullis_scene,
    group_map: cullis_group_map,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_group_map_destroy", || unsafe { handle(scene, "scene") }?.0.destroy_group_map(GroupMapId(group_map)))
}
