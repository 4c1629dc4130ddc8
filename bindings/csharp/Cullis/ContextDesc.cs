#nullable enable

using System;
using System.Runtime.InteropServices;
using Cullis.Interop;
using static Cullis.CullisException;
using static Cullis.Interop.Native;

namespace Cullis
{
    public unsafe partial struct ContextDesc
    {
        internal readonly bool IsOnHostDevice => Vulkan.HasValue || D3d12.HasValue;

        internal readonly Handle Open(Orphans? orphans)
        {
            Require.CompatibleVersion(Library.Version, Library.BindingsVersion);
            using var pins = new Pins();
            cullis_context_desc desc = Numbers();
            cullis_vulkan vulkan;
            GCHandle allocator = default;
            if (Vulkan is VulkanDesc host)
            {
                vulkan = host.ToNative(pins, ref allocator);
                desc.vulkan = &vulkan;
            }

            cullis_d3d12 d3d12;
            if (D3d12 is D3d12Desc other)
            {
                d3d12 = other.ToNative(ref allocator);
                desc.d3d12 = &d3d12;
            }

            ReplayDesc replay = Replay.GetValueOrDefault().Sized();
            if (Replay.HasValue)
                desc.replay = &replay;

            cullis_context* context;
            Result result = cullis_context_create(&desc, &context);
            if (result != Result.Ok && allocator.IsAllocated)
                allocator.Free();
            Check(result);
            return new Handle(context, Destroy, new FinalizerTarget(orphans));

            void Destroy(IntPtr pointer)
            {
                cullis_context_destroy((cullis_context*)pointer);
                if (allocator.IsAllocated)
                    allocator.Free();
                orphans?.Destroy(contextIsGone: true);
            }
        }
    }
}
