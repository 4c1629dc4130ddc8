#nullable enable

using System;

namespace Cullis.Interop
{
    /// <summary>The checks that the library cannot make, or would make too late.</summary>
    internal static unsafe class Require
    {
        public static uint Unsigned(int value, string name) =>
            value >= 0 ? (uint)value : throw new ArgumentOutOfRangeException(name, $"{name} is {value}");

        public static void Length(int length, long needed, string name)
        {
            if (length < needed)
                throw new ArgumentException($"{name} has {length} values; {needed} are needed");
        }

        public static void Fit<T, TOther>() where T : unmanaged where TOther : unmanaged
        {
            if (sizeof(TOther) > sizeof(T))
                throw new ArgumentException($"{typeof(TOther).Name} is larger than {typeof(T).Name}");
        }

        /// <summary>For what is copied to the stack before the library sees it.</summary>
        public static void AtMost(int count, int limit, string things)
        {
            if (count > limit)
                throw new CullisException(Result.LimitExceeded, $"there are {count} {things}; the limit is {limit}");
        }

        /// <summary>An earlier minor version may lack a function, a field or a flag that the bindings have.</summary>
        public static void CompatibleVersion(Version found, Version wanted)
        {
            if (found.Major != wanted.Major || found.Minor < wanted.Minor)
            {
                throw new CullisException(
                    Result.Unsupported, $"the native library is version {found}; these bindings are for {wanted}");
            }
        }
    }
}
