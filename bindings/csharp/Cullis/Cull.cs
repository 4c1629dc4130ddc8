#nullable enable

using System;
using System.Buffers;
using System.Runtime.InteropServices;
using Cullis.Interop;
using static Cullis.CullisException;
using static Cullis.Interop.Native;

namespace Cullis
{
    /// <remarks>
    /// On the host's device, <c>commandBuffer</c> is a <c>VkCommandBuffer</c> that is recording outside a render pass.
    /// In replay it is left out, and so it is on the library's own device, where each stage is submitted at once.
    /// </remarks>
    public unsafe partial struct Cull
    {
        /// <summary>
        /// Records the early stage, after the scene's upload if this frame has not had it. It fills the outputs that
        /// hold early survivors. The view keeps a copy of the cameras and outputs for the frame's later stages.
        /// </summary>
        public static void Early(Cull cull, IntPtr commandBuffer = default) =>
            Early(MemoryMarshal.CreateReadOnlySpan(ref cull, 1), commandBuffer);

        /// <summary>
        /// The same for up to <see cref="Library.MaxViews"/> views of one scene. Those without occlusion are quickest
        /// if their outputs share the same buffers.
        /// </summary>
        public static void Early(ReadOnlySpan<Cull> culls, IntPtr commandBuffer = default) =>
            Call(Function.Early, culls, commandBuffer, null);

        /// <summary>
        /// Records the late stage, after a build of the pyramid from each of the <see cref="Depths"/>. It fills the
        /// outputs that hold late survivors. Of the cull it reads only those and the <see cref="View"/>.
        /// </summary>
        public static void Late(Cull cull, IntPtr commandBuffer = default) =>
            Late(MemoryMarshal.CreateReadOnlySpan(ref cull, 1), commandBuffer);

        /// <summary>The same for up to <see cref="Library.MaxViews"/> views of one scene.</summary>
        public static void Late(ReadOnlySpan<Cull> culls, IntPtr commandBuffer = default) =>
            Call(Function.Late, culls, commandBuffer, null);

        /// <summary>
        /// Whether the cull may draw anything else than its view's last did. If not, a shadow map that was drawn from
        /// that is still right. It needs an open frame, records nothing and never waits.
        /// </summary>
        public static bool Changed(Cull cull)
        {
            uint changed;
            Call(Function.Changed, MemoryMarshal.CreateReadOnlySpan(ref cull, 1), default, &changed);
            return changed != 0;
        }

        /// <summary>The same for several views of one scene. Each gets an element of <paramref name="changed"/>.</summary>
        public static void Changed(ReadOnlySpan<Cull> culls, Span<bool> changed)
        {
            Require.AtMost(culls.Length, Library.MaxViews, "views");
            if (changed.Length < culls.Length)
                throw new ArgumentException($"it holds {changed.Length}, and culls {culls.Length}", nameof(changed));
            uint* answers = stackalloc uint[culls.Length + 1];
            Call(Function.Changed, culls, default, answers);
            for (int index = 0; index < culls.Length; index++)
                changed[index] = answers[index] != 0;
        }

        private enum Function { Early, Late, Changed }

        // What the culls point to is copied, since each struct needs its size set. A stack is too small for that.
        private static void Call(Function function, ReadOnlySpan<Cull> culls, IntPtr commandBuffer, uint* changed)
        {
            Require.AtMost(culls.Length, Library.MaxViews, "views");
            bool isLate = function == Function.Late;
            int bytes = Scratch.Size<cullis_cull>(culls.Length), leased = 0;
            foreach (ref readonly Cull cull in culls)
                bytes += isLate ? cull.LateSize() : cull.EarlySize();
            ulong[] room = ArrayPool<ulong>.Shared.Rent(bytes / 8);
            Handle[] views = ArrayPool<Handle>.Shared.Rent(culls.Length);
            try
            {
                fixed (ulong* start = room)
                {
                    var scratch = new Scratch(start, bytes);
                    cullis_cull* native = scratch.Take<cullis_cull>(culls.Length);
                    foreach (ref readonly Cull cull in culls)
                    {
                        native[leased] = isLate ? cull.ForLate(ref scratch) : cull.ForEarly(ref scratch);
                        var lease = (cull.View ?? throw new ArgumentNullException($"culls[{leased}].View")).Lease();
                        native[leased].view = lease;
                        views[leased++] = lease.Handle;
                    }
                    Check(function switch
                    {
                        Function.Early => cullis_cull_early(native, (uint)leased, commandBuffer),
                        Function.Late => cullis_cull_late(native, (uint)leased, commandBuffer),
                        _ => cullis_cull_changed(native, (uint)leased, changed),
                    });
                }
            }
            finally
            {
                for (int index = 0; index < leased; index++)
                    views[index].DangerousRelease();
                ArrayPool<Handle>.Shared.Return(views, clearArray: true);
                ArrayPool<ulong>.Shared.Return(room);
            }
        }

        private readonly int EarlySize()
        {
            Require.AtMost(Outputs.Length, Library.MaxOutputs, "outputs");
            Require.AtMost(Cameras.Length, Library.MaxCameras, "cameras");
            return Scratch.Size<Camera>(Cameras.Length) + Scratch.Size<Output>(Outputs.Length)
                + Scratch.Size<Detail>(1) + Scratch.Size<cullis_shadow>(1) + Scratch.Size<Camera>(1);
        }

        private readonly cullis_cull ForEarly(ref Scratch scratch)
        {
            cullis_cull cull = Numbers();
            (cull.camera_count, cull.output_count) = ((uint)Cameras.Length, (uint)Outputs.Length);
            cull.cameras = scratch.Take<Camera>((int)cull.camera_count);
            for (int index = 0; index < cull.camera_count; index++)
                cull.cameras[index] = Cameras[index].Sized();
            cull.outputs = scratch.Take<Output>((int)cull.output_count);
            for (int index = 0; index < cull.output_count; index++)
                cull.outputs[index] = Outputs[index].Sized();
            if (Detail.HasValue)
                cull.detail = scratch.Put(Detail.GetValueOrDefault().Sized());
            if (Shadow.HasValue)
                cull.shadow = scratch.Put(Shadow.GetValueOrDefault().ToNative(ref scratch));
            return cull;
        }

        private readonly int LateSize()
        {
            Require.AtMost(Depths.Length, Library.MaxCameras, "depths");
            return Scratch.Size<Depth>(Depths.Length);
        }

        private readonly cullis_cull ForLate(ref Scratch scratch)
        {
            cullis_cull cull = Numbers();
            cull.depth_count = (uint)Depths.Length;
            cull.depths = scratch.Take<Depth>((int)cull.depth_count);
            for (int index = 0; index < cull.depth_count; index++)
                cull.depths[index] = Depths[index].Sized();
            return cull;
        }
    }

    public unsafe partial struct Shadow
    {
        internal readonly cullis_shadow ToNative(ref Scratch scratch)
        {
            cullis_shadow shadow = Numbers();
            if (Viewer.HasValue)
                shadow.viewer = scratch.Put(Viewer.GetValueOrDefault().Sized());
            return shadow;
        }
    }
}
