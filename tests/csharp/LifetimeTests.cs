using System;
using System.Collections;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;
using static Cullis.Tests.Assert;
using static Cullis.Tests.World;

namespace Cullis.Tests
{
    internal static class LifetimeTests
    {
        private const BindingFlags Private = BindingFlags.Instance | BindingFlags.NonPublic;

        public static void FinalizersAndDisposalsComeInAnyOrder()
        {
            foreach (string order in new[] { "csv", "cvs", "scv", "svc", "vcs", "vsc" })
            {
                // A bit for each that is finalized and not disposed. Each is in mid-frame, with work submitted.
                foreach (int finalized in new[] { 0b111, 0b101, 0b010 })
                {
                    var world = new World(new Context());
                    world.Add(Four);
                    world.Scene.Commit();
                    world.Context.BeginFrame();
                    Cull.Early(world.Cull);
                    Same(world.Drawn(world.Outputs[0]), 0u, 3u);
                    world.View.BuildPyramid(world.Wall);
                    IDisposable[] owners = { world.Context, world.Scene, world.View };
                    for (int turn = 0; turn < 3; turn++)
                    {
                        IDisposable next = owners["csv".IndexOf(order[turn])];
                        if ((finalized >> turn & 1) != 0)
                            RunFinalizer(next);
                        else
                            next.Dispose();
                        True(HandleOf(next).IsClosed);
                        if (order.IndexOf('v') > turn)
                            Fails(Result.InvalidState, "destroyed", () => Cull.Early(world.Cull));
                    }
                    Throws<ObjectDisposedException>("", () => world.View.GetStatistics());
                    world.View.Dispose();
                }
            }
        }

        public static void AViewKeepsItsSceneAndContextAndThenAllAreCollected()
        {
            var handles = new WeakReference<SafeHandle>[3];
            var held = new View?[1];
            Output[] outputs = null!;
            OnAnotherThread(() =>
            {
                var world = new World(new Context());
                world.Add(Four);
                world.Scene.Commit();
                (held[0], outputs) = (world.View, world.Outputs);
                handles = new object[] { world.Context, world.Scene, world.View }
                    .Select(each => new WeakReference<SafeHandle>(HandleOf(each), trackResurrection: true))
                    .ToArray();
            });
            Collect();
            OnAnotherThread(() =>
            {
                Context context = held[0]!.Scene.Context;
                context.BeginFrame();
                Cull.Early(new Cull { View = held[0]!, Cameras = Eye(), Outputs = outputs });
                context.EndFrame();
                Equal(context.ReadBuffer<DrawCommand>(outputs[0].Commands)[0].InstanceCount, 2u);
                held[0] = null;
            });
            AwaitFinalizers(handles);
        }

        public static void AnAttachedSceneKeepsItsNewContextAndLetsTheOldOneGo()
        {
            var held = new View?[1];
            WeakReference<SafeHandle> old = null!;
            OnAnotherThread(() =>
            {
                var world = new World(new Context());
                world.Add(Four);
                (held[0], old) = (world.View, new(HandleOf(world.Context), trackResurrection: true));
                world.Scene.Attach(new Context());
            });
            AwaitFinalizers(old);
            using Context context = held[0]!.Scene.Context;
            var output = new Output { Commands = context.CreateBuffer(20), Instances = context.CreateBuffer(256) };
            context.BeginFrame();
            Cull.Early(new Cull { View = held[0]!, Cameras = Eye(), Outputs = output });
            Equal(context.ReadBuffer<DrawCommand>(output.Commands)[0].InstanceCount, 2u);
        }

        public static void AnAttachThatFailsLeavesTheSceneWhereItWas()
        {
            using var world = new World();
            world.Add(Four.Concat(Enumerable.Repeat(Four[1], 3000)).ToArray());
            var small = new Context(new ContextDesc { Replay = new ReplayDesc(), MaxBindingBytes = 1 << 17 });
            Fails(Result.LimitExceeded, "cullis_scene_attach", () => world.Scene.Attach(small));
            small.Dispose();
            Throws<ObjectDisposedException>("Context", () => world.Scene.Attach(small));
            Throws<ArgumentNullException>("context", () => world.Scene.Attach(null!));
            Equal(world.Scene.Context, world.Context);
            Same(world.Settled(), 0u);
        }

        public static void DisposingDuringCallsOnOtherThreadsIsSafe()
        {
            for (int round = 0; round < 20; round++)
            {
                using var world = new World();
                InstanceRange ids = world.Add(Enumerable.Repeat(Four[0], 1000).ToArray());
                using var busy = new CountdownEvent(2);
                void Patch() => world.Scene.PatchInstances(ids, new InstanceData { Transforms = Four[1] });
                void PatchUntilDisposed() => Throws<ObjectDisposedException>("", () =>
                {
                    Patch();
                    busy.Signal();
                    while (true)
                        Patch();
                });
                Task[] tasks = Enumerable.Range(0, 2)
                    .Select(_ => Task.Factory.StartNew(PatchUntilDisposed, TaskCreationOptions.LongRunning))
                    .ToArray();
                True(busy.Wait(TimeSpan.FromMinutes(5)));
                world.Scene.Dispose();
                Task.WaitAll(tasks);
                True(world.Scene.IsDisposed && HandleOf(world.Scene).IsClosed);
            }
        }

        /// <summary>Mono scans stacks conservatively, so only a thread that has ended surely holds nothing.</summary>
        internal static void OnAnotherThread(Action action)
        {
            Exception? thrown = null;
            var thread = new Thread(() =>
            {
                try
                {
                    action();
                }
                catch (Exception exception)
                {
                    thrown = exception;
                }
            });
            thread.Start();
            thread.Join();
            if (thrown != null)
                throw new AggregateException(thrown);
        }

        internal static void Collect()
        {
            for (int pass = 0; pass < 4; pass++)
            {
                GC.Collect();
                GC.WaitForPendingFinalizers();
            }
        }

        /// <summary>The collector cannot be told an order, so this makes the call that it would.</summary>
        internal static void RunFinalizer(object owner) =>
            OnAnotherThread(() => typeof(SafeHandle).GetMethod("Finalize", Private)!.Invoke(HandleOf(owner), null));

        /// <summary>How many finalized objects wait for the context to destroy them.</summary>
        internal static int OrphansOf(Context context)
        {
            object orphans = typeof(Context).GetProperty("Orphans", Private)!.GetValue(context)!;
            return ((ICollection)orphans.GetType().GetField("waiting", Private)!.GetValue(orphans)!).Count;
        }

        private static void AwaitFinalizers(params WeakReference<SafeHandle>[] handles)
        {
            // Mono may go on scanning a thread for a moment after it is joined, and the finalizer's at any time.
            bool finalized = false;
            for (int attempt = 0; attempt < 500 && !finalized; attempt++)
            {
                Thread.Sleep(10);
                OnAnotherThread(Collect);
                OnAnotherThread(() => finalized = handles.All(weak => !weak.TryGetTarget(out var at) || at.IsClosed));
            }
            True(finalized, "all were finalized");
        }

        private static SafeHandle HandleOf(object owner) =>
            (SafeHandle)owner.GetType().BaseType!.GetField("handle", Private)!.GetValue(owner)!;
    }
}
