#nullable enable

using System;

namespace Cullis
{
    /// <summary>
    /// One value, which it copies, or an array or memory, which it refers to. Each converts to it without allocating.
    /// The default has none.
    /// </summary>
    public readonly struct OneOrMany<T> where T : unmanaged
    {
        private readonly ReadOnlyMemory<T> many;
        private readonly T one;
        private readonly bool isOne;

        private OneOrMany(ReadOnlyMemory<T> many, in T one, bool isOne)
        {
            this.many = many;
            this.one = one;
            this.isOne = isOne;
        }

        /// <summary>How many values there are.</summary>
        public int Length => isOne ? 1 : many.Length;

        /// <summary>A copy of one of them.</summary>
        public T this[int index] => isOne && index == 0 ? one : many.Span[index];

        /// <summary>One value.</summary>
        public static implicit operator OneOrMany<T>(T value) => new(default, value, true);

        /// <summary>The values of an array. Null gives none.</summary>
        public static implicit operator OneOrMany<T>(T[]? values) => new(values, default, false);

        /// <summary>The values of a memory.</summary>
        public static implicit operator OneOrMany<T>(Memory<T> values) => new(values, default, false);

        /// <summary>The values of a memory.</summary>
        public static implicit operator OneOrMany<T>(ReadOnlyMemory<T> values) => new(values, default, false);
    }
}
