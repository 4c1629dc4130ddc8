using System;
using System.Linq;
using System.Numerics;
using System.Text;
using static Cullis.Tests.Assert;
using static Cullis.Tests.Device;
using static Cullis.Tests.World;

namespace Cullis.Tests
{
    internal static class ReplayTests
    {
        /// <summary>What <see cref="World"/> is on the library's own device.</summary>
        private sealed class Replayed : IDisposable
        {
            public readonly VulkanReplayer Replayer;
            public readonly Scene Scene;
            public readonly View View;
            public readonly MeshId Cube;
            public readonly Output[] Outputs = new Output[1];
            public Depth Wall;
            private readonly IntPtr commands, list, image;
            private readonly uint messages = count_validation_messages();

            public Replayed(ReplayFlags flags = ReplayFlags.None)
            {
                device_open();
                Replayer = new VulkanReplayer(flags | ReplayFlags.StandardSamples);
                Scene = Replayer.Context.CreateScene();
                View = Scene.CreateView();
                Cube = AddCube(Scene);
                Outputs[0].Commands = Replayer.Lend(commands = device_buffer(1024, Usage.Storage), 1024);
                Outputs[0].Instances = Replayer.Lend(list = device_buffer(32768, Usage.Storage), 32768);
                Wall = Replayer.LendDepth(image = device_depth(Side, Side), DepthFormat.D32, Side, Side);
                device_clear(image, DepthAt(5));
                device_finish();
            }

            public InstanceRange Add(Matrix4x4[] at) =>
                Scene.CreateInstances(at.Length, new InstanceData { Meshes = Cube, Transforms = at });

            public void Frame()
            {
                Scene.Commit();
                Replayer.Context.BeginFrame();
                Cull.Early(new Cull { View = View, Cameras = Eye(), Outputs = Outputs });
                Cull.Late(new Cull { View = View, Depths = Wall });
                Replayer.Run();
                Replayer.Context.EndFrame();
                Replayer.Finish();
            }

            public uint[] Settled()
            {
                Frame();
                Frame();
                int count = (int)Mapped<DrawCommand>(commands)[0].InstanceCount;
                return Mapped<uint>(list).Slice(0, count).ToArray().OrderBy(slot => slot).ToArray();
            }

            public void Dispose()
            {
                Replayer.Finish();
                Replayer.Dispose();
                Array.ForEach(new[] { commands, list, image }, device_destroy);
                device_close();
                Equal(Replayer.Buffers, 0, "the count of buffers that are left");
                Equal(count_validation_messages(), messages, "the count of validation messages");
            }
        }

        public static void AGrowingSceneHasTheVisibleSetOfTheLibrarysOwnDevice()
        {
            foreach (ReplayFlags flags in new[] { ReplayFlags.None, ReplayFlags.TunedKernels })
            {
                using var own = new World();
                using var replayed = new Replayed(flags);
                var random = new Random(7);
                float Within(float reach) => reach * (2 * (float)random.NextDouble() - 1);
                foreach (int count in new[] { 300, 5000 })
                {
                    Matrix4x4[] more = Enumerable.Range(0, count)
                        .Select(_ => At(Within(6), Within(6), Within(9), 0.1f + Within(0.09f)))
                        .ToArray();
                    own.Add(more);
                    replayed.Add(more);
                    Same(replayed.Settled(), own.Settled());
                    Statistics statistics = replayed.View.GetStatistics();
                    Equal(statistics.RejectedOcclusion, own.View.GetStatistics().RejectedOcclusion);
                    True(statistics is { DrawnEarly: > 0, RejectedFrustum: > 0, RejectedOcclusion: > 0 });
                }
                bool tuned = (replayed.Replayer.Context.GetInfo().Flags & DeviceFlags.TunedKernels) != 0;
                Equal(tuned, flags == ReplayFlags.TunedKernels);
            }
        }

        public static void ASteadyFrameAllocatesNothingAndLendsTheTransforms()
        {
            using var world = new Replayed();
            InstanceRange ids = world.Add(Four);
            long before = 0;
            for (int frame = 0; frame < 12; frame++)
            {
                before = frame == 4 ? GC.GetAllocatedBytesForCurrentThread() : before;
                world.Scene.PatchInstances(ids[1], new InstanceData { Transforms = At(frame, 0, 10) });
                world.Frame();
            }
            Equal(GC.GetAllocatedBytesForCurrentThread() - before, 0);
            Same(world.Settled(), 0u);

            world.Replayer.Context.BeginFrame();
            world.Scene.Upload();
            world.Replayer.Run();
            BufferRange transforms = world.Scene.GetBuffer(Column.Transforms);
            Equal(Mapped<float>(world.Replayer.BufferOf(transforms))[(int)transforms.Offset / 4 + 12 + 3], 11f);
            Fails(Result.InvalidId, "was not lent", () => world.Replayer.TakeBack(transforms));
        }

        public static void ASelfTestThatFailsFallsBackToThePlainKernels()
        {
            using var world = new Replayed(ReplayFlags.TunedKernels);
            Context context = world.Replayer.Context;
            (SelfTest, bool) Verdict(bool isBroken)
            {
                world.Replayer.IsBroken = isBroken;
                context.BeginFrame();
                context.SelfTest(FeatureFlags.Occlusion);
                world.Replayer.Run();
                context.EndFrame();
                Equal(context.GetInfo().SelfTest, SelfTest.Pending);
                world.Replayer.Finish();
                context.BeginFrame();
                context.EndFrame();
                DeviceInfo info = context.GetInfo();
                return (info.SelfTest, info.Flags.HasFlag(DeviceFlags.TunedKernels));
            }

            Equal(Verdict(isBroken: false), (SelfTest.Passed, true));
            Equal(Verdict(isBroken: true), (SelfTest.FellBack, false));
            Equal(Verdict(isBroken: true), (SelfTest.Failed, false));
            Equal(Verdict(isBroken: false), (SelfTest.Passed, false));
            world.Add(Four);
            Same(world.Settled(), 0u);
        }

        public static void ASceneLeavesAReplayerAndComesBack()
        {
            using var world = new Replayed();
            world.Add(Four);
            Same(world.Settled(), 0u);
            int buffers = world.Replayer.Buffers;
            using var own = new World();
            world.Scene.Attach(own.Context);
            for (int frame = 0; frame < 2; frame++)
            {
                world.Replayer.Context.BeginFrame(new Frame { Latency = 1 });
                world.Replayer.Run();
                world.Replayer.Context.EndFrame();
            }
            True(world.Replayer.Buffers < buffers, "the scene's buffers are released");

            own.Cull.View = world.View;
            own.Frame();
            own.Frame();
            True(world.View.GetStatistics() is { DrawnEarly: 1, RejectedOcclusion: 1 });
            world.Scene.Attach(world.Replayer.Context);
            Equal(world.View.GetStatistics().Frame, 0ul);
            Same(world.Settled(), 0u);
        }

        public static void AFrameInWhichTheDeviceThrowsCanBeAbandoned()
        {
            using var world = new Replayed();
            world.Add(Four);
            int made = 0;
            world.Replayer.Making = () => True(++made % 5 != 0 || made > 20, "the device's answer");
            for (int failure = 0; failure < 4; failure++)
            {
                Throws<Exception>("the device's answer", world.Frame);
                Equal(world.Replayer.OpenPasses, 0);
                world.Replayer.Context.AbandonFrame();
                world.Replayer.Finish();
            }
            Same(world.Settled(), 0u);
        }

        public static void WhatWasNotLentIsNamed()
        {
            using var world = new Replayed();
            world.Add(Four);
            IntPtr list = world.Replayer.BufferOf(world.Outputs[0].Instances);
            Throws<ArgumentException>("lent already", () => world.Replayer.Lend(list, 16));
            world.Replayer.TakeBack(world.Outputs[0].Instances);
            // The second would be one of the library's own ids.
            foreach (ulong tag in new[] { world.Outputs[0].Instances.Buffer, 1ul })
            {
                world.Outputs[0].Instances.Buffer = tag;
                Fails(Result.InvalidId, $"0x{tag:x} was not lent", world.Frame);
                world.Replayer.Context.AbandonFrame();
            }
            world.Outputs[0].Instances = world.Replayer.Lend(list, 32768);
            Same(world.Settled(), 0u);
            world.Replayer.Dispose();
            Throws<ObjectDisposedException>("Context", world.Replayer.Run);
        }

        public static void EveryKernelHasItsTableAndItsCode()
        {
            Equal(Kernel.All.Select(kernel => kernel.Name).Distinct().Count(), Kernel.All.Count);
            foreach (Kernel kernel in Kernel.All)
            {
                Equal(Kernel.All[kernel.Index], kernel);
                Equal(BitConverter.ToUInt32(kernel.GetCode(KernelLanguage.Spirv), 0), 0x07230203u);
                string hlsl = Encoding.UTF8.GetString(kernel.GetCode(KernelLanguage.Hlsl));
                UIntArray3 size = kernel.WorkgroupSize;
                True(hlsl.Contains($"[numthreads({size[0]}, {size[1]}, {size[2]})]"), $"{kernel} has its size");
                string wgsl = Encoding.UTF8.GetString(kernel.GetCode(KernelLanguage.Wgsl));
                True(kernel.Bindings.All(binding => wgsl.Contains(binding.Name)), $"{kernel} has its bindings");
                True(kernel.Hash != 0 && kernel.Bindings.Last().UniformSize > 0);
            }
            Fails(Result.InvalidArgument, "language", () => Kernel.All[0].GetCode((KernelLanguage)9));
        }
    }
}
