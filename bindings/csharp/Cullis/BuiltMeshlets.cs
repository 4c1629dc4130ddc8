#nullable enable

using System;
using System.Numerics;
using System.Threading;
using Cullis.Interop;
using static Cullis.CullisException;
using static Cullis.Interop.Native;

namespace Cullis
{
    /// <summary>What a build made, as ordinary arrays to upload, store or import. It holds nothing native.</summary>
    public sealed unsafe class BuiltMeshlets
    {
        private BuiltMeshlets(in cullis_meshlets built, AddedVertex[] added)
        {
            Meshlets = Copy<Meshlet>(built.meshlets.data, built.count);
            Vertices = Copy<uint>(built.vertices, built.vertex_count);
            Triangles = Copy<byte>(built.triangles, built.triangle_bytes);
            Indices = Copy<uint>(built.indices, built.index_count);
            Spheres = Copy<Vector4>(built.spheres.data, built.count);
            Cones = Copy<Vector4>(built.cones.data, built.count);
            LodGroups = Copy<LodGroup>(built.lod_groups.data, built.lod_group_count);
            Parents = Copy<uint>(built.parents.data, built.count);
            Sources = Copy<uint>(built.sources.data, built.count);
            Pages = Copy<uint>(built.pages, built.page_count);
            AddedVertices = added;
        }

        /// <summary>Where each meshlet's vertices and triangles are.</summary>
        public Meshlet[] Meshlets { get; }

        /// <summary>The index among the positions of each meshlet's vertices.</summary>
        public uint[] Vertices { get; }

        /// <summary>Three of a meshlet's vertices for each triangle.</summary>
        public byte[] Triangles { get; }

        /// <summary>
        /// <see cref="Triangles"/> as an ordinary index buffer, of which a meshlet's command draws a range.
        /// </summary>
        public uint[] Indices { get; }

        /// <summary>Each meshlet's centre and radius.</summary>
        public Vector4[] Spheres { get; }

        /// <summary>
        /// Each meshlet's axis, and the sine of the greatest angle from it to the front of a triangle.
        /// </summary>
        public Vector4[] Cones { get; }

        /// <summary>The groups of the cluster LOD graph, if <see cref="BuildFlags.Lod"/> was set.</summary>
        public LodGroup[] LodGroups { get; }

        /// <summary>With a graph: the group that each meshlet is in.</summary>
        public uint[] Parents { get; }

        /// <summary>With a graph: the group that each was made from, or <see cref="Library.NoLodGroup"/>.</summary>
        public uint[] Sources { get; }

        /// <summary>The first meshlet of each page, if <see cref="BuildDesc.PageTriangles"/> was set.</summary>
        public uint[] Pages { get; }

        /// <summary>
        /// What <see cref="BuildFlags.Foliage"/> added, to put after your own vertices and within the mesh's bounds.
        /// </summary>
        public AddedVertex[] AddedVertices { get; }

        /// <summary>
        /// Splits a mesh into meshlets. It needs no context, and the same input gives the same arrays.
        /// </summary>
        /// <param name="desc">The mesh.</param>
        /// <param name="progress">Gets a fraction that never falls, and last 1. What it throws ends the build.</param>
        /// <param name="cancellation">Ends the build with an <see cref="OperationCanceledException"/>.</param>
        public static BuiltMeshlets Build(
            in BuildDesc desc, IProgress<float>? progress = null, CancellationToken cancellation = default)
        {
            Require.CompatibleVersion(Library.Version, Library.BindingsVersion);
            using var pins = new Pins();
            cullis_build_desc native = desc.ToNative(pins);
            using var callbacks = new BuildCallbacks(ref native, desc.ParallelFor, progress, cancellation);
            cullis_built_meshlets* built = null;
            try
            {
                Result result = cullis_meshlets_build(&native, &built);
                callbacks.Rethrow();
                Check(result);
                var arrays = new cullis_meshlets { size = (uint)sizeof(cullis_meshlets) };
                Check(cullis_built_meshlets_get(built, &arrays));
                AddedVertex* added;
                uint addedCount;
                Check(cullis_built_meshlets_added_vertices(built, &added, &addedCount));
                return new BuiltMeshlets(arrays, Copy<AddedVertex>(added, addedCount));
            }
            finally
            {
                cullis_built_meshlets_destroy(built);
            }
        }

        /// <summary>The same arrays, ready for <see cref="MeshDesc.Meshlets"/>.</summary>
        /// <param name="firstId">What the output lists add to the index of each meshlet.</param>
        public MeshletData AsData(uint firstId = 0) => new()
        {
            FirstId = firstId,
            Meshlets = Meshlets,
            Vertices = Vertices,
            Triangles = Triangles,
            Indices = Indices,
            Spheres = Spheres,
            Cones = Cones,
            LodGroups = LodGroups,
            Parents = Parents,
            Sources = Sources,
            Pages = Pages,
        };

        private static T[] Copy<T>(void* values, uint count) where T : unmanaged =>
            new ReadOnlySpan<T>(values, values == null ? 0 : checked((int)count)).ToArray();
    }
}
