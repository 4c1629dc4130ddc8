#nullable enable

using System;
using System.Buffers;
using Cullis.Interop;

namespace Cullis
{
    /// <summary>
    /// Like <see cref="StridedSpan{T}"/>, but it can be stored and handed to another thread. An array or a memory
    /// converts to it, and <see cref="Strided"/> makes one from a field or a pointer. An empty one is left out.
    /// </summary>
    public readonly unsafe struct StridedMemory<T> where T : unmanaged
    {
        // A delegate hides the type of the elements that the values are in.
        private readonly Func<MemoryHandle>? pin;

        internal StridedMemory(Func<MemoryHandle>? pin, int offset, int length, int stride)
        {
            this.pin = pin;
            Offset = offset;
            Length = length;
            Stride = stride;
        }

        /// <summary>How many values there are.</summary>
        public int Length { get; }

        /// <summary>The bytes from one value to the next.</summary>
        public int Stride { get; }

        internal int Offset { get; }

        /// <summary>The values of an array. Null leaves them out.</summary>
        public static implicit operator StridedMemory<T>(T[]? values) => new ReadOnlyMemory<T>(values);

        /// <summary>The values of a memory.</summary>
        public static implicit operator StridedMemory<T>(Memory<T> values) => (ReadOnlyMemory<T>)values;

        /// <summary>The values of a memory.</summary>
        public static implicit operator StridedMemory<T>(ReadOnlyMemory<T> values) =>
            new(() => values.Pin(), 0, values.Length, sizeof(T));

        /// <summary>Reads the start of each value as another type, such as an engine's own vector as .NET's.</summary>
        public StridedMemory<TOther> As<TOther>() where TOther : unmanaged
        {
            Require.Fit<T, TOther>();
            return new(pin, Offset, Length, Stride);
        }

        internal MemoryHandle Pin() => pin!();

        /// <summary>Some of the values, while all are pinned at <paramref name="start"/>.</summary>
        internal StridedMemory<T> Within(void* start, void* first, uint count) =>
            first == null
                ? default
                : new(pin, checked(Offset + (int)((byte*)first - (byte*)start)), (int)count, Stride);
    }
}
