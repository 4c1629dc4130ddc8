#nullable enable

using System;

namespace Cullis.Interop
{
    /// <summary>Hands out pieces of a caller's <c>stackalloc</c>, each aligned for any struct of the library.</summary>
    internal unsafe struct Scratch
    {
        private readonly byte* end;
        private byte* next;

        public Scratch(ulong* start, int bytes)
        {
            next = (byte*)start;
            end = next + bytes;
        }

        public static int Size<T>(int count) where T : unmanaged => (count * sizeof(T) + 7) & ~7;

        /// <summary>Null for none, since the library reads a count of zero as one.</summary>
        public T* Take<T>(int count) where T : unmanaged
        {
            if (count == 0)
                return null;
            var taken = (T*)next;
            next += Size<T>(count);
            // The room was measured beforehand, so only another thread's edit can make it too little.
            return next <= end ? taken : throw new InvalidOperationException("a cull was changed while it was in use");
        }

        public T* Put<T>(in T value) where T : unmanaged
        {
            T* place = Take<T>(1);
            *place = value;
            return place;
        }
    }
}
