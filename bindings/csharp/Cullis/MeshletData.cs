#nullable enable

using System;
using Cullis.Interop;

namespace Cullis
{
    /// <remarks>
    /// The counts are the lengths of the arrays. The default has no meshlets, and so makes its part an ordinary one.
    /// </remarks>
    public unsafe partial struct MeshletData
    {
        internal readonly cullis_meshlets ToNative(Pins pins)
        {
            int count = Math.Max(Meshlets.Length, IndexRanges.Length);
            if (count == 0 && Spheres.Length + Positions.Length > 0)
                throw new ArgumentException("Spheres or Positions are given, but neither Meshlets nor IndexRanges");
            cullis_meshlets data = Numbers();
            data.count = (uint)count;
            data.meshlets = pins.Array(Meshlets, count, nameof(Meshlets));
            data.index_ranges = pins.Array(IndexRanges, count, nameof(IndexRanges));
            data.spheres = pins.Array(Spheres, count, nameof(Spheres));
            data.cones = pins.Array(Cones, count, nameof(Cones));
            data.parents = pins.Array(Parents, count, nameof(Parents));
            data.sources = pins.Array(Sources, count, nameof(Sources));
            data.positions = pins.Array(Positions, out data.position_count);
            data.lod_groups = pins.Array(LodGroups, out data.lod_group_count);
            data.vertices = pins.Packed(Vertices, out data.vertex_count, nameof(Vertices));
            data.triangles = pins.Packed(Triangles, out data.triangle_bytes, nameof(Triangles));
            data.indices = pins.Packed(Indices, out data.index_count, nameof(Indices));
            data.pages = pins.Packed(Pages, out data.page_count, nameof(Pages));
            return data;
        }
    }
}
