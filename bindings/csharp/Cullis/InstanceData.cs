#nullable enable

using Cullis.Interop;

namespace Cullis
{
    /// <remarks>
    /// Each array takes a C# array, a span, a field of each element (<see cref="Strided"/>), or one value for all. It
    /// is read in place, and may be longer than the count of instances.
    /// </remarks>
    public unsafe ref partial struct InstanceData
    {
        internal interface ICall
        {
            Result Invoke(cullis_scene* scene, uint count, cullis_instance_data* data);
        }

        internal readonly Result Send<TCall>(cullis_scene* scene, int count, TCall call) where TCall : struct, ICall
        {
            fixed (void* meshes = Meshes, transforms = Transforms, translations = Translations, layers = Layers)
            fixed (void* flags = Flags, userValues = UserValues, bounds = Bounds, distances = Distances)
            fixed (void* origins = DistanceOrigins, vertexOffsets = VertexOffsets)
            {
                cullis_instance_data data = Numbers();
                data.matrix = Transforms.Layout;
                data.meshes = Meshes.ToNative(meshes, count, nameof(Meshes));
                data.transforms = Transforms.Starts.ToNative(transforms, count, nameof(Transforms));
                data.translations = Translations.ToNative(translations, count, nameof(Translations));
                data.layers = Layers.ToNative(layers, count, nameof(Layers));
                data.flags = Flags.ToNative(flags, count, nameof(Flags));
                data.user_values = UserValues.ToNative(userValues, count, nameof(UserValues));
                data.bounds = Bounds.ToNative(bounds, count, nameof(Bounds));
                data.distances = Distances.ToNative(distances, count, nameof(Distances));
                data.distance_origins = DistanceOrigins.ToNative(origins, count, nameof(DistanceOrigins));
                data.vertex_offsets = VertexOffsets.ToNative(vertexOffsets, count, nameof(VertexOffsets));
                return call.Invoke(scene, (uint)count, &data);
            }
        }
    }
}
