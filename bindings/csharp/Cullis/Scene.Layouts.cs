#nullable enable

using System;
using static Cullis.CullisException;
using static Cullis.Interop.Native;

namespace Cullis
{
    public sealed unsafe partial class Scene
    {
        /// <summary>
        /// Tells where an output's draws go: in the open frame, or with no frame open, as of the newest commit. It is
        /// cheap enough to ask in every frame. The output's buffers do not matter, but in the meshlet forms the ranges
        /// depend on the sizes of its instances and commands. One that is left out counts as large enough.
        /// </summary>
        public Layout GetLayout(in Output output = default)
        {
            using var scene = Lease();
            Output sized = output.Sized();
            var layout = new Layout().Sized();
            Check(cullis_scene_layout(scene, &sized, &layout));
            return layout;
        }

        /// <summary>Gives that layout's draw ranges, sorted by group and winding.</summary>
        public DrawRange[] GetDrawRanges(in Output output = default)
        {
            for (Layout layout = GetLayout(output); ;)
            {
                try
                {
                    return GetDrawRanges(output, new DrawRange[layout.RangeCount]).ToArray();
                }
                catch (CullisException) when (Changed(output, ref layout)) { }
            }
        }

        /// <inheritdoc cref="GetDrawRanges(in Output)"/>
        /// <returns>The part of <paramref name="room"/> that was written.</returns>
        public Span<DrawRange> GetDrawRanges(in Output output, Span<DrawRange> room)
        {
            using var scene = Lease();
            Output sized = output.Sized();
            Layout layout = GetLayout(output);
            fixed (DrawRange* ranges = room)
            {
                do Check(cullis_scene_draw_ranges(scene, &sized, ranges, (uint)room.Length, (uint)sizeof(DrawRange)));
                while (Changed(output, ref layout));
            }
            return room.Slice(0, (int)layout.RangeCount);
        }

        /// <summary>Gives that layout's batches, of which the meshlet forms have none.</summary>
        public Batch[] GetBatches(in Output output = default)
        {
            for (Layout layout = GetLayout(output); ;)
            {
                try
                {
                    return GetBatches(output, new Batch[layout.BatchCount]).ToArray();
                }
                catch (CullisException) when (Changed(output, ref layout)) { }
            }
        }

        /// <inheritdoc cref="GetBatches(in Output)"/>
        /// <returns>The part of <paramref name="room"/> that was written.</returns>
        public Span<Batch> GetBatches(in Output output, Span<Batch> room)
        {
            using var scene = Lease();
            Output sized = output.Sized();
            Layout layout = GetLayout(output);
            fixed (Batch* batches = room)
            {
                do Check(cullis_scene_batches(scene, &sized, batches, (uint)room.Length, (uint)sizeof(Batch)));
                while (Changed(output, ref layout));
            }
            return room.Slice(0, (int)layout.BatchCount);
        }

        // With no frame open, another thread may commit between the call that counts and the call that writes.
        private bool Changed(in Output output, ref Layout layout)
        {
            ulong before = layout.Version;
            layout = GetLayout(output);
            return layout.Version != before;
        }
    }
}
