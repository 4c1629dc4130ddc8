#nullable enable

using System;
using Cullis.Interop;
using static Cullis.CullisException;
using static Cullis.Interop.Native;

namespace Cullis
{
    /// <summary>Meshes and their instances. Each edit takes effect whole, at the next <see cref="Commit"/>.</summary>
    /// <remarks>Disposing of it does not disturb frames in flight. Its views can then no longer record.</remarks>
    public sealed unsafe partial class Scene : NativeObject<cullis_scene>
    {
        private volatile Context context;

        internal Scene(Context context, cullis_scene* scene)
            : this(context, scene, new FinalizerTarget(context.Orphans)) { }

        private Scene(Context context, cullis_scene* scene, FinalizerTarget target)
            : base(new Handle(scene, pointer => cullis_scene_destroy((cullis_scene*)pointer), target))
        {
            this.context = context;
            FinalizerTarget = target;
        }

        /// <summary>The context that it is in, which is not collected while the scene is in use.</summary>
        public Context Context => context;

        internal FinalizerTarget FinalizerTarget { get; }

        /// <summary>
        /// Moves the scene and its views to another context, as after <see cref="Result.DeviceLost"/>. The old one may
        /// have been disposed of, and the scene no longer keeps it from being collected.
        /// </summary>
        /// <remarks>
        /// It commits the edits so far, and the next upload sends the whole scene. Ids and slots stay as they are. The
        /// views lose their history and their statistics. It throws if the new device holds less than the scene has
        /// used.
        /// </remarks>
        public void Attach(Context context)
        {
            FinalizerTarget.Move((context ?? throw new ArgumentNullException(nameof(context))).Orphans, () =>
            {
                using var scene = Lease();
                using var to = context.Lease();
                Check(cullis_scene_attach(scene, to));
                this.context = context;
            });
        }

        /// <summary>Makes a view of the scene, with no history.</summary>
        public View CreateView(ViewDesc desc = default)
        {
            using var scene = Lease();
            desc = desc.Sized();
            cullis_view* view;
            Check(cullis_view_create(scene, &desc, &view));
            return new View(this, view);
        }

        /// <summary>
        /// Makes room for this many in all: on the CPU now, and on the GPU at the upload after the next commit.
        /// </summary>
        public void Reserve(int instances, int meshes)
        {
            using var scene = Lease();
            Check(cullis_scene_reserve(
                scene, Require.Unsigned(instances, nameof(instances)), Require.Unsigned(meshes, nameof(meshes))));
        }

        /// <summary>
        /// Makes the edits so far take effect together. A frame sees one commit throughout: the newest when it first
        /// records a stage of the scene or asks for its layout.
        /// </summary>
        public void Commit()
        {
            using var scene = Lease();
            Check(cullis_scene_commit(scene));
        }

        /// <summary>Adds a mesh. Nothing that it was described with is kept.</summary>
        public MeshId CreateMesh(in MeshDesc desc)
        {
            using var scene = Lease();
            return desc.Send(scene, replaced: null);
        }

        /// <summary>Changes a mesh, for all its instances.</summary>
        public void ReplaceMesh(MeshId mesh, in MeshDesc desc)
        {
            using var scene = Lease();
            desc.Send(scene, mesh);
        }

        /// <summary>Removes a mesh. It throws if an instance uses it.</summary>
        public void DestroyMesh(MeshId mesh)
        {
            using var scene = Lease();
            Check(cullis_mesh_destroy(scene, mesh.Value));
        }

        /// <summary>Sets a group's flags. It has none at first.</summary>
        public void SetGroup(uint group, GroupFlags flags)
        {
            using var scene = Lease();
            Check(cullis_group_set(scene, group, flags));
        }

        /// <summary>
        /// Gives a draw range at least so many commands in <see cref="OutputForm.MeshletCommands"/>, or all that it can
        /// fill. It is the range of that group, after the group map, and of the winding in <paramref name="flags"/>.
        /// </summary>
        public void ReserveCommands(uint group, RangeFlags flags, uint commands)
        {
            using var scene = Lease();
            Check(cullis_group_reserve_commands(scene, group, flags, commands));
        }

        /// <summary>
        /// Adds a map under which an output draws group <c>g</c> as <c>groups[g]</c>, or not at all if that is
        /// <see cref="Library.SkipGroup"/>. Later groups keep their numbers. It can be used once committed.
        /// </summary>
        public GroupMapId CreateGroupMap(ReadOnlySpan<uint> groups)
        {
            using var scene = Lease();
            GroupMapId map;
            fixed (uint* data = groups)
                Check(cullis_group_map_create(scene, data, (uint)groups.Length, &map));
            return map;
        }

        /// <summary>Removes a group map.</summary>
        public void DestroyGroupMap(GroupMapId map)
        {
            using var scene = Lease();
            Check(cullis_group_map_destroy(scene, map.Value));
        }

        /// <summary>Records the scene's upload by itself. Otherwise the frame's first early stage does.</summary>
        /// <param name="commandBuffer">A <c>VkCommandBuffer</c> on the host's device, and else none.</param>
        public void Upload(IntPtr commandBuffer = default)
        {
            using var scene = Lease();
            Check(cullis_scene_upload(scene, commandBuffer));
        }

        /// <summary>
        /// Gives one of the scene's arrays on the GPU, for the host's shaders to read as a storage buffer. Ask once the
        /// open frame's upload is recorded. The range lasts for that frame.
        /// </summary>
        public BufferRange GetBuffer(Column column)
        {
            using var scene = Lease();
            BufferRange range;
            Check(cullis_scene_buffer(scene, column, &range));
            return range;
        }
    }
}
