// Generated from cullis.h by scripts/csharp-bindings. Do not edit.
#nullable enable

using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Cullis.Interop
{
    public static unsafe partial class Native
    {
        /// <summary>The library's version, packed as by <c>CULLIS_MAKE_VERSION</c>.</summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern uint cullis_version();

        /// <summary>
        /// Why this thread's last failed call failed, in UTF-8. It is never null, and lasts until the thread's next
        /// failure. A fiber must copy it before it yields, as it would <c>errno</c>.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern byte* cullis_last_error();

        /// <summary>Makes a context. A null <c>desc</c> opens the library's own device.</summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_context_create(cullis_context_desc* desc, cullis_context** context);

        /// <summary>
        /// Frees all that the context and its scenes and views have on the GPU, which must have finished every frame
        /// or been lost. The host may then destroy its device. The scenes can still be edited, and record again once
        /// they are attached to another context. They and the views must still be destroyed.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern void cullis_context_destroy(cullis_context* context);

        /// <summary>
        /// Tells what the context's device can do, and how it has fared in a self-test. It never waits.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_context_info(cullis_context* context, DeviceInfo* info);

        /// <summary>
        /// Makes the pipelines that <c>features</c> use. Otherwise each is made by the first stage that needs it.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_context_prewarm(cullis_context* context, FeatureFlags features);

        /// <summary>
        /// Records, in the open frame, culls of a known scene with the kernels that <c>features</c> use. Once the
        /// frame is known to have finished, <c>cullis_context_info</c> has the verdict. If the tuned kernels were
        /// wrong, the frames that begin from then on run the plain ones.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_context_self_test(
            cullis_context* context, FeatureFlags features, IntPtr command_buffer);

        /// <summary>
        /// Opens a frame. Stages are recorded between this and <c>cullis_frame_end</c>. A null <c>frame</c> takes the
        /// defaults.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_frame_begin(cullis_context* context, Frame* frame);

        /// <summary>
        /// Closes the open frame. It fails, and the frame stays open, if a view has deferred instances and had no
        /// late stage.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_frame_end(cullis_context* context);

        /// <summary>
        /// Says that nothing of the newest frame, open or ended, is or will be submitted. The next frame sends its
        /// uploads again, and the views that it culled lose their history. On Direct3D 12, close the frame's lists
        /// before the next call, which may release what they name.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_frame_abandon(cullis_context* context);

        /// <summary>
        /// Says that the GPU has finished every frame up to <c>finished</c>, which is not the open one.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_frames_finished(cullis_context* context, ulong finished);

        /// <summary>
        /// Splits a mesh into meshlets. It needs no context, and the same input gives the same arrays. In a library
        /// made without the <c>builder</c> feature, this and the calls that read its result give
        /// <see cref="Result.Unsupported"/>. If memory runs out at any point, it frees what it took and gives
        /// <see cref="Result.OutOfMemory"/>.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_meshlets_build(cullis_build_desc* desc, cullis_built_meshlets** built);

        /// <summary>
        /// Runs one job of a build. It never waits for another job, and calls no callback. <c>jobs</c> lasts until
        /// <c>parallel_for</c> returns. It fails only if <c>jobs</c> is null. Any other failure is the build's: an
        /// index that is skipped, repeated or not below the count makes that give
        /// <see cref="Result.InvalidArgument"/>.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_build_job_run(cullis_build_jobs* jobs, uint index);

        /// <summary>
        /// Fills <c>meshlets</c>, ready to import, with tightly packed arrays that last until <c>built</c> is
        /// destroyed. Its <c>indices</c> are <c>triangles</c> as an ordinary index buffer, element for element: a
        /// command for a meshlet draws a range of them.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_built_meshlets_get(cullis_built_meshlets* built, cullis_meshlets* meshlets);

        /// <summary>
        /// The vertices that <see cref="BuildFlags.Foliage"/> added, which last until <c>built</c> is destroyed. Put
        /// them after your own: the first has the build's <c>position_count</c> as its index. The mesh's bounds must
        /// hold them too.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_built_meshlets_added_vertices(
            cullis_built_meshlets* built, AddedVertex** vertices, uint* count);

        /// <summary>Frees the arrays. A mesh that imported them does not need them.</summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern void cullis_built_meshlets_destroy(cullis_built_meshlets* built);

        /// <summary>Makes an empty scene.</summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_scene_create(cullis_context* context, cullis_scene** scene);

        /// <summary>
        /// Destroys a scene. Frames in flight are not disturbed. Its views must still be destroyed, and can no longer
        /// record.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern void cullis_scene_destroy(cullis_scene* scene);

        /// <summary>
        /// Moves a scene and its views to another context, as after a lost device. The old one may have been
        /// destroyed. It commits the edits so far, and the next upload sends the whole scene. Ids and slots stay as
        /// they are. The views lose their history and their statistics. Instances with a source are hidden until it
        /// is set again. It fails if the new device holds less than the scene has used.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_scene_attach(cullis_scene* scene, cullis_context* context);

        /// <summary>
        /// Makes room for this many in all: on the CPU now, and on the GPU at the upload after the next commit. Each
        /// mesh gets room for one batch, so more parts or mirrored instances may still take a little more.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_scene_reserve(cullis_scene* scene, uint instances, uint meshes);

        /// <summary>
        /// Makes the edits so far take effect together. A frame sees one commit throughout: the newest when it first
        /// records a stage of the scene or asks for its layout. It gives memory back once the highest slot or mesh in
        /// use is in the first quarter of the room, unless that was reserved. After a commit or a stage has run out
        /// of memory, the next commit gives up all the room of what has been destroyed, and room that was only
        /// reserved. So destroy what did not fit, commit, and go on.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_scene_commit(cullis_scene* scene);

        /// <summary>
        /// Gives one of the scene's arrays on the GPU, for the host's shaders to read as a storage buffer. Ask once
        /// the open frame's upload is recorded. The range lasts for that frame, and changes as the scene grows or
        /// shrinks. On Direct3D 12 no reference is added to the resource.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_scene_buffer(cullis_scene* scene, Column column, BufferRange* range);

        /// <summary>Adds a mesh. If another has the same meshlets, in whichever groups, the two share them.</summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_mesh_create(cullis_scene* scene, cullis_mesh_desc* desc, MeshId* mesh);

        /// <summary>Changes a mesh, for all its instances.</summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_mesh_replace(cullis_scene* scene, ulong mesh, cullis_mesh_desc* desc);

        /// <summary>Removes a mesh. It fails if an instance uses it.</summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_mesh_destroy(cullis_scene* scene, ulong mesh);

        /// <summary>Sets a group's flags. It has none at first.</summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_group_set(cullis_scene* scene, uint group, GroupFlags group_flags);

        /// <summary>
        /// Gives a draw range at least so many <c>commands</c> in <see cref="OutputForm.MeshletCommands"/>, or all
        /// that it can fill. The range is that of <c>group</c>, after the output's group map, and is the mirrored one
        /// if <c>range_flags</c> has <see cref="RangeFlags.Mirrored"/>. If an output is too small for all that is
        /// reserved, each range gets the same share of its own. Zero reserves none.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_group_reserve_commands(
            cullis_scene* scene, uint group, RangeFlags range_flags, uint commands);

        /// <summary>
        /// Adds a map under which an output draws group <c>g</c> as <c>groups[g]</c>, or not at all if that is
        /// <see cref="Library.SkipGroup"/>. Groups from <c>count</c> on keep their numbers. It can be used once
        /// committed.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_group_map_create(
            cullis_scene* scene, uint* groups, uint count, GroupMapId* group_map);

        /// <summary>Removes a group map.</summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_group_map_destroy(cullis_scene* scene, ulong group_map);

        /// <summary>
        /// Adds <c>count</c> instances, at least one, in consecutive slots. Their ids are <c>*first</c>, <c>*first +
        /// 1</c>, and so on.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_instances_create(
            cullis_scene* scene, uint count, cullis_instance_data* data, InstanceId* first);

        /// <summary>
        /// Sets what <c>data</c> gives for the ids from <c>first</c> to <c>first + count - 1</c>, which one call must
        /// have created.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_instances_patch(
            cullis_scene* scene, ulong first, uint count, cullis_instance_data* data);

        /// <summary>
        /// Sets what <c>data</c> gives for any instances. Where one is named twice, its last values hold.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_instances_patch_list(
            cullis_scene* scene, InstanceId* ids, uint count, uint stride, cullis_instance_data* data);

        /// <summary>
        /// Removes the ids from <c>first</c> to <c>first + count - 1</c>. Their slots can be used again at once; no
        /// other instance moves.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_instances_destroy(cullis_scene* scene, ulong first, uint count);

        /// <summary>Removes any instances, each named once.</summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_instances_destroy_list(
            cullis_scene* scene, InstanceId* ids, uint count, uint stride);

        /// <summary>
        /// Has the ids from <c>first</c> to <c>first + count - 1</c>, which one call must have created, take their
        /// transforms from <c>source</c>. With a null one they go back to the values that they were given. All else
        /// is patched as usual. Some of the ids may have been destroyed, if the range is just that of a source. The
        /// buffers must last until the frames that see this source have finished. A frame costs the CPU the same
        /// however many the instances are, and so does giving just the same ones other buffers. Each source is a
        /// dispatch, so prefer a few large ones. Its meshes get batches in both windings. A scene with a source never
        /// reuses a cull.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_instances_set_source(
            cullis_scene* scene, ulong first, uint count, InstanceSource* source);

        /// <summary>
        /// Tells where an output's draws go: in the open frame, or with no frame open, as of the newest commit. It is
        /// cheap enough to ask in every frame. A null <c>output</c> takes the defaults. Its buffers do not matter,
        /// but in the meshlet forms the ranges depend on the sizes of <c>instances</c> and <c>commands</c>. One that
        /// is left out counts as large enough. In <see cref="OutputForm.MeshletCommands"/>, the room goes first to
        /// what <c>cullis_group_reserve_commands</c> asks for, and the rest equally. If you ask in every open frame,
        /// best before the cull, the ranges also follow what recent frames needed, except with stable order. They
        /// then move only between frames, <c>version</c> changes, and you must draw with the new ones. Outputs of one
        /// size and group map have the same ranges.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_scene_layout(cullis_scene* scene, Output* output, Layout* layout);

        /// <summary>
        /// Writes that layout's draw ranges, sorted by group and winding. <c>stride</c> is
        /// <c>sizeof(cullis_draw_range)</c>.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_scene_draw_ranges(
            cullis_scene* scene, Output* output, DrawRange* ranges, uint capacity, uint stride);

        /// <summary>
        /// Writes that layout's batches, of which the meshlet forms have none. <c>stride</c> is
        /// <c>sizeof(cullis_batch)</c>.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_scene_batches(
            cullis_scene* scene, Output* output, Batch* batches, uint capacity, uint stride);

        /// <summary>
        /// Writes only the batches that differ from those of the layout whose <c>version</c> was <c>since</c>, and
        /// tells their <c>count</c>. With null <c>batches</c> and a <c>capacity</c> of zero it tells the count alone.
        /// <c>stride</c> is <c>sizeof(cullis_batch)</c>. Resize your copy to the layout's <c>batch_count</c>, and put
        /// each at its <c>index</c>. If another thread may commit, ask for the layout and for these in one open
        /// frame. A mesh that comes or goes changes its own batches, and as many in each draw range after theirs. You
        /// get them all if <c>since</c> is zero or old, or a draw range has come or gone.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_scene_changed_batches(
            cullis_scene* scene, Output* output, ulong since, Batch* batches, uint capacity, uint stride, uint* count);

        /// <summary>Makes a view of a scene, with no history. A null <c>desc</c> takes the defaults.</summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_view_create(cullis_scene* scene, ViewDesc* desc, cullis_view** view);

        /// <summary>Destroys a view. Frames in flight are not disturbed.</summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern void cullis_view_destroy(cullis_view* view);

        /// <summary>
        /// Records the early stage of <c>count</c> views of one scene, after the scene's upload if this frame has not
        /// had it. It fills the outputs that hold early survivors. Each view keeps a copy of its cameras and outputs
        /// for the later stages. A call takes 1 to <see cref="Library.MaxViews"/> views, and as many cameras in all.
        /// Each view gets what it would by itself, and its times are those of the call. Views without occlusion are
        /// quickest if their outputs share the same buffers: a few dispatches then cull them all. docs/views.md has
        /// the conditions.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_cull_early(cullis_cull* culls, uint count, IntPtr command_buffer);

        /// <summary>
        /// Tells for each of <c>count</c> culls of one scene whether it may draw anything else than its view's last
        /// cull did. If <c>changed[i]</c> is 0, a shadow map that was drawn from that is still right, and the host
        /// can skip both the cull and the draws. It needs an open frame, records nothing and never waits. It is 1 if
        /// the cull differs, apart from where its outputs are, or an instance was or is in the view and has been
        /// edited. It is also 1 while the scene has a source, after a mesh in use or a group has changed, and after
        /// edits that came before the scene's first such call. The library cannot see a change of the host's vertices
        /// or materials: to report one, patch the instance's transform.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_cull_changed(cullis_cull* culls, uint count, uint* changed);

        /// <summary>
        /// Records the late stage of <c>count</c> views of one scene, after a build of the pyramid from each of their
        /// <c>depths</c>. It fills the outputs that hold late survivors. Of each cull it reads <c>view</c>,
        /// <c>depths</c> and <c>depth_count</c> alone.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_cull_late(cullis_cull* culls, uint count, IntPtr command_buffer);

        /// <summary>Records the scene's upload by itself. Otherwise the frame's first early stage does.</summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_scene_upload(cullis_scene* scene, IntPtr command_buffer);

        /// <summary>
        /// Records a build of a pyramid by itself, from depth that was drawn with this frame's camera. It may be
        /// called again after the late draws, to leave the next frame a fuller history.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_view_build_pyramid(cullis_view* view, Depth* depth, IntPtr command_buffer);

        /// <summary>
        /// Tells a render graph, before anything is recorded, all that a stage may use in a cull with these outputs.
        /// <see cref="Library.MaxAccesses"/> is always enough capacity. <c>stride</c> is
        /// <c>sizeof(cullis_access)</c>.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_stage_accesses(
            Stage stage, Output* outputs, uint output_count, Access* accesses, uint capacity, uint stride, uint* count);

        /// <summary>
        /// Tells all that the scene's upload uses: what <see cref="Stage.Upload"/> does, and up to three ranges for
        /// each source. It is as of the same commit as <c>cullis_scene_layout</c>. With null <c>accesses</c> and a
        /// <c>capacity</c> of zero it tells the count alone. <c>stride</c> is <c>sizeof(cullis_access)</c>.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_scene_accesses(
            cullis_scene* scene, Access* accesses, uint capacity, uint stride, uint* count);

        /// <summary>
        /// Gives the statistics of the view's newest cull that is known to have finished. It never waits.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_view_statistics(cullis_view* view, Statistics* statistics);

        /// <summary>
        /// Tells what became of an instance in the view's newest finished cull that was asked about it. It never
        /// waits. From this call on, each of the view's culls looks into that instance with the shader functions that
        /// cull it. So call it in every frame, and the answer comes once a frame has finished. A null instance stops
        /// that.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_view_explain(cullis_view* view, ulong instance, Explanation* explanation);

        /// <summary>
        /// Writes <c>count</c> words of the newest visibility bits that have come back, with zeros past their end,
        /// and the frame that they are from: zero if none has. It never waits. See
        /// <see cref="OutputFlags.ReadBack"/>.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_view_visibility(cullis_view* view, uint* words, uint count, ulong* frame);

        /// <summary>
        /// Records a copy of one level of a camera's newest pyramid to <c>range</c>, as rows of floats with no gaps:
        /// the farthest depth under each texel. With a null <c>range</c> it only tells the size. It needs an open
        /// frame. With a <c>depth_encoding</c>, each is further off by the allowance for rounding and the camera's
        /// <c>depth_margin</c>.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_view_copy_pyramid(
            cullis_view* view, uint camera_index, uint level, BufferRange* range, PyramidLevel* image, IntPtr command_buffer);

        /// <summary>
        /// Fills <c>arrays</c> with one page of <c>meshlets</c>, ready for <c>cullis_page_load</c>. Each array is a
        /// range of the part's, so they are also what to store for that page. <c>positions</c> stays whole, and the
        /// page has no <c>lod_groups</c>.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_meshlets_page(cullis_meshlets* meshlets, uint page, cullis_meshlets* arrays);

        /// <summary>
        /// Makes a page of a mesh with <see cref="MeshFlags.Streamed"/> resident. Its indices and vertices must be in
        /// place for the first frame that sees the next commit. Pages may come in any order. One is drawn once the
        /// coarser pages that it needs are resident too. It fails if the page is resident, or was evicted and has not
        /// been released, or lacks the meshlets that the mesh was created with.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_page_load(
            cullis_scene* scene, ulong mesh, uint page, cullis_page_desc* desc);

        /// <summary>
        /// Stops drawing a page, from the next commit on. Keep its memory until <c>cullis_scene_released_pages</c>
        /// gives it. It fails if a finer page that is drawn needs this one.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_page_evict(cullis_scene* scene, ulong mesh, uint page);

        /// <summary>
        /// Writes up to <c>capacity</c> evicted pages that no unfinished frame can draw, and their <c>count</c>. Each
        /// is given once. Its memory is then free, and it can be loaded again. It never waits. Replacing or
        /// destroying a mesh evicts all the pages that were loaded for it.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_scene_released_pages(
            cullis_scene* scene, Page* pages, uint capacity, uint stride, uint* count);

        /// <summary>
        /// Writes the first <c>capacity</c> pages of a list, and their <c>count</c>. The list goes by the newest
        /// finished cull of each of 1 to <see cref="Library.MaxViews"/> views of one scene, and by the edits so far.
        /// Each page is there once. It never waits.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_view_pages(
            cullis_view** views, uint view_count, PageList list, Page* pages, uint capacity, uint stride, uint* count);

        /// <summary>
        /// Makes a buffer of zeros that can hold any range of an output, and gives all of it. This and the functions
        /// below are for the library's own device. On a host's, and in a library made without the <c>wgpu</c>
        /// feature, they return <see cref="Result.Unsupported"/>.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_buffer_create(cullis_context* context, ulong size, BufferRange* range);

        /// <summary>
        /// Gives an id to a <c>VkBuffer</c> of the native device, and gives all of it. It needs storage usage, and
        /// transfer usage to be read or written below. It stays the host's, and must last until its id is destroyed
        /// and the GPU is done with it.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_buffer_import(
            cullis_context* context, ulong vk_buffer, ulong size, BufferRange* range);

        /// <summary>
        /// Destroys a buffer's id, and the buffer if the library made it. Stages that have been recorded are not
        /// disturbed.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_buffer_destroy(cullis_context* context, ulong buffer);

        /// <summary>
        /// Writes to a buffer, after all that was submitted. The offset and size are multiples of 4.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_buffer_write(
            cullis_context* context, ulong buffer, ulong offset, ulong size, void* data);

        /// <summary>
        /// Waits for all that was submitted, and reads a buffer. The offset and size are multiples of 4.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_buffer_read(
            cullis_context* context, ulong buffer, ulong offset, ulong size, void* data);

        /// <summary>
        /// Gives the <c>VkBuffer</c> behind an id. One that the library made has storage, indirect, vertex and
        /// transfer usage.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_buffer_native(cullis_context* context, ulong buffer, ulong* vk_buffer);

        /// <summary>
        /// Makes an R32F depth image from <c>width</c> x <c>height</c> values, row 0 first, and describes it in
        /// <c>depth</c>.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_image_create(
            cullis_context* context, uint width, uint height, float* values, Depth* depth);

        /// <summary>
        /// Gives an id to a depth image of the native device, and describes it in <c>depth</c>. It stays the host's,
        /// and must last until its id is destroyed and the GPU is done with it. Whenever a pyramid is built from it,
        /// it must be in <c>DEPTH_STENCIL_READ_ONLY_OPTIMAL</c>, or <c>SHADER_READ_ONLY_OPTIMAL</c> for R32F.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_image_import(cullis_context* context, NativeImage* image, Depth* depth);

        /// <summary>
        /// Destroys an image's id, and the image if the library made it. Stages that have been recorded are not
        /// disturbed.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_image_destroy(cullis_context* context, ulong image);

        /// <summary>Gives the handles of the library's own device, where that runs on Vulkan.</summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_context_native(cullis_context* context, NativeDevice* native);

        /// <summary>Waits until the library's own device has finished all that was submitted.</summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_context_wait(cullis_context* context);

        /// <summary>How many kernels a replaying host may be asked to run. They are numbered from zero.</summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern uint cullis_kernel_count();

        /// <summary>Describes a kernel.</summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_kernel_describe(uint kernel, KernelInfo* info);

        /// <summary>Describes a kernel's binding. They are numbered from zero.</summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_kernel_binding(uint kernel, uint binding, BindingInfo* info);

        /// <summary>
        /// Copies a kernel's code, and gives its length in <c>bytes</c>. Text is UTF-8, with no zero at its end. With
        /// a null <c>code</c> and a <c>capacity</c> of zero it gives the length alone.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_kernel_code(
            uint kernel, KernelLanguage language, void* code, ulong capacity, ulong* bytes);

        /// <summary>
        /// Takes the next step. After each stage, take steps until <see cref="StepKind.None"/> and run them in order.
        /// Abandoning a frame drops its GPU work, unless the first of those steps has been taken: then the host takes
        /// the rest and skips them. It must always prepare, create and release. It destroys the buffers that remain
        /// when it destroys the context.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_replay_next(cullis_context* context, cullis_step* step);

        /// <summary>
        /// Gives the library what a <see cref="StepKind.ReadBack"/> read, in any order. When a frame's have all come,
        /// so have its statistics, and the frames before it count as finished. No culling depends on this. One that
        /// is 16 finished frames late, or is of an abandoned frame, is ignored.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_replay_deliver(
            cullis_context* context, ulong ticket, void* data, ulong bytes);

        /// <summary>
        /// Gives the objects of the library's own device, where that runs on Direct3D 12 or Metal: see
        /// <see cref="ContextFlags.OwnD3d12"/>. On Metal, this and the functions below have never been run, and what
        /// they do there may change in any version.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_context_objects(cullis_context* context, DeviceObjects* objects);

        /// <summary>
        /// Gives the <c>ID3D12Resource *</c> or <c>id&lt;MTLBuffer&gt;</c> behind an id. No reference is added to it.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_buffer_object(cullis_context* context, ulong buffer, void** @object);

        /// <summary>
        /// Gives an id to an <c>ID3D12Resource *</c> or an <c>id&lt;MTLBuffer&gt;</c> of that device, and gives all
        /// of it. The id holds a reference. On Direct3D 12 it allows unordered access, and is in the common state
        /// between submissions.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_buffer_import_object(
            cullis_context* context, void* @object, ulong size, BufferRange* range);

        /// <summary>
        /// Gives an id to a depth texture of that device, and describes it in <c>depth</c>. The id holds a reference.
        /// On Direct3D 12 it must be in <c>D3D12_RESOURCE_STATE_ALL_SHADER_RESOURCE</c> whenever a pyramid is built
        /// from it.
        /// </summary>
        [DllImport(LibraryName, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]
        public static extern Result cullis_image_import_object(
            cullis_context* context, ImageObject* image, Depth* depth);
    }

    /// <summary>The jobs of one call of a build's <c>parallel_for</c>.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct cullis_build_jobs
    {
    }

    /// <summary>The arrays that a build made.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct cullis_built_meshlets
    {
    }

    /// <summary>A device to cull on, and the frames recorded for it.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct cullis_context
    {
    }

    /// <summary>
    /// Meshes and their instances. Each edit takes effect whole, at the next <c>cullis_scene_commit</c>.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct cullis_scene
    {
    }

    /// <summary>One camera's look at a scene over time: its pyramid, its survivors and its statistics.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct cullis_view
    {
    }

    /// <summary>
    /// The host's Vulkan device: 1.1 or later, with 8 storage buffers a stage and no feature or extension
    /// required. If <c>vulkanMemoryModel</c> is enabled, <c>vulkanMemoryModelDeviceScope</c> must be too, for the
    /// kernels' atomics. It must outlive the context.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct cullis_vulkan
    {
        /// <summary><c>cullis_vulkan.size</c> in cullis.h.</summary>
        public uint size;

        /// <summary><c>cullis_vulkan.enabled</c> in cullis.h.</summary>
        public VulkanFlags enabled;

        /// <summary>A <c>VkInstance</c> created for API version 1.1 or later.</summary>
        public IntPtr instance;

        /// <summary><c>cullis_vulkan.physical_device</c> in cullis.h.</summary>
        public IntPtr physical_device;

        /// <summary><c>cullis_vulkan.device</c> in cullis.h.</summary>
        public IntPtr device;

        /// <summary><c>vkGetInstanceProcAddr</c>. Every other Vulkan function is loaded through it.</summary>
        public IntPtr get_instance_proc_addr;

        /// <summary>
        /// Each queue family that stages are recorded for, or that reads the transforms. At least one.
        /// </summary>
        public uint* queue_families;

        /// <summary><c>cullis_vulkan.queue_family_count</c> in cullis.h.</summary>
        public uint queue_family_count;

        private uint reserved;

        /// <summary>Optional: a <c>VkPipelineCache</c> that outlives the context.</summary>
        public ulong pipeline_cache;

        /// <summary>
        /// Optional, together with <c>free</c>: supplies all the library's GPU memory. It returns 0 on success. Both
        /// are kept, are called one at a time from inside the library's calls, and must not call the library.
        /// </summary>
        public IntPtr allocate;

        /// <summary>Takes back memory that the GPU has finished with.</summary>
        public IntPtr free;

        /// <summary>Passed to both.</summary>
        public IntPtr user_data;
    }

    /// <summary>
    /// The host's Direct3D 12 device, of any feature level. The library uses its first node. A stage needs each
    /// resource in the state below, and leaves it in that state. A buffer that is still in the common state, as
    /// each is at the start of a submission, will do too. On a compute list, leave out the states that only a
    /// direct list has: <c>INDEX_BUFFER</c> and <c>PIXEL_SHADER_RESOURCE</c>. - The buffers of outputs, payloads,
    /// sources and copies of a pyramid: <c>D3D12_RESOURCE_STATE_GENERIC_READ</c>. That serves every draw, so they
    /// need no barrier of the host's. - The same with <see cref="ContextFlags.HostBarriers"/>:
    /// <c>D3D12_RESOURCE_STATE_UNORDERED_ACCESS</c> if the stage writes any range of the buffer, and else a state
    /// with <c>D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE</c>. - Depth: a state with
    /// <c>D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE</c>. - The buffers from <c>cullis_scene_buffer</c>:
    /// <c>D3D12_RESOURCE_STATE_ALL_SHADER_RESOURCE</c> with <c>D3D12_RESOURCE_STATE_COPY_SOURCE</c>, with or
    /// without <see cref="ContextFlags.HostBarriers"/>. Do not transition them.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct cullis_d3d12
    {
        /// <summary><c>cullis_d3d12.size</c> in cullis.h.</summary>
        public uint size;

        /// <summary><c>cullis_d3d12.flags</c> in cullis.h.</summary>
        public D3d12Flags flags;

        /// <summary>An <c>ID3D12Device *</c>. The context holds a reference to it.</summary>
        public IntPtr device;

        /// <summary>From <c>ID3D12CommandQueue::GetTimestampFrequency</c>. With zero, frames are not timed.</summary>
        public ulong timestamp_frequency;

        /// <summary>
        /// Optional, together with <c>free</c>: supplies all the library's GPU memory, which must stay resident. It
        /// returns 0 on success. Both are kept, are called one at a time from inside the library's calls, and must
        /// not call the library.
        /// </summary>
        public IntPtr allocate;

        /// <summary>Takes back memory that the GPU has finished with.</summary>
        public IntPtr free;

        /// <summary>Passed to both.</summary>
        public IntPtr user_data;
    }

    /// <summary><c>cullis_context_desc</c> in cullis.h.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct cullis_context_desc
    {
        /// <summary><c>cullis_context_desc.size</c> in cullis.h.</summary>
        public uint size;

        /// <summary><c>cullis_context_desc.flags</c> in cullis.h.</summary>
        public ContextFlags flags;

        /// <summary>
        /// The device to record for. If this, <c>d3d12</c> and <c>replay</c> are null, the library opens one of its
        /// own and submits each stage to it at once.
        /// </summary>
        public cullis_vulkan* vulkan;

        /// <summary>
        /// Or the device on which the host will replay each stage: see <c>cullis_replay_next</c>. No graphics API is
        /// loaded.
        /// </summary>
        public ReplayDesc* replay;

        /// <summary>
        /// If not zero, lowers the device's limit on the bytes of a storage binding. At least 131,072.
        /// </summary>
        public ulong max_binding_bytes;

        /// <summary>If not zero, lowers the device's limit on the workgroups of a one-dimensional dispatch.</summary>
        public uint max_workgroups;

        /// <summary>The slots from which a scene keeps cells. Zero means 65,537, and UINT32_MAX never.</summary>
        public uint cell_threshold;

        /// <summary>In place of <c>vulkan</c>: a Direct3D 12 device to record for.</summary>
        public cullis_d3d12* d3d12;
    }

    /// <summary>Values that are read in place.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct cullis_array
    {
        /// <summary>Null leaves the array out.</summary>
        public void* data;

        /// <summary>Bytes from one value to the next. Zero means tightly packed.</summary>
        public uint stride;

        /// <summary>If not zero, <c>data</c> is one value for all of them.</summary>
        public uint repeat;
    }

    /// <summary>
    /// Something that a vertex has beside its position, such as a normal or texture coordinates.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct cullis_build_attribute
    {
        /// <summary><c>cullis_build_attribute.size</c> in cullis.h.</summary>
        public uint size;

        /// <summary><c>cullis_build_attribute.flags</c> in cullis.h.</summary>
        public AttributeFlags flags;

        /// <summary><c>float[components]</c> for each position.</summary>
        public cullis_array values;

        /// <summary>At least 1, and at most 32 over all the attributes.</summary>
        public uint components;

        /// <summary>How much a change in it counts as error. About 0.5 suits unit normals. Zero ignores it.</summary>
        public float weight;
    }

    /// <summary>A mesh to split into meshlets. Vertices that no index names are not read.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct cullis_build_desc
    {
        /// <summary><c>cullis_build_desc.size</c> in cullis.h.</summary>
        public uint size;

        /// <summary><c>cullis_build_desc.flags</c> in cullis.h.</summary>
        public BuildFlags flags;

        /// <summary><c>float[3]</c>, finite and within 1e10.</summary>
        public cullis_array positions;

        /// <summary>Three for each of 1 to 2^26 triangles.</summary>
        public uint* indices;

        /// <summary><c>cullis_build_desc.position_count</c> in cullis.h.</summary>
        public uint position_count;

        /// <summary><c>cullis_build_desc.index_count</c> in cullis.h.</summary>
        public uint index_count;

        /// <summary>In a meshlet, up to <see cref="Library.MaxMeshletTriangles"/>. Zero means 64.</summary>
        public uint max_triangles;

        /// <summary>In a meshlet, 3 to 256. Zero means as many as its triangles, but 64 to 256.</summary>
        public uint max_vertices;

        /// <summary>With LOD: what simplifying should preserve.</summary>
        public cullis_build_attribute* attributes;

        /// <summary><c>cullis_build_desc.attribute_count</c> in cullis.h.</summary>
        public uint attribute_count;

        /// <summary>
        /// With LOD, unless it is zero: groups the meshlets into pages for streaming. A page has at most this many
        /// triangles, unless it is a single LOD group.
        /// </summary>
        public uint page_triangles;

        /// <summary>
        /// Optional. It is called on the building thread with a fraction that never falls, and last with 1. Returning
        /// anything but zero cancels the build, which fails with <see cref="Result.Cancelled"/>.
        /// </summary>
        public IntPtr progress;

        /// <summary><c>cullis_build_desc.user_data</c> in cullis.h.</summary>
        public IntPtr user_data;

        /// <summary>
        /// Optional: the host's job system. It is called on the building thread, several times. It must have
        /// <c>cullis_build_job_run</c> called once for each index below <c>count</c>, on any threads and in any
        /// order, and return when all those calls have. The arrays are the same whatever the threads.
        /// </summary>
        public IntPtr parallel_for;

        /// <summary><c>cullis_build_desc.job_system</c> in cullis.h.</summary>
        public IntPtr job_system;
    }

    /// <summary>
    /// The meshlets of one part. Give <c>meshlets</c> or <c>index_ranges</c>, and <c>spheres</c> or
    /// <c>positions</c>.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct cullis_meshlets
    {
        /// <summary><c>cullis_meshlets.size</c> in cullis.h.</summary>
        public uint size;

        /// <summary><c>cullis_meshlets.flags</c> in cullis.h.</summary>
        public MeshletsFlags flags;

        /// <summary>At most 2^24. Zero makes the part an ordinary one.</summary>
        public uint count;

        /// <summary>
        /// The output lists hold this plus a meshlet's index, so that it can index an array of all the host's
        /// meshlets.
        /// </summary>
        public uint first_id;

        /// <summary><c>cullis_meshlet</c>: meshlets with vertices of their own.</summary>
        public cullis_array meshlets;

        /// <summary>With <c>meshlets</c>: the index in <c>positions</c> of each of their vertices.</summary>
        public uint* vertices;

        /// <summary>
        /// With <c>meshlets</c>: three of a meshlet's vertices for each triangle.
        /// <see cref="OutputForm.MeshletIndices"/> writes these, so they are kept on the GPU.
        /// </summary>
        public byte* triangles;

        /// <summary><c>cullis_meshlets.vertex_count</c> in cullis.h.</summary>
        public uint vertex_count;

        /// <summary><c>cullis_meshlets.triangle_bytes</c> in cullis.h.</summary>
        public uint triangle_bytes;

        /// <summary>
        /// <c>uint32_t[2]</c>: meshlets that are ranges of the part's indices. The first, counted from the part's,
        /// and how many.
        /// </summary>
        public cullis_array index_ranges;

        /// <summary>
        /// The part's indices. They are read only with <c>positions</c>, to find the triangles of
        /// <c>index_ranges</c>.
        /// </summary>
        public uint* indices;

        /// <summary><c>cullis_meshlets.index_count</c> in cullis.h.</summary>
        public uint index_count;

        /// <summary><c>cullis_meshlets.position_count</c> in cullis.h.</summary>
        public uint position_count;

        /// <summary>
        /// <c>float[3]</c>: the vertices, from which spheres and cones that are left out are computed, and given
        /// cones checked.
        /// </summary>
        public cullis_array positions;

        /// <summary>
        /// <c>float[4]</c>: a centre and a radius. In <c>meshopt_Bounds</c> it starts at <c>center</c>.
        /// </summary>
        public cullis_array spheres;

        /// <summary>
        /// <c>float[4]</c>: an axis, and the sine of the greatest angle from it to the front of a triangle. A zero
        /// axis, or a sine of 1 or more, is no cone. In <c>meshopt_Bounds</c> it starts at <c>cone_axis</c>; the apex
        /// is not needed. The cone test is exact for the builder's cones with its spheres. Their last bits say how
        /// thin the triangles are, so store the floats as they are. It is also exact with <c>positions</c> and the
        /// triangles. Otherwise a cone is your promise that its meshlet draws nothing from behind, though snapping
        /// can turn a sliver over.
        /// </summary>
        public cullis_array cones;

        /// <summary>
        /// <c>cullis_lod_group</c>: the groups of a cluster LOD graph, in any order. It is at most 64 levels deep.
        /// </summary>
        public cullis_array lod_groups;

        /// <summary>
        /// <c>uint32_t</c> for each meshlet: the LOD group that it is in, whose simplification replaces it.
        /// </summary>
        public cullis_array parents;

        /// <summary>
        /// <c>uint32_t</c> for each meshlet: the LOD group whose simplification made it, or
        /// <see cref="Library.NoLodGroup"/> at full detail.
        /// </summary>
        public cullis_array sources;

        /// <summary><c>cullis_meshlets.lod_group_count</c> in cullis.h.</summary>
        public uint lod_group_count;

        /// <summary><c>cullis_meshlets.page_count</c> in cullis.h.</summary>
        public uint page_count;

        /// <summary>
        /// With <see cref="MeshFlags.Streamed"/>: the first meshlet of each page, from 0 upwards. A page holds whole
        /// LOD groups. A meshlet is in no later page than its source's meshlets, and one without a parent is in the
        /// first.
        /// </summary>
        public uint* pages;
    }

    /// <summary><c>cullis_mesh_desc</c> in cullis.h.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct cullis_mesh_desc
    {
        /// <summary><c>cullis_mesh_desc.size</c> in cullis.h.</summary>
        public uint size;

        /// <summary><c>cullis_mesh_desc.flags</c> in cullis.h.</summary>
        public MeshFlags flags;

        /// <summary>Holds every vertex of every part.</summary>
        public Bounds bounds;

        /// <summary>
        /// How far a vertex shader may move a vertex out of the bounds (wind), before the transform. It widens the
        /// spheres of meshlets too, and turns their cones off.
        /// </summary>
        public float margin;

        /// <summary>With none it draws nothing, and its instances are only culled, as lights and decals are.</summary>
        public Part* parts;

        /// <summary><c>cullis_mesh_desc.part_count</c> in cullis.h.</summary>
        public uint part_count;

        /// <summary><c>cullis_mesh_desc.part_stride</c> in cullis.h.</summary>
        public uint part_stride;

        /// <summary>Finest first, sharing out all the parts. With none, the parts make one LOD.</summary>
        public Lod* lods;

        /// <summary><c>cullis_mesh_desc.lod_count</c> in cullis.h.</summary>
        public uint lod_count;

        /// <summary><c>cullis_mesh_desc.lod_stride</c> in cullis.h.</summary>
        public uint lod_stride;

        /// <summary>
        /// Null, or one for each part. A part with meshlets is drawn by the meshlet forms, and any other by the rest.
        /// </summary>
        public cullis_meshlets* meshlets;
    }

    /// <summary>Values for some instances. Only the arrays that are given are set.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct cullis_instance_data
    {
        /// <summary><c>cullis_instance_data.size</c> in cullis.h.</summary>
        public uint size;

        /// <summary>
        /// How <c>transforms</c> are laid out. It has no default, since no convention is the usual one.
        /// </summary>
        public MatrixLayout matrix;

        /// <summary><c>cullis_mesh</c>. A new instance needs one.</summary>
        public cullis_array meshes;

        /// <summary>
        /// Any affine matrices of floats; the identity at first. Translations are within 1e18, and the rest within
        /// 1e12.
        /// </summary>
        public cullis_array transforms;

        /// <summary>
        /// <c>double[3]</c>, replacing the transforms' translations and keeping about 48 bits. Takes 12 more bytes a
        /// slot.
        /// </summary>
        public cullis_array translations;

        /// <summary><c>uint32_t</c>, a bit for each layer that the instance is on; 1 at first.</summary>
        public cullis_array layers;

        /// <summary><c>uint32_t</c> of <c>CULLIS_INSTANCE_</c> flags; none at first.</summary>
        public cullis_array flags;

        /// <summary>
        /// <c>uint32_t</c>, what the output lists hold for the instance; its slot at first. Takes 4 more bytes a
        /// slot.
        /// </summary>
        public cullis_array user_values;

        /// <summary>
        /// <c>cullis_bounds</c>, replacing the mesh's bounds and margin (skinning). Such an instance's meshlets take
        /// no test of their own. Takes 28 more bytes a slot.
        /// </summary>
        public cullis_array bounds;

        /// <summary>
        /// <c>float[2]</c>: it is drawn while its origin is at least the first distance from the eye, and less than
        /// the second. A second of zero is no limit. Both are zero at first. Takes 8 more bytes a slot.
        /// </summary>
        public cullis_array distances;

        /// <summary><c>cullis_instance_data.reset</c> in cullis.h.</summary>
        public ResetFlags reset;

        private uint reserved;

        /// <summary>
        /// <c>double[3]</c>: a point in the world that <c>distances</c> are measured from, in place of the instance's
        /// origin. Instances with the same point swap in the same frame, as a proxy and its children must. Takes 24
        /// more bytes a slot.
        /// </summary>
        public cullis_array distance_origins;

        /// <summary>
        /// <c>int32_t</c>, added to the part's <c>vertex_offset</c> in each command that draws one instance; 0 at
        /// first. In the other forms the shader adds it: see <see cref="Column.VertexOffsets"/>. Takes 4 more bytes a
        /// slot.
        /// </summary>
        public cullis_array vertex_offsets;
    }

    /// <summary>
    /// What makes a view a shadow view. It draws the instances that cast shadows. Without perspective it keeps
    /// those before its near plane too, which the host clamps onto it.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct cullis_shadow
    {
        /// <summary><c>cullis_shadow.size</c> in cullis.h.</summary>
        public uint size;

        /// <summary><c>cullis_shadow.flags</c> in cullis.h.</summary>
        public ShadowFlags flags;

        /// <summary>
        /// The camera that sees the shadows. LODs and draw distances are as it would have them, and a caster is
        /// dropped if its shadow cannot fall in that frustum. For a cascade, its near and far planes may be those of
        /// the slice. If null, the light's own camera chooses the LODs.
        /// </summary>
        public Camera* viewer;

        /// <summary>
        /// How far from a point's own place in the shadow map the host's filter reads, in texels along either axis.
        /// </summary>
        public float filter_radius;

        /// <summary>
        /// How far the host moves a point before it looks it up, as with a normal offset, in world units.
        /// </summary>
        public float receiver_margin;
    }

    /// <summary>One cull of a view. The same struct serves the frame's early and late stages.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct cullis_cull
    {
        /// <summary><c>cullis_cull.size</c> in cullis.h.</summary>
        public uint size;

        /// <summary><c>cullis_cull.flags</c> in cullis.h.</summary>
        public CullFlags flags;

        /// <summary><c>cullis_cull.view</c> in cullis.h.</summary>
        public cullis_view* view;

        /// <summary>
        /// One, or <c>camera_count</c>. With several, as for two eyes or one list for all lights, the outputs hold
        /// what any of them sees, each thing once. Each has a pyramid. LODs are the finest that any of them needs.
        /// Draw distances and depth order go by the first.
        /// </summary>
        public Camera* cameras;

        /// <summary>
        /// One, or <c>output_count</c>. Two-phase occlusion needs both phases: a <see cref="OutputList.Early"/>
        /// output and a <see cref="OutputList.Late"/> one, for the ordinary parts and likewise for the meshlets.
        /// </summary>
        public Output* outputs;

        /// <summary>
        /// For the late stage: one, or <c>depth_count</c>, each drawn with the camera that it names. Null if
        /// occlusion is off, or <c>cullis_view_build_pyramid</c> has built every camera's pyramid since the early
        /// stage.
        /// </summary>
        public Depth* depths;

        /// <summary>In these three, zero means 1.</summary>
        public uint camera_count;

        /// <summary><c>cullis_cull.output_count</c> in cullis.h.</summary>
        public uint output_count;

        /// <summary><c>cullis_cull.depth_count</c> in cullis.h.</summary>
        public uint depth_count;

        /// <summary><c>cullis_cull.occlusion</c> in cullis.h.</summary>
        public Occlusion occlusion;

        /// <summary>An instance is drawn if it is on some layer that is not in this mask.</summary>
        public uint skip_layers;

        /// <summary>
        /// Lossy unless zero: drops an instance whose box is under this many pixels both across and down.
        /// </summary>
        public float min_pixels;

        /// <summary>
        /// The capacity of the view's work queues, in spans of up to 32 meshlets. With too few the cull takes longer,
        /// and loses nothing. Zero means as many as the largest meshlet output has entries, and at least 65,536; four
        /// times that with sorting. At most 2^24. A span takes at most 70 bytes, or 140 with sorting. The view sets
        /// aside no more than the scene can use, and up to that, 38 bytes (or 110) for each entry that its outputs
        /// hold beyond the budget.
        /// </summary>
        public uint meshlet_budget;

        private uint reserved;

        /// <summary>Lossy unless null, which draws every mesh at full detail.</summary>
        public Detail* detail;

        /// <summary>Null unless it is a shadow view.</summary>
        public cullis_shadow* shadow;
    }

    /// <summary>Where a page is, and what it holds.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct cullis_page_desc
    {
        /// <summary><c>cullis_page_desc.size</c> in cullis.h.</summary>
        public uint size;

        private uint reserved;

        /// <summary>
        /// One for a page of meshlets, and for a discrete LOD as many as it has. They say where its indices and
        /// vertices are now. The groups stay those that the mesh was created with.
        /// </summary>
        public Part* parts;

        /// <summary><c>cullis_page_desc.part_count</c> in cullis.h.</summary>
        public uint part_count;

        /// <summary><c>cullis_page_desc.part_stride</c> in cullis.h.</summary>
        public uint part_stride;

        /// <summary>
        /// Null, or one for each part. For a page of meshlets it is as <c>cullis_meshlets_page</c> gives it:
        /// <c>triangles</c>, <c>indices</c> and <c>vertices</c> start at the lowest offset of any of its meshlets,
        /// and so does the part's <c>first_index</c>. <c>first_id</c> is the id of its first meshlet.
        /// </summary>
        public cullis_meshlets* meshlets;

        /// <summary>Comes back with the page in each list, as the host's slot for it might.</summary>
        public ulong user_value;
    }

    /// <summary>
    /// One thing for the host to do. What it points at lasts until the context's next <c>cullis_replay_next</c>.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct cullis_step
    {
        /// <summary><c>cullis_step.size</c> in cullis.h.</summary>
        public uint size;

        /// <summary><c>cullis_step.kind</c> in cullis.h.</summary>
        public StepKind kind;

        /// <summary>The id of a buffer of the library's.</summary>
        public ulong buffer;

        /// <summary><c>cullis_step.offset</c> in cullis.h.</summary>
        public ulong offset;

        /// <summary><c>cullis_step.bytes</c> in cullis.h.</summary>
        public ulong bytes;

        /// <summary><c>cullis_step.ticket</c> in cullis.h.</summary>
        public ulong ticket;

        /// <summary>Aligned to 4.</summary>
        public void* data;

        /// <summary>By binding number.</summary>
        public StepResource* resources;

        /// <summary>ASCII, ended by a zero. It lasts while the library is loaded.</summary>
        public byte* label;

        /// <summary><c>cullis_step.resource_count</c> in cullis.h.</summary>
        public uint resource_count;

        /// <summary><c>cullis_step.kernel</c> in cullis.h.</summary>
        public uint kernel;

        /// <summary>Each from 1 to 65,535.</summary>
        public UIntArray3 workgroups;

        /// <summary><c>cullis_step.before</c> in cullis.h.</summary>
        public ScopeFlags before;

        /// <summary><c>cullis_step.after</c> in cullis.h.</summary>
        public ScopeFlags after;

        private uint reserved;
    }

    /// <summary>What <see cref="cullis_vulkan.allocate"/> points to.</summary>
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public unsafe delegate int cullis_vulkan_allocate(
        void* user_data, MemoryRequest* request, Allocation* allocation);

    /// <summary>What <see cref="cullis_vulkan.free"/> points to.</summary>
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public unsafe delegate void cullis_vulkan_free(void* user_data, Allocation* allocation);

    /// <summary>What <see cref="cullis_d3d12.allocate"/> points to.</summary>
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public unsafe delegate int cullis_d3d12_allocate(
        void* user_data, MemoryRequest* request, Allocation* allocation);

    /// <summary>What <see cref="cullis_d3d12.free"/> points to.</summary>
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public unsafe delegate void cullis_d3d12_free(void* user_data, Allocation* allocation);

    /// <summary>What <see cref="cullis_build_desc.progress"/> points to.</summary>
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public unsafe delegate uint cullis_build_desc_progress(void* user_data, float fraction);

    /// <summary>What <see cref="cullis_build_desc.parallel_for"/> points to.</summary>
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public unsafe delegate void cullis_build_desc_parallel_for(
        void* job_system, cullis_build_jobs* jobs, uint count);

    /// <summary>
    /// What a step asks of the host, and which of its fields say more. The others are zero. A kind that is added
    /// later goes only to a host that asks for it in its <see cref="ReplayDesc"/>.
    /// </summary>
    public enum StepKind : uint
    {
        /// <summary>There are no more steps for now.</summary>
        None = 0,

        /// <summary>Make the pipeline of <c>Kernel</c>. This comes once, before its first dispatch.</summary>
        Prepare = 1,

        /// <summary>
        /// Make a storage buffer of <c>Bytes</c>, a multiple of 16, to be known as <c>Buffer</c>. It may hold
        /// anything. A buffer grows by steps that create another, copy to it with a kernel, and release the first.
        /// </summary>
        CreateStorage = 2,

        /// <summary>The same for a uniform buffer.</summary>
        CreateUniform = 3,

        /// <summary>Destroy <c>Buffer</c>. The GPU has finished with it.</summary>
        Release = 4,

        /// <summary>
        /// Write <c>Bytes</c> of <c>Data</c> to <c>Buffer</c> at <c>Offset</c>, in order with the GPU's work. Both
        /// are multiples of 4.
        /// </summary>
        Upload = 5,

        /// <summary>
        /// Run <c>Workgroups</c> of <c>Kernel</c> on <c>Resources</c>. No buffer of the library's is bound twice.
        /// </summary>
        Dispatch = 6,

        /// <summary>
        /// A memory barrier, at which <c>After</c> waits for <c>Before</c>. An API that tracks hazards by itself
        /// needs none.
        /// </summary>
        Barrier = 7,

        /// <summary>
        /// Copy the first <c>Bytes</c> of <c>Buffer</c> as they are at this step, for <c>Replayer.Deliver</c> under
        /// <c>Ticket</c>.
        /// </summary>
        ReadBack = 8,

        /// <summary>Open the debug label <c>Label</c>.</summary>
        BeginPass = 9,

        /// <summary>Close it.</summary>
        EndPass = 10,
    }

    /// <summary>Whose a resource is.</summary>
    public enum Owner : uint
    {
        /// <summary>
        /// A buffer that a step created. Its id is small enough to index an array, and is used again after its
        /// release.
        /// </summary>
        Library = 0,

        /// <summary>A buffer or depth texture of the host's, under its tag.</summary>
        Host = 1,
    }

    /// <summary>A kernel. Which there are, their indices and what they do change between versions.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct KernelInfo
    {
        /// <summary>The struct's <c>sizeof</c>. Only a caller of the raw layer sets it.</summary>
        public uint StructSize;

        /// <summary>At most 13, of which at most 8 are storage buffers.</summary>
        public uint BindingCount;

        /// <summary>
        /// Changes with the kernel's code in any language, so that a host can check a copy that it compiled
        /// beforehand.
        /// </summary>
        public ulong Hash;

        /// <summary><c>cullis_kernel_info.workgroup_size</c> in cullis.h.</summary>
        public UIntArray3 WorkgroupSize;

        private uint reserved;

        private fixed byte name[64];

        /// <summary>Lower-case letters and underscores.</summary>
        public readonly string Name
        {
            get { fixed (byte* text = name) return Marshal.PtrToStringUTF8((IntPtr)text)!; }
        }

        /// <summary>A copy with <see cref="StructSize"/> set, as the raw layer needs it.</summary>
        public readonly KernelInfo Sized()
        {
            KernelInfo copy = this;
            copy.StructSize = (uint)sizeof(KernelInfo);
            return copy;
        }
    }

    /// <summary>A resource of a dispatch. It is bound whole.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct StepResource
    {
        /// <summary>Never zero.</summary>
        public ulong Id;

        /// <summary>The first byte of a buffer that the kernel may touch.</summary>
        public ulong Offset;

        /// <summary>How many bytes from there.</summary>
        public ulong Bytes;

        /// <summary><c>cullis_step_resource.owner</c> in cullis.h.</summary>
        public Owner Owner;

        /// <summary>As in the kernel's binding table.</summary>
        public BindingUse Access;
    }
}
