#nullable enable

using System;
using System.Collections.Generic;
using Cullis.Interop;
using static Cullis.CullisException;
using static Cullis.Interop.Native;

namespace Cullis
{
    /// <summary>A kernel that a replaying host may be asked to run. Which there are changes between versions.</summary>
    public sealed unsafe class Kernel
    {
        private static readonly Lazy<IReadOnlyList<Kernel>> Described = new(DescribeAll);

        private Kernel(uint index)
        {
            var info = new KernelInfo().Sized();
            Check(cullis_kernel_describe(index, &info));
            var bindings = new BindingInfo[info.BindingCount];
            for (uint number = 0; number < bindings.Length; number++)
            {
                var binding = new BindingInfo().Sized();
                Check(cullis_kernel_binding(index, number, &binding));
                bindings[number] = binding;
            }
            (Index, Name, Hash, WorkgroupSize) = ((int)index, info.Name, info.Hash, info.WorkgroupSize);
            Bindings = Array.AsReadOnly(bindings);
        }

        /// <summary>Every kernel, by <see cref="Index"/>. This needs no context.</summary>
        public static IReadOnlyList<Kernel> All => Described.Value;

        /// <summary>Its place in <see cref="All"/>.</summary>
        public int Index { get; }

        /// <summary>Lower-case letters and underscores.</summary>
        public string Name { get; }

        /// <summary>Changes with its code, so that a host can check a copy that it compiled beforehand.</summary>
        public ulong Hash { get; }

        /// <summary>The threads of a workgroup along each axis.</summary>
        public UIntArray3 WorkgroupSize { get; }

        /// <summary>Its binding table, by number.</summary>
        public IReadOnlyList<BindingInfo> Bindings { get; }

        /// <summary>Copies its code: words of SPIR-V, or text in UTF-8.</summary>
        public byte[] GetCode(KernelLanguage language)
        {
            ulong length;
            Check(cullis_kernel_code((uint)Index, language, null, 0, &length));
            var code = new byte[length];
            fixed (byte* bytes = code)
                Check(cullis_kernel_code((uint)Index, language, bytes, length, &length));
            return code;
        }

        /// <inheritdoc/>
        public override string ToString() => Name;

        private static IReadOnlyList<Kernel> DescribeAll()
        {
            Require.CompatibleVersion(Library.Version, Library.BindingsVersion);
            var all = new Kernel[cullis_kernel_count()];
            for (uint index = 0; index < all.Length; index++)
                all[index] = new Kernel(index);
            return Array.AsReadOnly(all);
        }
    }
}
