using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using static Cullis.Tests.Assert;
using static Cullis.Tests.Host;
using static Cullis.Tests.World;

namespace Cullis.Tests
{
    internal static unsafe class HostTests
    {
        private sealed class Allocator : IMemoryAllocator
        {
            public readonly HashSet<ulong> Live = new();
            public readonly HashSet<Thread> Threads = new();
            public Func<bool> Allow = () => true;

            public bool TryAllocate(in MemoryRequest request, out Allocation allocation)
            {
                allocation = default;
                if (!Allow())
                    return false;
                IntPtr mapped = default;
                ulong memory = allocate_memory(request.Bytes, request.MemoryType, request.Mapped ? &mapped : null);
                allocation = new Allocation { Memory = memory, Mapped = mapped, Handle = ~memory };
                Live.Add(allocation.Handle);
                return true;
            }

            public void Free(in Allocation allocation)
            {
                Threads.Add(Thread.CurrentThread);
                Live.Remove(allocation.Handle);
                free_memory(allocation.Memory);
            }
        }

        /// <summary>The host's device, buffer and wall, and a context on them.</summary>
        private sealed class Engine : IDisposable
        {
            public Allocator Allocator = new();
            public Context Context;
            private Cull cull;
            private readonly uint* words;
            private ulong frames;

            public Engine()
            {
                open_host();
                Context = Open(Allocator);
                var all = new BufferRange(mapped_buffer(1024, out words), 0, 1024);
                var output = new Output { Commands = all.Slice(0, 400), Instances = all.Slice(400, 400) };
                depth_image(1, DepthAt(5), out ulong view);
                var wall = new Depth { Image = view, Width = Side, Height = Side };
                cull = new Cull { Cameras = Eye(), Outputs = output, Depths = wall };
            }

            public static Context Open(Allocator allocator)
            {
                Handles host = *the_host();
                return new Context(new ContextDesc
                {
                    Vulkan = new VulkanDesc
                    {
                        Instance = host.Instance,
                        PhysicalDevice = host.PhysicalDevice,
                        Device = host.Device,
                        GetInstanceProcAddr = the_loader(),
                        QueueFamilies = new[] { host.Family },
                        Allocator = allocator,
                    },
                });
            }

            public View NewView(Context? elsewhere = null)
            {
                Scene scene = (elsewhere ?? Context).CreateScene();
                scene.CreateInstances(4, new InstanceData { Meshes = AddCube(scene), Transforms = Four });
                scene.Commit();
                return scene.CreateView();
            }

            public uint[] Frame(View view)
            {
                IntPtr commands = begin_commands();
                Context.BeginFrame(new Frame { Number = ++frames });
                cull.View = view;
                Cull.Early(cull, commands);
                Cull.Late(cull, commands);
                Context.EndFrame();
                submit_and_wait(commands);
                Context.FramesFinished(frames);
                return new Span<uint>(words + 100, (int)words[1]).ToArray().OrderBy(slot => slot).ToArray();
            }

            public void Dispose()
            {
                Context.Dispose();
                free_resources();
                close_host();
                Equal(Allocator.Live.Count, 0, "the count of leaks");
                Equal(count_validation_messages(), 0u, "the count of validation messages");
                Same(Allocator.Threads, Thread.CurrentThread);
            }
        }

        public static void TheHostsCommandsAndAllocatorAreUsed()
        {
            View view;
            using (var engine = new Engine())
            {
                view = engine.NewView();
                LifetimeTests.Collect();
                Same(engine.Frame(view), 0u, 3u);
                Same(engine.Frame(view), 0u);
                True(engine.Allocator.Live.Count > 0 && view.GetStatistics().Frame == 2);
                Fails(Result.Unsupported, "cullis_buffer_create", () => engine.Context.CreateBuffer(4));
            }
            // These may outlive even the device.
            LifetimeTests.RunFinalizer(view.Scene);
            LifetimeTests.RunFinalizer(view);
        }

        public static void AnAllocatorThatRefusesOrThrowsFailsTheCall()
        {
            using var engine = new Engine();
            View view = engine.NewView();
            engine.Allocator.Allow = () => throw new FormatException("mine");
            Exception? Cause() => Fails(Result.OutOfMemory, "cull_early", () => engine.Frame(view)).InnerException;
            True(Cause() is FormatException);
            engine.Context.AbandonFrame();
            engine.Allocator.Allow = () => false;
            True(Cause() == null);
            engine.Context.AbandonFrame();
            engine.Allocator.Allow = () => true;
            Same(engine.Frame(view), 0u, 3u);
        }

        public static void WhatIsForgottenIsFreedByALaterFrameAndNotByAFinalizer()
        {
            using var engine = new Engine();
            View kept = engine.NewView(), forgotten = engine.NewView();
            engine.Frame(kept);
            engine.Frame(forgotten);
            int live = engine.Allocator.Live.Count;
            LifetimeTests.RunFinalizer(forgotten.Scene);
            LifetimeTests.RunFinalizer(forgotten);
            Equal(engine.Allocator.Live.Count, live);
            Same(engine.Frame(kept), 0u);
            True(engine.Allocator.Live.Count < live);
        }

        public static void AfterALostDeviceTheSceneGoesOnInANewContext()
        {
            using var engine = new Engine();
            View view = engine.NewView();
            lose_device(1);
            try
            {
                Fails(Result.DeviceLost, "cullis_cull_early", () => engine.Frame(view));
            }
            finally
            {
                lose_device(0);
            }
            Allocator old = engine.Allocator;
            engine.Context.Dispose();
            Equal(old.Live.Count, 0);
            old.Threads.Clear();
            view.Scene.CreateInstances(1, new InstanceData { Meshes = AddCube(view.Scene), Transforms = Four[1] });

            view.Scene.Attach(engine.Context = Engine.Open(engine.Allocator = new Allocator()));
            Equal(view.Scene.Context, engine.Context);
            LifetimeTests.Collect();
            Same(engine.Frame(view), 0u, 3u);
            Same(engine.Frame(view), 0u);
            Equal((view.GetStatistics().Instances, old.Live.Count, old.Threads.Count), (5u, 0, 0));
        }

        public static void WhatIsForgottenAfterAttachingIsFreedByTheNewContextsFrame()
        {
            using var engine = new Engine();
            View kept = engine.NewView();
            engine.Frame(kept);
            // Neither would hold a finalizer back: one is not on the host's device, and the other is disposed of.
            foreach (Context old in new[] { new Context(), Engine.Open(new Allocator()) })
            {
                View forgotten = engine.NewView(old);
                old.Dispose();
                forgotten.Scene.Attach(engine.Context);
                Same(engine.Frame(forgotten), 0u, 3u);
                foreach (object each in new object[] { forgotten, forgotten.Scene })
                {
                    engine.Frame(kept);
                    int live = engine.Allocator.Live.Count;
                    LifetimeTests.RunFinalizer(each);
                    Equal(engine.Allocator.Live.Count, live);
                    Same(engine.Frame(kept), 0u);
                    True(engine.Allocator.Live.Count < live);
                }
            }
        }

        public static void AViewThatWasForgottenBeforeAttachingIsNotLeftToTheOldContext()
        {
            using var engine = new Engine();
            View view = engine.NewView(), forgotten = view.Scene.CreateView();
            engine.Frame(view);
            engine.Frame(forgotten);
            LifetimeTests.RunFinalizer(forgotten);
            Equal(LifetimeTests.OrphansOf(engine.Context), 1);
            using Context old = engine.Context;
            view.Scene.Attach(engine.Context = Engine.Open(engine.Allocator));
            Equal(LifetimeTests.OrphansOf(old), 0);
            Same(engine.Frame(view), 0u, 3u);
        }

        public static void TheSelfTestIsRecordedInTheHostsCommands()
        {
            using var engine = new Engine();
            IntPtr commands = begin_commands();
            engine.Context.BeginFrame(new Frame { Number = 1 });
            engine.Context.SelfTest(FeatureFlags.None, commands);
            engine.Context.EndFrame();
            submit_and_wait(commands);
            Equal(engine.Context.GetInfo().SelfTest, SelfTest.Pending);
            engine.Context.FramesFinished(1);
            Equal(engine.Context.GetInfo().SelfTest, SelfTest.Passed);
        }

        public static void AForgottenContextLeavesTheHostsDeviceAlone()
        {
            var engine = new Engine();
            View view = engine.NewView();
            Same(engine.Frame(view), 0u, 3u);
            engine.Allocator.Threads.Clear();
            foreach (object each in new object[] { view.Scene, engine.Context, view })
                LifetimeTests.RunFinalizer(each);
            True(engine.Allocator.Live.Count > 0 && engine.Allocator.Threads.Count == 0);
            // The device stays open, since it has those children.
            free_resources();
        }

        public static void TheHostsResourcesAreImportedOnTheLibrarysDevice()
        {
            using var context = new Context();
            using var world = new World(context);
            NativeDevice device = context.GetNativeDevice();
            *the_host() = new Handles
            {
                Instance = device.Instance,
                PhysicalDevice = device.PhysicalDevice,
                Device = device.Device,
                Queue = device.Queue,
                Family = device.QueueFamily,
            };
            ulong buffer = mapped_buffer(400, out uint* words), image = depth_image(1, DepthAt(5), out _);
            world.Outputs[0].Instances = context.ImportBuffer(buffer, 400);
            Equal(context.GetNativeBuffer(world.Outputs[0].Instances), buffer);
            world.Wall = context.ImportImage(new NativeImage { VkImage = image, Width = Side, Height = Side });
            world.Add(Four[3], Four[1], Four[0]);
            world.Frame();
            world.Frame();
            submit_and_wait(begin_commands());
            Equal(context.ReadBuffer<DrawCommand>(world.Outputs[0].Commands)[0].InstanceCount, 1u);
            Equal(words[0], 2u);
            context.DestroyBuffer(world.Outputs[0].Instances);
            context.DestroyImage(world.Wall);
            free_resources();
        }
    }
}
