#nullable enable

using System;
using System.Numerics;

// Constructors and helpers for the generated structs.
namespace Cullis
{
    public partial struct Bounds
    {
        /// <summary>A box, and optionally the radius of a tighter sphere about its centre.</summary>
        public Bounds(Vector3 min, Vector3 max, float radius = 0) : this() => (Min, Max, Radius) = (min, max, radius);
    }

    public partial struct Part
    {
        /// <summary>A range of the host's index buffer, and the group that draws it.</summary>
        public Part(uint firstIndex, uint indexCount, int vertexOffset = 0, uint group = 0) : this() =>
            (FirstIndex, IndexCount, VertexOffset, Group) = (firstIndex, indexCount, vertexOffset, group);
    }

    public partial struct Lod
    {
        /// <summary>A level that takes the next parts of its mesh.</summary>
        public Lod(uint partCount, float threshold = 0) : this() => (PartCount, Threshold) = (partCount, threshold);
    }

    public partial struct Viewport
    {
        /// <summary>A viewport at the corner of the image, with depth from 0 to 1.</summary>
        public Viewport(float width, float height) : this() => (Width, Height) = (width, height);
    }

    public partial struct Camera
    {
        /// <summary>
        /// A camera from matrices as .NET makes them. Its projections have depth from 0 to 1 and need
        /// <see cref="CameraFlags.YUp"/>, unless the host flips them or the viewport for Vulkan.
        /// </summary>
        public Camera(in Matrix4x4 view, in Matrix4x4 projection, Viewport viewport, CameraFlags flags = default)
            : this() => (View, Projection, Viewport, Flags) = (view, projection, viewport, flags);
    }

    public partial struct BufferRange
    {
        /// <summary>Bytes of a buffer: on the host's device, of a <c>VkBuffer</c>.</summary>
        public BufferRange(ulong buffer, ulong offset, ulong size) : this() =>
            (Buffer, Offset, Size) = (buffer, offset, size);

        /// <summary>Part of the range, counted from its start.</summary>
        public readonly BufferRange Slice(ulong offset, ulong size)
        {
            if (offset > Size || size > Size - offset)
                throw new ArgumentOutOfRangeException(nameof(size), $"{size} bytes at {offset} overrun {Size}");
            return new BufferRange(Buffer, Offset + offset, size);
        }
    }

    public partial struct Statistics
    {
        /// <summary>Whether an output had too little room, and so lacks some draws. See <see cref="Needed"/>.</summary>
        public readonly bool HasOverflowed(int output) =>
            output is >= 0 and < Library.MaxOutputs
                ? (Overflowed >> output & 1) != 0
                : throw new ArgumentOutOfRangeException(nameof(output));
    }
}
