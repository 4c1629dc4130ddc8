#nullable enable

using System;
using static Cullis.CullisException;
using static Cullis.Interop.Native;

namespace Cullis.Experimental
{
    /// <summary>
    /// The Direct3D 12 or Metal objects under the library's own device. Elsewhere, each of these throws
    /// <see cref="Result.Unsupported"/>. Any version may change what is in this namespace.
    /// </summary>
    public static unsafe class ContextObjects
    {
        /// <summary>Gives the Direct3D 12 or Metal objects of the library's own device.</summary>
        public static DeviceObjects GetDeviceObjects(this Context context)
        {
            using var lease = context.Lease();
            var objects = new DeviceObjects().Sized();
            Check(cullis_context_objects(lease, &objects));
            return objects;
        }

        /// <summary>
        /// Gives the <c>ID3D12Resource</c> or <c>MTLBuffer</c> behind a range. It adds no reference.
        /// </summary>
        public static IntPtr GetBufferObject(this Context context, BufferRange range)
        {
            using var lease = context.Lease();
            void* buffer;
            Check(cullis_buffer_object(lease, range.Buffer, &buffer));
            return (IntPtr)buffer;
        }

        /// <summary>
        /// Gives an id, which holds a reference, to an <c>ID3D12Resource</c> or <c>MTLBuffer</c> of that
        /// device. On Direct3D 12 it allows unordered access, and is in the common state between submissions.
        /// </summary>
        public static BufferRange ImportBufferObject(this Context context, IntPtr buffer, ulong size)
        {
            using var lease = context.Lease();
            BufferRange range;
            Check(cullis_buffer_import_object(lease, (void*)buffer, size, &range));
            return range;
        }

        /// <summary>
        /// Gives an id, which holds a reference, to a depth texture of that device. On Direct3D 12 it
        /// must be in <c>D3D12_RESOURCE_STATE_ALL_SHADER_RESOURCE</c> whenever a pyramid is built from it.
        /// </summary>
        public static Depth ImportImageObject(this Context context, ImageObject image)
        {
            using var lease = context.Lease();
            image = image.Sized();
            var depth = new Depth().Sized();
            Check(cullis_image_import_object(lease, &image, &depth));
            return depth;
        }
    }
}
