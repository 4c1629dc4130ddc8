using System;
using System.Linq;
using System.Numerics;
using System.Threading.Tasks;
using static Cullis.Tests.Assert;
using static Cullis.Tests.World;

namespace Cullis.Tests
{
    internal static class CullingTests
    {
        public static void EachTestRejectsItsInstance()
        {
            using var world = new World();
            world.Context.Prewarm(FeatureFlags.Occlusion);
            world.Add(Four);
            world.Frame();
            Same(world.Drawn(world.Outputs[0]), 0u, 3u);
            Same(world.Settled(), 0u);
            Statistics found = world.View.GetStatistics();
            Same(new[] { found.Instances, found.DrawnEarly, found.DrawnLate }, 4u, 1u, 0u);
            Same(new[] { found.RejectedFrustum, found.RejectedSize, found.RejectedOcclusion }, 1u, 1u, 1u);
        }

        public static void WhatComesIntoSightIsDrawnLate()
        {
            using var world = new World();
            world.Add(Four);
            world.Outputs[1] = world.NewOutput(OutputForm.Batches);
            (world.Outputs[0].List, world.Outputs[1].List) = (OutputList.Early, OutputList.Late);
            Same(world.Settled(), 0u);
            Same(world.Drawn(world.Outputs[1]));

            world.Context.DestroyImage(world.Wall);
            world.SetWall(100);
            world.Context.BeginFrame();
            world.Scene.Upload();
            Cull.Early(world.Cull);
            Fails(Result.InvalidState, "cullis_frame_end", world.Context.EndFrame);
            world.View.BuildPyramid(world.Wall);
            Cull.Late(new Cull { View = world.View });
            world.Context.EndFrame();
            Same(world.Drawn(world.Outputs[0]), 0u);
            Same(world.Drawn(world.Outputs[1]), 3u);
        }

        public static void ACamerasMatricesPlanesAndOriginArrive()
        {
            using var world = new World();
            world.Add(At(-10, 0, -20), At(10, 0, -20), At(100, 0, -20));
            world.SetWall(5, Side / 2);
            Same(world.Settled(), 1u);
            world.Cull.Cameras = Eye(new Vector3(90, 0, 0));
            Same(world.Settled(), 2u);
            Camera eye = Eye();
            eye.Origin = new Double3(90, 0, 0);
            world.Cull.Cameras = eye;
            Same(world.Settled(), 2u);

            (world.Cull.Cameras, world.Cull.Occlusion) = (eye = Eye(), Occlusion.Off);
            Same(world.Settled(), 0u, 1u);
            eye.ClipPlanes[Library.MaxClipPlanes - 1] = new Plane(-Vector3.UnitX, -5);
            world.Cull.Cameras = eye;
            Same(world.Settled(), 0u);
        }

        public static void DetailChoosesLods()
        {
            using var world = new World();
            MeshId mesh = world.Scene.CreateMesh(new MeshDesc
            {
                Bounds = UnitBox,
                Parts = stackalloc[] { new Part(0, 300), new Part(300, 30, vertexOffset: -7) },
                Lods = stackalloc[] { new Lod(1), new Lod(1, threshold: 0.5f) },
            });
            Matrix4x4[] places = { At(0, 0, -3), At(0, 0, -40, 1), At(0, 0, 40) };
            world.Scene.CreateInstances(3, new InstanceData { Meshes = mesh, Transforms = places });
            world.Cull.Occlusion = Occlusion.Off;
            (uint, int, uint)[] Commands()
            {
                Same(world.Settled(), 0u, 1u);
                return world.Context.ReadBuffer<DrawCommand>(world.Outputs[0].Commands.Slice(0, 40))
                    .Select(command => (command.IndexCount, command.VertexOffset, command.InstanceCount))
                    .ToArray();
            }
            Same(Commands(), (300u, 0, 2u), (30u, -7, 0u));
            world.Cull.Detail = new Detail { Pixels = 1 };
            Same(Commands(), (300u, 0, 1u), (30u, -7, 1u));
            Same(world.Scene.GetBatches().Select(batch => (batch.Mesh, batch.Lod)), (mesh, 0u), (mesh, 1u));
        }

        public static void ViewsAreCulledTogether()
        {
            using var world = new World();
            world.Add(At(0, 0, -3), At(100, 0, -3), At(0, 0, -20), At(200, 0, -3));
            using View stereo = world.Scene.CreateView(new ViewDesc { MaxWidth = Side, MaxHeight = Side });
            using View sun = world.Scene.CreateView();
            Output[] lists = { world.NewOutput(OutputForm.Batches), world.NewOutput(OutputForm.Batches) };
            // The sun looks down on all four, but only some shadows can be seen.
            Matrix4x4 down = Matrix4x4.CreateLookAt(new Vector3(0, 10, 0), Vector3.Zero, -Vector3.UnitZ);
            var light = new Camera(down, Matrix4x4.CreateOrthographic(500, 500, 1, 20), new Viewport(2048, 2048));
            world.Cull.Depths = world.Wall;
            Cull[] culls =
            {
                world.Cull,
                new()
                {
                    View = stereo,
                    Cameras = new[] { Eye(new Vector3(100, 0, 0)), Eye(new Vector3(200, 0, 0)) },
                    Outputs = lists.AsMemory(0, 1),
                    Occlusion = Occlusion.Off,
                },
                new()
                {
                    View = sun,
                    Cameras = light,
                    Shadow = new Shadow { Viewer = Eye(), FilterRadius = 1 },
                    Outputs = lists[1],
                    Occlusion = Occlusion.Off,
                },
            };
            world.Scene.Commit();
            for (int frame = 0; frame < 2; frame++)
            {
                world.Context.BeginFrame();
                Cull.Early(culls);
                Cull.Late(culls);
                world.Context.EndFrame();
            }
            Same(world.Drawn(world.Outputs[0]), 0u);
            Same(world.Drawn(lists[0]), 1u, 3u);
            Same(world.Drawn(lists[1]), 0u, 2u);
        }

        public static void TheMostViewsAreCulledAndThenKnownToBeUnchanged()
        {
            using var world = new World();
            world.Add(At(0, 0, -10), At(0, 0, 10));
            world.Scene.Commit();
            var culls = new Cull[Library.MaxViews];
            var lists = new Output[culls.Length];
            for (int index = 0; index < culls.Length; index++)
            {
                lists[index] = world.NewOutput(OutputForm.Batches);
                View view = world.Scene.CreateView();
                culls[index] = new Cull { View = view, Cameras = Eye(), Outputs = lists[index], Occlusion = Occlusion.Off };
            }
            world.Context.BeginFrame();
            True(Cull.Changed(culls[0]));
            Cull.Early(culls);
            culls[1].MinPixels = 1;
            var changed = new bool[culls.Length];
            Cull.Changed(culls, changed);
            world.Context.EndFrame();
            True(changed[1] && Array.FindAll(changed, it => it).Length == 1);
            Same(world.Drawn(lists[culls.Length - 1]), 0u);
            foreach (Cull cull in culls)
                cull.View!.Dispose();
        }

        public static void EachCameraTakesItsOwnDepth()
        {
            using var world = new World();
            world.Add(At(0, 0, -20), At(100, 0, -20));
            world.Scene.Commit();
            world.Cull.Cameras = new[] { Eye(), Eye(new Vector3(100, 0, 0)) };
            Depth near = world.Wall;
            world.SetWall(100);
            Depth far = world.Wall;
            foreach (uint open in new[] { 1u, 0u })
            {
                (far.CameraIndex, near.CameraIndex) = (open, 1 - open);
                world.Cull.Depths = new[] { near, far };
                for (int frame = 0; frame < 2; frame++)
                {
                    world.Context.BeginFrame();
                    Cull.Early(world.Cull);
                    Cull.Late(world.Cull);
                    world.Context.EndFrame();
                }
                Same(world.Drawn(world.Outputs[0]), open);
            }
        }

        public static void GroupsAreFlaggedMappedAndListed()
        {
            using var world = new World();
            Scene scene = world.Scene;
            MeshId other = scene.CreateMesh(new MeshDesc { Bounds = UnitBox, Parts = new Part(0, 6, group: 2) });
            scene.SetGroup(2, GroupFlags.TwoSided);
            GroupMapId map = scene.CreateGroupMap(new uint[] { Library.SkipGroup, 0, 9 });
            world.Add(Four);
            scene.CreateInstances(1, new InstanceData { Meshes = other, Transforms = Four[0] });
            Same(world.Settled(), 0u, 4u);
            Span<DrawRange> room = stackalloc DrawRange[8];
            var ranges = scene.GetDrawRanges(default, room).ToArray().Select(range => (range.Group, range.Flags));
            Same(ranges, (0u, RangeFlags.None), (2u, RangeFlags.TwoSided));
            Equal(scene.GetBatches(default, stackalloc Batch[8]).Length, 2);
            Fails(Result.InvalidArgument, "capacity is 1", () => scene.GetBatches(default, new Batch[1]));

            world.Outputs[0].GroupMap = map;
            Same(world.Settled(), 4u);
            Same(scene.GetDrawRanges(world.Outputs[0]).Select(range => range.Group), 9u);
            scene.DestroyGroupMap(map);
            Fails(Result.InvalidId, "cullis_group_map_destroy", () => scene.DestroyGroupMap(map));
        }

        public static void CellsSpareTheInstancesThatAreFarOutside()
        {
            using var context = new Context(new ContextDesc { CellThreshold = 1 });
            using var world = new World(context);
            world.Add(Four.Concat(Enumerable.Range(0, 4000).Select(at => At(at, 0, 500))).ToArray());
            Same(world.Settled(), 0u);
            Statistics found = world.View.GetStatistics();
            True(found.Visited > 0 && found.Visited < found.Instances / 2, $"{found.Visited} are few");
        }

        public static void AnUnchangedViewReusesItsResult()
        {
            using var world = new World();
            world.Add(Four);
            world.Settled();
            Same(world.Settled(), 0u);
            True(!world.View.GetStatistics().Reused);
            world.Cull.Flags = CullFlags.Unchanged;
            world.Settled();
            Same(world.Settled(), 0u);
            True(world.View.GetStatistics().Reused);
        }

        public static void ALayoutIsReadWholeWhileAnotherThreadCommits()
        {
            using var world = new World();
            Scene scene = world.Scene;
            Task adding = Task.Run(() =>
            {
                for (uint group = 1; group <= 300; group++)
                {
                    var desc = new MeshDesc { Bounds = UnitBox, Parts = new Part(0, 3, group: group) };
                    scene.CreateInstances(1, new InstanceData { Meshes = scene.CreateMesh(desc) });
                    scene.Commit();
                }
            });
            while (!adding.IsCompleted)
            {
                True(scene.GetDrawRanges().Select((range, at) => range.Group == at + 1).All(right => right));
                True(scene.GetBatches().All(batch => !batch.Mesh.IsNull));
            }
            adding.Wait();
            Equal(scene.GetBatches().Length, 300);
        }

        public static void AnOverflowSaysWhatWasNeeded()
        {
            using var world = new World();
            world.Add(Four[0], Four[0], Four[0], Four[1]);
            world.Outputs[1] = world.NewOutput(OutputForm.Batches);
            world.Outputs[1].Instances.Size = 8;
            Same(world.Settled(), 0u, 1u, 2u);
            Statistics found = world.View.GetStatistics();
            True(!found.HasOverflowed(0) && found.HasOverflowed(1));
            Equal(found.Needed[1].Instances, 12ul);
            Throws<IndexOutOfRangeException>("", () => _ = found.Needed[Library.MaxOutputs]);
        }
    }
}
