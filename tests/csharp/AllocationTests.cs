using System;
using System.Numerics;
using static Cullis.Tests.Assert;
using static Cullis.Tests.World;

namespace Cullis.Tests
{
    internal static class AllocationTests
    {
        public static void ASteadyFrameAllocatesNothing()
        {
            using var world = new World();
            var (context, scene, view) = (world.Context, world.Scene, world.View);
            InstanceRange ids = world.Add(Four);
            MeshletTests.Place(world, BuiltMeshlets.Build(MeshletTests.Ball()).AsData(), At(1, 1, -3));
            using View sun = scene.CreateView();
            var bits = new Output { Form = OutputForm.Visibility, Flags = OutputFlags.ReadBack };
            var culls = new Cull[1];
            var bodies = new (int Other, Matrix4x4 World)[] { (0, Four[2]), (0, Four[3]) };
            var source = new InstanceSource { Matrix = MatrixLayout.Columns4x4 };
            source.Transforms = context.CreateBuffer(64);
            context.WriteBuffer(source.Transforms, new[] { Four[1] });
            var words = new uint[1];

            void Frame()
            {
                Span<InstanceId> some = stackalloc InstanceId[] { ids[2], ids[3] };
                scene.PatchInstances(some, new InstanceData { Transforms = Strided.Span(bodies, bodies[0].World) });
                scene.PatchInstances(ids, new InstanceData { Transforms = Four, Flags = InstanceFlags.NoCone });
                foreach (InstanceId id in ids)
                    scene.PatchInstances(id, new InstanceData { Layers = 1u });
                scene.DestroyInstances(scene.CreateInstances(1, new InstanceData { Meshes = world.Cube, Transforms = Four[0] }));
                scene.ClearSource(ids[1..2]);
                scene.SetSource(ids[1..2], source);
                scene.Commit();

                context.BeginFrame(new Frame { Flags = FrameFlags.Timed });
                scene.GetLayout(world.Outputs[0]);
                scene.GetDrawRanges(world.Outputs[0], stackalloc DrawRange[4]);
                scene.GetBatches(world.Outputs[0], stackalloc Batch[4]);
                scene.GetChangedBatches(world.Outputs[0], 0, stackalloc Batch[4]);
                scene.GetAccesses(stackalloc Access[2]);
                Library.GetStageAccesses(Stage.Early, world.Outputs, stackalloc Access[Library.MaxAccesses]);
                scene.Upload();
                scene.GetBuffer(Column.Transforms);
                Cull.Early(new Cull { View = view, Cameras = Eye(), Outputs = world.Outputs, Detail = new Detail() });
                Cull.Late(new Cull { View = view, Depths = world.Wall });
                culls[0] = new Cull { View = sun, Cameras = Eye(), Outputs = bits, Shadow = new() { Viewer = Eye() } };
                Cull.Early(culls);
                sun.BuildPyramid(world.Wall);
                Cull.Late(culls);
                context.EndFrame();
                context.Wait();
                context.GetInfo();
                view.GetStatistics();
                view.Explain(ids[3]);
                sun.GetVisibility(words);
            }

            Frame();
            Frame();
            Equal(BytesAllocatedBy(Frame), 0);
            Same(world.Drawn(world.Outputs[0]), 0u);
            Equal(words[0], 0b10001u);
            True(view.GetStatistics().MeshletsDrawnEarly > 0);
            True(BytesAllocatedBy(() => GC.KeepAlive(new object())) > 0, "the count sees an allocation");
        }

        private static long BytesAllocatedBy(Action action)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int time = 0; time < 20; time++)
                action();
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
    }
}
