#nullable enable

using System;
using static Cullis.CullisException;
using static Cullis.Interop.Native;

namespace Cullis
{
    public sealed unsafe partial class View
    {
        /// <summary>Gives the statistics of the newest cull that is known to have finished. It never waits.</summary>
        public Statistics GetStatistics()
        {
            using var view = Lease();
            var statistics = new Statistics().Sized();
            Check(cullis_view_statistics(view, &statistics));
            return statistics;
        }

        /// <summary>
        /// Tells what became of an instance in the newest finished cull that was asked about it. It never waits: call
        /// it in every frame, and the answer comes once a frame has finished. A null id stops that.
        /// </summary>
        public Explanation Explain(InstanceId instance)
        {
            using var view = Lease();
            var explanation = new Explanation().Sized();
            Check(cullis_view_explain(view, instance.Value, &explanation));
            return explanation;
        }

        /// <summary>
        /// Writes the newest visibility bits that have come back, with zeros past their end. Slot n has bit n % 32 of
        /// word n / 32. It never waits. See <see cref="OutputFlags.ReadBack"/>.
        /// </summary>
        /// <returns>The frame that they are from, or zero if none has come back.</returns>
        public ulong GetVisibility(Span<uint> words)
        {
            using var view = Lease();
            ulong frame;
            fixed (uint* data = words)
                Check(cullis_view_visibility(view, data, (uint)words.Length, &frame));
            return frame;
        }

        /// <summary>Tells the size of one level of a camera's newest pyramid. It needs an open frame.</summary>
        public PyramidLevel GetPyramidLevel(uint level, uint cameraIndex = 0) =>
            CopyPyramid(null, level, cameraIndex, default);

        /// <summary>
        /// Records a copy of one level of a camera's newest pyramid, as rows of floats with no gaps: the farthest depth
        /// under each texel.
        /// </summary>
        public PyramidLevel CopyPyramid(
            BufferRange to, uint level, uint cameraIndex = 0, IntPtr commandBuffer = default) =>
            CopyPyramid(&to, level, cameraIndex, commandBuffer);

        private PyramidLevel CopyPyramid(BufferRange* to, uint level, uint cameraIndex, IntPtr commandBuffer)
        {
            using var view = Lease();
            var image = new PyramidLevel().Sized();
            Check(cullis_view_copy_pyramid(view, cameraIndex, level, to, &image, commandBuffer));
            return image;
        }
    }
}
