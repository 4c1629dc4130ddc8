#nullable enable

using System;
using Cullis.Interop;
using static Cullis.CullisException;
using static Cullis.Interop.Native;

namespace Cullis
{
    // On a host's device, each of these throws Result.Unsupported.
    public sealed unsafe partial class Context
    {
        /// <summary>Makes a buffer of zeros on the library's own device, to hold any range of an output.</summary>
        /// <returns>All of it. It lasts until <see cref="DestroyBuffer"/>, or as long as the context.</returns>
        public BufferRange CreateBuffer(ulong size)
        {
            using var context = Lease();
            BufferRange range;
            Check(cullis_buffer_create(context, size, &range));
            return range;
        }

        /// <summary>
        /// Gives an id to a <c>VkBuffer</c> of the native device. It needs storage usage, and transfer usage to be read
        /// or written here. It must last until its id is destroyed and the GPU is done with it.
        /// </summary>
        public BufferRange ImportBuffer(ulong vkBuffer, ulong size)
        {
            using var context = Lease();
            BufferRange range;
            Check(cullis_buffer_import(context, vkBuffer, size, &range));
            return range;
        }

        /// <summary>Destroys the id of a range's buffer, and the buffer if the library made it.</summary>
        public void DestroyBuffer(BufferRange range)
        {
            using var context = Lease();
            Check(cullis_buffer_destroy(context, range.Buffer));
        }

        /// <summary>Gives the <c>VkBuffer</c> behind a range.</summary>
        public ulong GetNativeBuffer(BufferRange range)
        {
            using var context = Lease();
            ulong vkBuffer;
            Check(cullis_buffer_native(context, range.Buffer, &vkBuffer));
            return vkBuffer;
        }

        /// <summary>Writes a multiple of 4 bytes at the start of a range, after all that was submitted.</summary>
        public void WriteBuffer<T>(BufferRange range, ReadOnlySpan<T> values) where T : unmanaged
        {
            using var context = Lease();
            range = range.Slice(0, (ulong)values.Length * (ulong)sizeof(T));
            fixed (T* data = values)
                Check(cullis_buffer_write(context, range.Buffer, range.Offset, range.Size, data));
        }

        /// <inheritdoc cref="WriteBuffer{T}(BufferRange, ReadOnlySpan{T})"/>
        public void WriteBuffer<T>(BufferRange range, T[] values) where T : unmanaged =>
            WriteBuffer(range, new ReadOnlySpan<T>(values));

        /// <summary>
        /// Waits for all that was submitted, and reads a multiple of 4 bytes at the start of a range.
        /// </summary>
        public void ReadBuffer<T>(BufferRange range, Span<T> values) where T : unmanaged
        {
            using var context = Lease();
            range = range.Slice(0, (ulong)values.Length * (ulong)sizeof(T));
            fixed (T* data = values)
                Check(cullis_buffer_read(context, range.Buffer, range.Offset, range.Size, data));
        }

        /// <summary>Waits for all that was submitted, and reads as many values as a range holds.</summary>
        public T[] ReadBuffer<T>(BufferRange range) where T : unmanaged
        {
            var values = new T[range.Size / (ulong)sizeof(T)];
            ReadBuffer(range, values.AsSpan());
            return values;
        }

        /// <summary>Makes an R32F depth image on the library's own device, from rows of values, row 0 first.</summary>
        /// <returns>The image. It lasts until <see cref="DestroyImage"/>, or as long as the context.</returns>
        public Depth CreateImage(int width, int height, ReadOnlySpan<float> values)
        {
            using var context = Lease();
            uint columns = Require.Unsigned(width, nameof(width)), rows = Require.Unsigned(height, nameof(height));
            Require.Length(values.Length, (long)width * height, nameof(values));
            var depth = new Depth().Sized();
            fixed (float* data = values)
                Check(cullis_image_create(context, columns, rows, data, &depth));
            return depth;
        }

        /// <summary>
        /// Gives an id to a depth image of the native device. It must last until its id is destroyed and the GPU is
        /// done with it. Whenever a pyramid is built from it, it must be in <c>DEPTH_STENCIL_READ_ONLY_OPTIMAL</c>, or
        /// <c>SHADER_READ_ONLY_OPTIMAL</c> for R32F.
        /// </summary>
        public Depth ImportImage(NativeImage image)
        {
            using var context = Lease();
            image = image.Sized();
            var depth = new Depth().Sized();
            Check(cullis_image_import(context, &image, &depth));
            return depth;
        }

        /// <summary>Destroys an image's id, and the image if the library made it.</summary>
        public void DestroyImage(in Depth depth)
        {
            using var context = Lease();
            Check(cullis_image_destroy(context, depth.Image));
        }

        /// <summary>Gives the handles of the library's own device, where that runs on Vulkan.</summary>
        public NativeDevice GetNativeDevice()
        {
            using var context = Lease();
            var device = new NativeDevice().Sized();
            Check(cullis_context_native(context, &device));
            return device;
        }

        /// <summary>Waits until the library's own device has finished all that was submitted.</summary>
        public void Wait()
        {
            using var context = Lease();
            Check(cullis_context_wait(context));
        }
    }
}
