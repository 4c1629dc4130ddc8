using System;
using System.Linq;
using System.Numerics;
using System.Runtime.InteropServices;
using Cullis.Godot;
using Godot;
using StandIn;
using static Cullis.Tests.Assert;
using static Cullis.Tests.World;
using static Godot.RenderingDevice;

namespace Cullis.Tests
{
    internal static class GodotTests
    {
        /// <summary>What <see cref="World"/> is on the library's own device.</summary>
        private sealed class Replayed : IDisposable
        {
            public readonly RenderingDevice Device = RenderingServer.CreateLocalRenderingDevice();
            public readonly GodotReplayer Replayer;
            public readonly View View;
            public Rid Texture = NewWall(5);
            public Depth Wall;
            private readonly Output[] outputs = new Output[1];
            private readonly MeshId cube;
            private readonly Rid commands, list;

            public Replayed(string vendor = "")
            {
                Engine.Vendor = vendor;
                Replayer = new GodotReplayer(Device, new ContextDesc { Flags = ContextFlags.CheckPlans });
                View = Replayer.Context.CreateScene().CreateView();
                cube = AddCube(View.Scene);
                outputs[0].Commands = Replayer.Lend(commands = Device.StorageBufferCreate(1024), 1024);
                outputs[0].Instances = Replayer.Lend(list = Device.StorageBufferCreate(32768), 32768);
                Wall = Replayer.LendDepth(Texture);
            }

            public void Add(Matrix4x4[] at) =>
                View.Scene.CreateInstances(at.Length, new InstanceData { Meshes = cube, Transforms = at });

            public void Frame()
            {
                View.Scene.Commit();
                Replayer.BeginFrame();
                Cull.Early(new Cull { View = View, Cameras = Eye(), Outputs = outputs });
                Cull.Late(new Cull { View = View, Depths = Wall });
                Replayer.Run();
                Replayer.Context.EndFrame();
            }

            /// <summary>The third frame brings the second's statistics.</summary>
            public uint[] Settled()
            {
                int count = 0;
                for (int frame = 0; frame < 3; frame++)
                {
                    Frame();
                    count = BitConverter.ToInt32(Device.BufferGetData(commands), 4);
                }
                return MemoryMarshal.Cast<byte, uint>(Device.BufferGetData(list)).ToArray().Take(count).OrderBy(slot => slot).ToArray();
            }

            public void Dispose()
            {
                Replayer.Dispose();
                Array.ForEach(new[] { commands, list, Texture }, Device.FreeRid);
                Device.Free();
            }
        }

        private static Rid NewWall(
            float distance, DataFormat format = DataFormat.D32Sfloat, TextureUsageBits usage = TextureUsageBits.SamplingBit,
            TextureSamples samples = TextureSamples.Samples1) => Engine.NewTexture(
                new RDTextureFormat { Width = Side, Height = Side, Format = format, UsageBits = usage, Samples = samples },
                DepthAt(distance));

        public static void TheReadmesCheckPrintsWhatItSays() => Equal(CullisCheck.Run(), "1 of 2 drawn");

        public static void AGrowingSceneHasTheVisibleSetOfTheLibrarysOwnDevice()
        {
            foreach (string vendor in new[] { "Apple", "Intel" })
            {
                using var own = new World();
                using var replayed = new Replayed(vendor);
                var random = new Random(7);
                float Within(float reach) => reach * (2 * (float)random.NextDouble() - 1);
                foreach (int count in new[] { 300, 5000 })
                {
                    Matrix4x4[] more = Enumerable.Range(0, count)
                        .Select(_ => At(Within(6), Within(6), Within(9), 0.1f + Within(0.05f)))
                        .ToArray();
                    own.Add(more);
                    replayed.Add(more);
                    Same(replayed.Settled(), own.Settled());
                    True(replayed.View.GetStatistics() is { DrawnEarly: > 0, RejectedFrustum: > 0, RejectedOcclusion: > 0 });
                }
                Equal((replayed.Replayer.Context.GetInfo().Flags & DeviceFlags.TunedKernels) == 0, vendor == "Apple");
            }
        }

        public static void ASteadyFrameMakesNoSetAndDisposalAwaitsItsReadBack()
        {
            using var world = new Replayed();
            world.Add(Four);
            world.Settled();
            world.Settled();
            int before = Engine.SetsMade;
            Same(world.Settled().Take(1), 0u);
            Equal(Engine.SetsMade, before);
            world.Frame();
        }

        public static void TheSelfTestsVerdictComesWithALaterFrame()
        {
            using var world = new Replayed();
            Context context = world.Replayer.Context;
            world.Replayer.BeginFrame();
            context.SelfTest(FeatureFlags.Occlusion);
            world.Replayer.Run();
            context.EndFrame();
            Equal(context.GetInfo().SelfTest, SelfTest.Pending);
            world.Add(Four);
            Same(world.Settled(), 0u);
            Equal(context.GetInfo().SelfTest, SelfTest.Passed);
        }

        public static void AFreedTextureIsNamedAndAnotherTakesItsPlace()
        {
            using var world = new Replayed();
            world.Add(new[] { Four[0], Four[3] });
            for (int resize = 1; resize <= 12; resize++)
            {
                Equal(world.Settled().Length, resize % 2 == 1 ? 1 : 2);
                world.Device.FreeRid(world.Texture);
                Throws<CullisException>("lent", world.Frame);
                world.Replayer.Context.AbandonFrame();
                world.Replayer.TakeBack(world.Wall);
                world.Wall = world.Replayer.LendDepth(world.Texture = NewWall(resize % 2 == 1 ? 50 : 5));
            }
        }

        public static void WhatTheDeviceRefusesIsNamedAndTheNextFrameRecovers()
        {
            using var world = new Replayed();
            world.Add(new[] { Four[0], Four[3] });
            foreach (var (call, words) in new[]
            {
                ("storage_buffer_create", "make a buffer of"), ("buffer_update", "refused an upload"),
                ("shader_create_from_spirv", "make the shader of"), ("compute_pipeline_create", "make the pipeline of"),
                ("uniform_set_create", "make a uniform set of"), ("buffer_get_data_async", "refused a read-back"),
            })
            {
                Engine.Refused = call;
                Throws<CullisException>(words, world.Frame);
                world.Replayer.Context.AbandonFrame();
            }
            Same(world.Settled(), 0u);
        }

        public static void DepthIsDescribedOrRefused()
        {
            Throws<ArgumentNullException>("Compatibility", () => new GodotReplayer(null!));
            using var world = new Replayed();
            Rid multisampled = NewWall(5, DataFormat.D24UnormS8Uint, samples: TextureSamples.Samples4);
            Rid colour = NewWall(5, DataFormat.R8G8B8A8Unorm), unsampled = NewWall(5, usage: TextureUsageBits.StorageBit);
            True(world.Replayer.LendDepth(multisampled) is { Format: DepthFormat.D24, Samples: 4, Width: Side });
            Throws<ArgumentException>("it is R8G8B8A8Unorm", () => world.Replayer.LendDepth(colour));
            Throws<ArgumentException>("SamplingBit", () => world.Replayer.LendDepth(unsampled));
            Array.ForEach(new[] { multisampled, colour, unsampled }, world.Device.FreeRid);
            Throws<ArgumentException>("not a live texture", () => world.Replayer.LendDepth(colour));
        }
    }
}
