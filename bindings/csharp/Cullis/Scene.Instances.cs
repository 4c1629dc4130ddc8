#nullable enable

using Cullis.Interop;
using static Cullis.CullisException;
using static Cullis.Interop.Native;

namespace Cullis
{
    public sealed unsafe partial class Scene
    {
        /// <summary>Adds instances, at least one, in consecutive slots.</summary>
        public InstanceRange CreateInstances(int count, in InstanceData data)
        {
            Require.Unsigned(count, nameof(count));
            InstanceId first;
            Send(data, count, new Create { First = &first });
            return new InstanceRange(first, count);
        }

        /// <summary>Sets what <paramref name="data"/> gives for instances that one call created.</summary>
        public void PatchInstances(InstanceRange instances, in InstanceData data) =>
            Send(data, instances.Count, new PatchRange { First = instances.First });

        /// <summary>The same for one instance or any. Where one is named twice, its last values hold.</summary>
        public void PatchInstances(StridedSpan<InstanceId> instances, in InstanceData data)
        {
            fixed (InstanceId* ids = instances)
                Send(data, instances.Length, new PatchList { Ids = ids, Stride = (uint)instances.Stride });
        }

        /// <summary>
        /// Has instances that one call created take their transforms from buffers that your GPU work writes. The
        /// buffers must last until the frames that see this source have finished.
        /// </summary>
        public void SetSource(InstanceRange instances, in InstanceSource source)
        {
            using var scene = Lease();
            InstanceSource sized = source.Sized();
            Check(cullis_instances_set_source(scene, instances.First.Value, (uint)instances.Count, &sized));
        }

        /// <summary>Has them go back to the values that they were given.</summary>
        public void ClearSource(InstanceRange instances)
        {
            using var scene = Lease();
            Check(cullis_instances_set_source(scene, instances.First.Value, (uint)instances.Count, null));
        }

        /// <summary>
        /// Removes instances that one call created. Their slots can be used again at once; no other instance moves.
        /// </summary>
        public void DestroyInstances(InstanceRange instances)
        {
            using var scene = Lease();
            Check(cullis_instances_destroy(scene, instances.First.Value, (uint)instances.Count));
        }

        /// <summary>Removes one instance or any, each named once.</summary>
        public void DestroyInstances(StridedSpan<InstanceId> instances)
        {
            using var scene = Lease();
            fixed (InstanceId* ids = instances)
                Check(cullis_instances_destroy_list(scene, ids, (uint)instances.Length, (uint)instances.Stride));
        }

        private void Send<TCall>(in InstanceData data, int count, TCall call) where TCall : struct, InstanceData.ICall
        {
            using var scene = Lease();
            Check(data.Send(scene, count, call));
        }

        // Structs, since a delegate that captured the arguments would be allocated.
        private struct Create : InstanceData.ICall
        {
            public InstanceId* First;

            public Result Invoke(cullis_scene* scene, uint count, cullis_instance_data* data) =>
                cullis_instances_create(scene, count, data, First);
        }

        private struct PatchRange : InstanceData.ICall
        {
            public InstanceId First;

            public Result Invoke(cullis_scene* scene, uint count, cullis_instance_data* data) =>
                cullis_instances_patch(scene, First.Value, count, data);
        }

        private struct PatchList : InstanceData.ICall
        {
            public InstanceId* Ids;
            public uint Stride;

            public Result Invoke(cullis_scene* scene, uint count, cullis_instance_data* data) =>
                cullis_instances_patch_list(scene, Ids, count, Stride, data);
        }
    }
}
