#nullable enable

using System;
using Cullis.Interop;
using static Cullis.CullisException;
using static Cullis.Interop.Native;

namespace Cullis
{
    /// <remarks>
    /// The counts are the lengths of the arrays. The default has no meshlets, and so makes its part an ordinary one.
    /// </remarks>
    public unsafe partial struct MeshletData
    {
        /// <summary>
        /// One of the <see cref="Pages"/>, ready for <see cref="PageDesc.Meshlets"/>. Its arrays are ranges of these.
        /// <see cref="Positions"/> stays whole, and the page has no <see cref="LodGroups"/>.
        /// </summary>
        public readonly MeshletData GetPage(uint page)
        {
            using var pins = new Pins();
            cullis_meshlets all = ToNative(pins), one = new() { size = (uint)sizeof(cullis_meshlets) };
            Check(cullis_meshlets_page(&all, page, &one));
            MeshletData data = this;
            (data.FirstId, data.LodGroups, data.Pages) = (one.first_id, default, default);
            data.Meshlets = Meshlets.Within(all.meshlets.data, one.meshlets.data, one.count);
            data.IndexRanges = IndexRanges.Within(all.index_ranges.data, one.index_ranges.data, one.count);
            data.Spheres = Spheres.Within(all.spheres.data, one.spheres.data, one.count);
            data.Cones = Cones.Within(all.cones.data, one.cones.data, one.count);
            data.Parents = Parents.Within(all.parents.data, one.parents.data, one.count);
            data.Sources = Sources.Within(all.sources.data, one.sources.data, one.count);
            data.Vertices = Vertices.Within(all.vertices, one.vertices, one.vertex_count);
            data.Triangles = Triangles.Within(all.triangles, one.triangles, one.triangle_bytes);
            data.Indices = Indices.Within(all.indices, one.indices, one.index_count);
            return data;
        }

        /// <summary>For none, or for one of each of the parts. Only none needs no pins.</summary>
        internal static cullis_meshlets[]? ToNative(ReadOnlySpan<MeshletData> meshlets, int parts, Pins? pins)
        {
            if (!meshlets.IsEmpty && meshlets.Length != parts)
                throw new ArgumentException($"Meshlets has {meshlets.Length} values, but Parts has {parts}");
            var eachPart = meshlets.IsEmpty ? null : new cullis_meshlets[parts];
            for (int part = 0; part < meshlets.Length; part++)
                eachPart![part] = meshlets[part].ToNative(pins!);
            return eachPart;
        }

        private readonly cullis_meshlets ToNative(Pins pins)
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
