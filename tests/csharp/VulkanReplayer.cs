using System;
using System.Collections.Generic;
using System.Linq;
using static Cullis.Tests.Device;

namespace Cullis.Tests
{
    /// <summary>Replays the SPIR-V, with no barrier but those of the steps.</summary>
    internal sealed unsafe class VulkanReplayer : Replayer<IntPtr, IntPtr>
    {
        private readonly List<(IntPtr Copy, ulong Ticket)> reads = new();
        private readonly HashSet<IntPtr> culling = new();

        public VulkanReplayer(ReplayFlags flags = ReplayFlags.None)
            : base(new ContextDesc { Flags = ContextFlags.CheckPlans, Replay = new ReplayDesc { Flags = flags } }) { }

        public int Buffers { get; private set; }
        public int OpenPasses { get; private set; }

        /// <summary>Called before a buffer or pipeline is made, so that a test can throw.</summary>
        public Action? Making { get; set; }

        /// <summary>The kernels that cull do nothing, as on a driver that gets them wrong.</summary>
        public bool IsBroken { get; set; }

        /// <summary>Waits for the GPU, and delivers what it read back.</summary>
        public void Finish()
        {
            device_finish();
            foreach (var (copy, ticket) in reads)
            {
                Deliver(ticket, Mapped<byte>(copy));
                device_destroy(copy);
            }
            reads.Clear();
        }

        protected override IntPtr CreatePipeline(Kernel kernel)
        {
            Making?.Invoke();
            IntPtr made = NewPipeline(kernel.GetCode(KernelLanguage.Spirv), kernel.Bindings.Select(TypeOf).ToArray());
            if (kernel.Name.StartsWith("cull_"))
                culling.Add(made);
            return made;
        }

        protected override void DestroyPipeline(IntPtr pipeline) => device_destroy_pipeline(pipeline);

        protected override IntPtr CreateBuffer(ulong bytes, bool uniform)
        {
            Making?.Invoke();
            Buffers++;
            return device_buffer(bytes, uniform ? Usage.Uniform : Usage.Storage);
        }

        protected override void DestroyBuffer(IntPtr buffer)
        {
            Buffers--;
            device_destroy(buffer);
        }

        protected override void Upload(IntPtr buffer, ulong offset, ReadOnlySpan<byte> data)
        {
            fixed (byte* bytes = data)
                device_upload(buffer, offset, bytes, (ulong)data.Length);
        }

        protected override void Dispatch(IntPtr pipeline, ReadOnlySpan<IntPtr> bound, uint x, uint y, uint z)
        {
            if (IsBroken && culling.Contains(pipeline))
                return;
            fixed (IntPtr* resources = bound)
                device_dispatch(pipeline, resources, x, y, z);
        }

        protected override void ReadBack(IntPtr buffer, ulong bytes, ulong ticket)
        {
            IntPtr copy = device_buffer(bytes, Usage.None);
            device_copy(buffer, copy, bytes);
            reads.Add((copy, ticket));
        }

        protected override void Barrier(ScopeFlags before, ScopeFlags after) =>
            device_barrier(StagesOf(before), StagesOf(after));

        protected override void BeginPass(string label) => OpenPasses++;

        protected override void EndPass(string label) => OpenPasses--;

        private static Stages StagesOf(ScopeFlags scope) =>
            ((scope & ScopeFlags.Kernels) != 0 ? Stages.Compute : 0)
            | ((scope & ScopeFlags.Transfers) != 0 ? Stages.Transfer : 0)
            | ((scope & (ScopeFlags.Host | ScopeFlags.Draws)) != 0 ? Stages.All : 0);

        private static Descriptor TypeOf(BindingInfo binding) => binding.Access switch
        {
            BindingUse.Read or BindingUse.Write => Descriptor.Storage,
            BindingUse.Uniform => Descriptor.Uniform,
            _ => Descriptor.Image,
        };
    }
}
