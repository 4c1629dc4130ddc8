//! Building meshlets. Without the `builder` feature the functions are still there, and say what is missing.

use super::{
    arguments::{self, Growable, cullis_array},
    constants::bool_flags,
    meshlets::cullis_meshlets,
    result::{cullis_result, guard},
};
use std::ffi::c_void;

/// The arrays that a build made.
pub struct cullis_built_meshlets(#[cfg(feature = "builder")] crate::BuiltMeshlets);

/// The jobs of one call of a build's `parallel_for`.
pub struct cullis_build_jobs<'a>(&'a (dyn Fn(usize) + Sync));

/// A vertex of an enlarged leaf.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct cullis_added_vertex {
    pub position: [f32; 3],
    /// The host's vertex that it is a copy of in all else.
    pub original: u32,
}

#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_attribute_flags(pub u32);

impl cullis_attribute_flags {
    /// With CULLIS_BUILD_WELD: where vertices at one position differ in it, the seam stays a seam. Texture coordinates
    /// need this.
    pub const KEEP_SEAMS: cullis_attribute_flags = cullis_attribute_flags(1);
}

bool_flags!(cullis_attribute_flags => AttributeFlags { KEEP_SEAMS => keep_seams });

/// Something that a vertex has beside its position, such as a normal or texture coordinates.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct cullis_build_attribute {
    pub size: u32,
    pub flags: cullis_attribute_flags,
    /// `float[components]` for each position.
    pub values: cullis_array,
    /// At least 1, and at most 32 over all the attributes.
    pub components: u32,
    /// How much a change in it counts as error. About 0.5 suits unit normals. Zero ignores it.
    pub weight: f32,
}

#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct cullis_build_flags(pub u32);

impl cullis_build_flags {
    /// Also builds coarser meshlets, and the cluster LOD graph that links them. Each group's error is measured: its
    /// simplified surface and the original are nowhere further apart. A back face does not stand in for a front face.
    pub const LOD: cullis_build_flags = cullis_build_flags(1);
    /// Seen from the front, in right-handed coordinates, a triangle runs clockwise.
    pub const CLOCKWISE: cullis_build_flags = cullis_build_flags(2);
    /// With LOD: open edges stay as they are at every level, so that parts or tiles that meet there stay joined.
    pub const LOCK_BORDER: cullis_build_flags = cullis_build_flags(4);
    /// With LOD: vertices at one position are joined, unless an attribute keeps the seam. A flat-shaded mesh needs this
    /// to be simplified. Without it, split vertices are a seam, and no triangle crosses one.
    pub const WELD: cullis_build_flags = cullis_build_flags(8);
    /// With LOD: small separate pieces are thinned out, and those that remain are enlarged to cover as much. Their
    /// vertices are new: see cullis_built_meshlets_added_vertices().
    pub const FOLIAGE: cullis_build_flags = cullis_build_flags(16);
}

bool_flags!(cullis_build_flags => BuildFlags {
    LOD => lod,
    CLOCKWISE => clockwise,
    LOCK_BORDER => lock_border,
    WELD => weld,
    FOLIAGE => foliage,
});

/// A mesh to split into meshlets. Vertices that no index names are not read.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct cullis_build_desc {
    pub size: u32,
    pub flags: cullis_build_flags,
    /// `float[3]`, finite and within 1e10.
    pub positions: cullis_array,
    /// Three for each of 1 to 2^26 triangles.
    pub indices: *const u32,
    pub position_count: u32,
    pub index_count: u32,
    /// In a meshlet, up to CULLIS_MAX_MESHLET_TRIANGLES. Zero means 64.
    pub max_triangles: u32,
    /// In a meshlet, 3 to 256. Zero means as many as its triangles, but 64 to 256.
    pub max_vertices: u32,
    /// With LOD: what simplifying should preserve.
    pub attributes: *const cullis_build_attribute,
    pub attribute_count: u32,
    /// With LOD, unless it is zero: groups the meshlets into pages for streaming. A page has at most this many
    /// triangles, unless it is a single LOD group.
    pub page_triangles: u32,
    /// Optional. It is called on the building thread with a fraction that never falls, and last with 1. Returning
    /// anything but zero cancels the build, which fails with CULLIS_CANCELLED.
    pub progress: Option<unsafe extern "C" fn(user_data: *mut c_void, fraction: f32) -> u32>,
    pub user_data: *mut c_void,
    /// Optional: the host's job system. It is called on the building thread, several times. It must have
    /// cullis_build_job_run() called once for each index below `count`, on any threads and in any order, and return
    /// when all those calls have. The arrays are the same whatever the threads.
    pub parallel_for: Option<unsafe extern "C" fn(job_system: *mut c_void, jobs: *const cullis_build_jobs, count: u32)>,
    pub job_system: *mut c_void,
}

// SAFETY: it is numbers and nullable pointers, and the header compiles with padding as an error.
unsafe impl Growable for cullis_build_attribute {}
// SAFETY: as above.
unsafe impl Growable for cullis_build_desc {}

/// Splits a mesh into meshlets. It needs no context, and the same input gives the same arrays. In a library made
/// without the `builder` feature, this and the calls that read its result give CULLIS_UNSUPPORTED.
///
/// If memory runs out at any point, it frees what it took and gives CULLIS_OUT_OF_MEMORY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_meshlets_build(
    desc: *const cullis_build_desc,
    built: *mut *mut cullis_built_meshlets,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_meshlets_build", || unsafe { calls::build(desc, built) })
}

/// Runs one job of a build. It never waits for another job, and calls no callback. `jobs` lasts until
/// `parallel_for` returns.
///
/// It fails only if `jobs` is null. Any other failure is the build's: an index that is skipped, repeated or not below
/// the count makes that give CULLIS_INVALID_ARGUMENT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_build_job_run(jobs: *const cullis_build_jobs, index: u32) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_build_job_run", || unsafe { arguments::handle(jobs, "jobs") }.map(|jobs| jobs.0(index as usize)))
}

/// Fills `meshlets`, ready to import, with tightly packed arrays that last until `built` is destroyed. Its `indices`
/// are `triangles` as an ordinary index buffer, element for element: a command for a meshlet draws a range of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_built_meshlets_get(
    built: *const cullis_built_meshlets,
    meshlets: *mut cullis_meshlets,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_built_meshlets_get", || unsafe { calls::get(built, meshlets) })
}

/// The vertices that CULLIS_BUILD_FOLIAGE added, which last until `built` is destroyed. Put them after your own: the
/// first has the build's `position_count` as its index. The mesh's bounds must hold them too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_built_meshlets_added_vertices(
    built: *const cullis_built_meshlets,
    vertices: *mut *const cullis_added_vertex,
    count: *mut u32,
) -> cullis_result {
    // SAFETY: the caller's promise.
    guard("cullis_built_meshlets_added_vertices", || unsafe { calls::added_vertices(built, vertices, count) })
}

/// Frees the arrays. A mesh that imported them does not need them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cullis_built_meshlets_destroy(built: *mut cullis_built_meshlets) {
    // SAFETY: the caller's promise.
    unsafe { arguments::destroy(built) }
}

#[cfg(not(feature = "builder"))]
mod calls {
    use crate::error::{Result, error};

    pub unsafe fn build<A, B>(_: A, _: B) -> Result<()> {
        Err(error!(Unsupported, "this library was made without the cargo feature `builder`; meshlets can be imported"))
    }

    pub use build as get;

    pub unsafe fn added_vertices<A, B, C>(built: A, vertices: B, _: C) -> Result<()> {
        // SAFETY: it reads neither.
        unsafe { build(built, vertices) }
    }
}

#[cfg(feature = "builder")]
mod calls {
    use super::{
        arguments::{fill, handle, produce, read, read_each, strided},
        *,
    };
    use crate::{
        BuildAttribute, BuildDesc, build_meshlets, build_meshlets_in_parallel,
        error::{Result, ensure},
        ffi::{float_env::with_hosts, meshlets::describe_meshlets},
    };

    /// # Safety
    ///
    /// The caller's promise.
    pub unsafe fn build(desc: *const cullis_build_desc, built: *mut *mut cullis_built_meshlets) -> Result<()> {
        // SAFETY: the caller's promise, which covers the callbacks.
        unsafe {
            let from = read(desc, "desc")?;
            let BuildFlags { lod, clockwise, lock_border, weld, foliage } =
                BuildFlags::unpack(from.flags, "desc.flags")?;
            let desc = BuildDesc {
                positions: from.positions.counted(from.position_count, "positions")?,
                indices: strided(from.indices, from.index_count, 0, false, "indices")?,
                attributes: &read_attributes(&from)?,
                max_triangles: from.max_triangles,
                max_vertices: from.max_vertices,
                page_triangles: from.page_triangles,
                lod,
                clockwise,
                lock_border,
                weld,
                foliage,
                growing: Default::default(),
            };
            let progress =
                |fraction| from.progress.is_none_or(|callback| with_hosts(|| callback(from.user_data, fraction)) == 0);
            produce(built, "built", || {
                // The box comes first, since the build may leave no memory for it.
                let mut made = Box::new(cullis_built_meshlets(Default::default()));
                made.0 = match from.parallel_for {
                    None => build_meshlets(&desc, progress)?,
                    Some(callback) => build_meshlets_in_parallel(&desc, progress, |count, job| {
                        with_hosts(|| callback(from.job_system, &cullis_build_jobs(job), count as u32))
                    })?,
                };
                Ok(Box::into_raw(made))
            })
        }
    }

    /// # Safety
    ///
    /// The caller's promise.
    unsafe fn read_attributes<'a>(desc: &cullis_build_desc) -> Result<Vec<BuildAttribute<'a>>> {
        let (count, most) = (desc.attribute_count, BuildDesc::MAX_COMPONENTS);
        ensure!(count <= most, Limit, "attribute_count is {count}; the limit is {most}");
        let convert = |cullis_build_attribute { flags: bits, values, components, weight, .. }| {
            let AttributeFlags { keep_seams } = AttributeFlags::unpack(bits, ".flags")?;
            ensure!(components <= most, Limit, ".components is {components}; the limit is {most}");
            let size = components as usize * size_of::<f32>();
            // SAFETY: the caller's promise.
            let (values, stride) = unsafe { values.counted_bytes(size, desc.position_count, ".values") }?;
            Ok(BuildAttribute { values, stride, components, weight, keep_seams, growing: Default::default() })
        };
        let about = |index| move |error: crate::Error| error.about(format_args!("attributes[{index}]"));
        // SAFETY: the caller's promise.
        let attributes = unsafe { read_each(desc.attributes, count, "attributes") }.enumerate();
        attributes.map(|(index, attribute)| convert(attribute?).map_err(about(index))).collect()
    }

    /// # Safety
    ///
    /// The caller's promise.
    pub unsafe fn get(built: *const cullis_built_meshlets, meshlets: *mut cullis_meshlets) -> Result<()> {
        // SAFETY: the caller's promise.
        let built = &unsafe { handle(built, "built") }?.0;
        // SAFETY: the caller's promise.
        unsafe { fill(meshlets, "meshlets", || Ok(describe_meshlets(&built.as_meshlets()))) }
    }

    /// # Safety
    ///
    /// The caller's promise.
    pub unsafe fn added_vertices(
        built: *const cullis_built_meshlets,
        vertices: *mut *const cullis_added_vertex,
        count: *mut u32,
    ) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe {
            let added = &handle(built, "built")?.0.added_vertices;
            produce(count, "count", || {
                produce(vertices, "vertices", || {
                    Ok(added.first().map_or(std::ptr::null(), |_| added.as_ptr().cast()))
                })?;
                Ok(added.len() as u32)
            })
        }
    }
}
