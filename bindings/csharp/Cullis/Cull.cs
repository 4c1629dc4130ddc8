#nullable enable

using System;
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
        /// The same for up to <see cref="Library.MaxViews"/> views of one scene. They share their barriers, and in a
        /// large scene one pass reads each slot for all of them.
        /// </summary>
        public static void Early(ReadOnlySpan<Cull> culls, IntPtr commandBuffer = default) =>
            Record(culls, isLate: false, commandBuffer);

        /// <summary>
        /// Records the late stage, after a build of the pyramid from each of the <see cref="Depths"/>. It fills the
        /// outputs that hold late survivors. Of the cull it reads only those and the <see cref="View"/>.
        /// </summary>
        public static void Late(Cull cull, IntPtr commandBuffer = default) =>
            Late(MemoryMarshal.CreateReadOnlySpan(ref cull, 1), commandBuffer);

        /// <summary>The same for up to <see cref="Library.MaxViews"/> views of one scene.</summary>
        public static void Late(ReadOnlySpan<Cull> culls, IntPtr commandBuffer = default) =>
            Record(culls, isLate: true, commandBuffer);

        // What the culls point to is copied to the stack, since each struct needs its size set.
        private static void Record(ReadOnlySpan<Cull> culls, bool isLate, IntPtr commandBuffer)
        {
            Require.AtMost(culls.Length, Library.MaxViews, "views");
            int bytes = 0;
            foreach (ref readonly Cull cull in culls)
                bytes += isLate ? cull.LateSize() : cull.EarlySize();
            ulong* room = stackalloc ulong[bytes / 8];
            var scratch = new Scratch(room, bytes);
            cullis_cull* native = stackalloc cullis_cull[culls.Length];
            for (int index = 0; index < culls.Length; index++)
                native[index] = isLate ? culls[index].ForLate(ref scratch) : culls[index].ForEarly(ref scratch);
            LeaseAndRecord(culls, 0, native, isLate, commandBuffer);
        }

        // It recurses so that each lease has a stack frame to live in, and no list of them is allocated.
        private static void LeaseAndRecord(
            ReadOnlySpan<Cull> culls, int index, cullis_cull* native, bool isLate, IntPtr commandBuffer)
        {
            if (index == culls.Length)
            {
                Check(isLate
                    ? cullis_cull_late(native, (uint)culls.Length, commandBuffer)
                    : cullis_cull_early(native, (uint)culls.Length, commandBuffer));
                return;
            }
            using var view = (culls[index].View ?? throw new ArgumentNullException($"culls[{index}].View")).Lease();
            native[index].view = view;
            LeaseAndRecord(culls, index + 1, native, isLate, commandBuffer);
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
