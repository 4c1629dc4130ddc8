#nullable enable

using System;
using Cullis.Interop;

namespace Cullis
{
    public unsafe partial struct BuildDesc
    {
        /// <summary>
        /// Your job system, such as <c>(count, job) => Parallel.For(0, count, job)</c>. It must call the job once with
        /// each index below the count, on any threads, before it returns. What it throws ends the build. The arrays
        /// are the same whatever the threads.
        /// </summary>
        public Action<int, Action<int>>? ParallelFor { readonly get; set; }

        internal readonly cullis_build_desc ToNative(Pins pins)
        {
            var attributes = new cullis_build_attribute[Attributes.Length];
            for (int index = 0; index < attributes.Length; index++)
                attributes[index] = Attributes.Span[index].ToNative(pins, Positions.Length, $"Attributes[{index}]");
            cullis_build_desc desc = Numbers();
            desc.positions = pins.Array(Positions, out desc.position_count);
            desc.indices = pins.Packed(Indices, out desc.index_count, nameof(Indices));
            desc.attributes = pins.Pin<cullis_build_attribute>(attributes);
            desc.attribute_count = (uint)attributes.Length;
            return desc;
        }
    }
}
