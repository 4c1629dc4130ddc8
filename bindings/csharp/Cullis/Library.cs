#nullable enable

using System;
using Cullis.Interop;
using static Cullis.CullisException;
using static Cullis.Interop.Native;

namespace Cullis
{
    /// <summary>The library's version and limits, and what needs no context.</summary>
    public static unsafe partial class Library
    {
        /// <summary>The version of the native library that is loaded.</summary>
        public static Version Version
        {
            get
            {
                int packed = (int)cullis_version();
                return new Version(packed >> 16, packed >> 8 & 0xff, packed & 0xff);
            }
        }

        /// <summary>Tells a render graph, before anything is recorded, all that a stage may use.</summary>
        /// <param name="stage">The stage.</param>
        /// <param name="outputs">Those of the cull.</param>
        /// <param name="room">Where to write. <see cref="MaxAccesses"/> is always enough.</param>
        /// <returns>The part of <paramref name="room"/> that was written.</returns>
        public static Span<Access> GetStageAccesses(Stage stage, ReadOnlySpan<Output> outputs, Span<Access> room)
        {
            Require.AtMost(outputs.Length, MaxOutputs, "outputs");
            Output* sized = stackalloc Output[outputs.Length];
            for (int index = 0; index < outputs.Length; index++)
                sized[index] = outputs[index].Sized();
            uint count;
            fixed (Access* accesses = room)
            {
                Check(cullis_stage_accesses(
                    stage, sized, (uint)outputs.Length, accesses, (uint)room.Length, (uint)sizeof(Access), &count));
            }
            return room.Slice(0, (int)count);
        }
    }
}
