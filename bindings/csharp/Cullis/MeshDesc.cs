#nullable enable

using Cullis.Interop;
using static Cullis.CullisException;
using static Cullis.Interop.Native;

namespace Cullis
{
    public unsafe ref partial struct MeshDesc
    {
        internal readonly MeshId Send(cullis_scene* scene, MeshId? replaced)
        {
            using Pins? pins = Meshlets.IsEmpty ? null : new Pins();
            cullis_meshlets[]? eachPart = MeshletData.ToNative(Meshlets, Parts.Length, pins);

            fixed (Part* parts = Parts)
            fixed (Lod* lods = Lods)
            fixed (cullis_meshlets* meshlets = eachPart)
            {
                cullis_mesh_desc desc = Numbers();
                desc.parts = parts;
                desc.part_count = (uint)Parts.Length;
                desc.part_stride = (uint)Parts.Stride;
                desc.lods = lods;
                desc.lod_count = (uint)Lods.Length;
                desc.lod_stride = (uint)Lods.Stride;
                desc.meshlets = meshlets;
                MeshId mesh = replaced ?? default;
                Check(replaced.HasValue
                    ? cullis_mesh_replace(scene, mesh.Value, &desc)
                    : cullis_mesh_create(scene, &desc, &mesh));
                return mesh;
            }
        }
    }
}
