using System;
using System.Linq;
using static Cullis.Tests.Assert;
using static Cullis.Tests.World;

namespace Cullis.Tests
{
    internal static class InspectionTests
    {
        public static void TheLibraryAndTheDeviceDescribeThemselves()
        {
            using var world = new World();
            Equal(Library.Version, Library.BindingsVersion);
            DeviceInfo info = world.Context.GetInfo();
            True(info.Name.Length > 0 && !info.Name.Contains('\0') && info.MaxInstances >= 1 << 20);
            using var plain = new Context(new() { Flags = ContextFlags.PlainKernels, MaxBindingBytes = 1 << 17 });
            True(!plain.GetInfo().Flags.HasFlag(DeviceFlags.TunedKernels) && plain.GetInfo().MaxInstances < 1 << 17);
        }

        public static void TheSelfTestsVerdictComesOnceItsFrameHasFinished()
        {
            using var world = new World();
            Context context = world.Context;
            Equal(context.GetInfo().SelfTest, SelfTest.NotRun);
            Fails(Result.InvalidState, "no frame is open", () => context.SelfTest(FeatureFlags.None));
            context.BeginFrame();
            context.SelfTest(FeatureFlags.Occlusion);
            context.EndFrame();
            context.Wait();
            Equal(context.GetInfo().SelfTest, SelfTest.Passed);
        }

        public static void AnExplanationHasTheNumbersCompared()
        {
            using var world = new World();
            InstanceId hidden = world.Add(Four)[3];
            Same(world.Settled(), 0u);
            Equal(world.View.Explain(hidden).Fate, Fate.Absent);
            world.Frame();
            Explanation why = world.View.Explain(hidden);
            Equal(why.Fate, Fate.Occlusion);
            Near(why.Distance, 20);
            Near(1 - why.OccluderDepth, 1 - DepthAt(5));
            Near(why.Rectangle.W, Side / 2 * 20 / 19f);
            world.View.Explain(default);
            world.Frame();
            Equal(world.View.Explain(hidden).Fate, Fate.Absent);
        }

        public static void VisibilityBitsComeBack()
        {
            using var world = new World();
            world.Add(Enumerable.Range(0, 40).Select(slot => Four[slot is 1 or 36 ? 0 : 3]).ToArray());
            world.Outputs[1] = new Output { Form = OutputForm.Visibility, Flags = OutputFlags.ReadBack };
            uint[] words = { 7, 7, 7, 7 };
            Equal(world.View.GetVisibility(words.AsSpan(0, 3)), 0ul);
            world.Settled();
            Equal(world.View.GetVisibility(words.AsSpan(0, 3)), world.View.GetStatistics().Frame);
            Same(words, 2u, 16u, 0u, 7u);
        }

        public static void ThePyramidIsCopied()
        {
            using var world = new World();
            world.Add(Four);
            world.SetWall(5, Side / 2);
            world.Frame();
            world.Context.BeginFrame();
            PyramidLevel level = world.View.GetPyramidLevel(1);
            BufferRange range = world.Context.CreateBuffer(4 * level.Width * level.Height);
            Equal(world.View.CopyPyramid(range, 1).TexelSize, Side / level.Width);
            float[] texels = world.Context.ReadBuffer<float>(range);
            Near(1 - texels[0], 1 - DepthAt(5));
            Near(texels[^1], 1);
        }

        public static void AStageNamesTheRangesThatItWrites()
        {
            var late = new Output { List = OutputList.Late, Commands = new(7, 0, 20), Instances = new(8, 4, 40) };
            ulong[] Written(Stage stage) =>
                Library.GetStageAccesses(stage, new[] { late }, new Access[Library.MaxAccesses]).ToArray()
                    .Where(access => access.Resource == Resource.Buffer && access.Flags.HasFlag(AccessFlags.Write))
                    .Select(access => access.Range.Buffer)
                    .ToArray();
            Same(Written(Stage.Early));
            Same(Written(Stage.Late), 7ul, 8ul);
        }

        public static void BuffersAreWrittenReadAndDestroyed()
        {
            using var world = new World();
            Context context = world.Context;
            BufferRange range = context.CreateBuffer(16);
            context.WriteBuffer(range.Slice(4, 8), new[] { 5, 6 });
            Same(context.ReadBuffer<int>(range), 0, 5, 6, 0);
            Same(context.ReadBuffer<int>(range.Slice(8, 8).Slice(0, 4)), 6);
            Throws<ArgumentException>("12 bytes", () => context.WriteBuffer(range.Slice(4, 8), new int[3]));
            Throws<ArgumentException>("12 bytes", () => context.ReadBuffer(range.Slice(4, 8), new int[3].AsSpan()));
            context.DestroyBuffer(range);
            Fails(Result.InvalidId, "cullis_buffer_read", () => context.ReadBuffer<int>(range));
        }
    }
}
