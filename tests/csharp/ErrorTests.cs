using System;
using System.Numerics;
using System.Threading.Tasks;
using static Cullis.Tests.Assert;
using static Cullis.Tests.World;

namespace Cullis.Tests
{
    internal static unsafe class ErrorTests
    {
        public static void ARefusalHasTheLibrarysMessageAndChangesNothing()
        {
            using var world = new World();
            InstanceRange ids = world.Add(Four);
            Matrix4x4[] moved = { Four[1], Four[0], At(float.NaN, 0, 0), Four[0] };
            Fails(Result.InvalidArgument, "cullis_instances_patch: transforms[2]",
                () => world.Scene.PatchInstances(ids, new InstanceData { Transforms = moved }));
            Fails(Result.InvalidState, "no frame is open", () => Cull.Early(world.Cull));
            Fails(Result.InvalidId, "cullis_mesh_replace",
                () => world.Scene.ReplaceMesh(default, new MeshDesc { Bounds = UnitBox, Parts = new Part(0, 3) }));
            Fails(Result.InvalidArgument, "max_binding_bytes", () => new Context(new() { MaxBindingBytes = 1 }));
            Fails(Result.InvalidArgument, "cullis_meshlets_build", () => BuiltMeshlets.Build(default));
            Same(world.Settled(), 0u);
        }

        public static void AnotherVersionOfTheLibraryIsRefused()
        {
            var check = typeof(Library).Assembly.GetType("Cullis.Interop.Require")!.GetMethod("CompatibleVersion")!;
            var require = (Action<Version, Version>)check.CreateDelegate(typeof(Action<Version, Version>));
            var own = new Version(1, 2, 3);
            require(new Version(1, 2, 0), own);
            require(new Version(1, 3, 0), own);
            Fails(Result.Unsupported, "is version 1.1.9", () => require(new Version(1, 1, 9), own));
            Fails(Result.Unsupported, "is version 2.2.3", () => require(new Version(2, 2, 3), own));
        }

        public static void ObjectsOfDirect3DAndMetalAreRefusedOnVulkan()
        {
            using var world = new World();
            Context context = world.Context;
            var image = new ImageObject { Object = (IntPtr)8, Width = Side, Height = Side };
            Fails(Result.Unsupported, "cullis_context_objects", () => context.GetDeviceObjects());
            Fails(Result.Unsupported, "cullis_buffer_object", () => context.GetBufferObject(world.Outputs[0].Commands));
            Fails(Result.Unsupported, "cullis_buffer_import_object", () => context.ImportBufferObject((IntPtr)8, 16));
            Fails(Result.Unsupported, "cullis_image_import_object", () => context.ImportImageObject(image));
        }

        public static void ADirect3DDeviceReachesTheLibrary()
        {
            static Context On(D3d12Desc d3d12) => new Context(new ContextDesc { D3d12 = d3d12 });
            Fails(Result.InvalidArgument, "d3d12.device is null", () => On(default));
            Fails(Result.InvalidArgument, "d3d12.flags", () => On(new D3d12Desc { Flags = (D3d12Flags)2 }));
            Fails(Result.Unsupported, "not for Windows", () => On(new D3d12Desc { Device = (IntPtr)8 }));
        }

        public static void EachThreadGetsItsOwnMessage()
        {
            using var world = new World();
            Parallel.For(0, 2000, at =>
            {
                uint group = 100_000 + (uint)at;
                Throws<CullisException>(group.ToString(), () => world.Scene.SetGroup(group, GroupFlags.TwoSided));
            });
        }

        public static void AShortArrayIsRefusedBeforeItIsRead()
        {
            using var world = new World();
            Scene scene = world.Scene;
            InstanceRange ids = world.Add(Four);
            void Short(string words, Action call) => Throws<ArgumentException>(words, call);
            Short("Transforms has 3 values; 4", () => scene.PatchInstances(ids, new() { Transforms = Four.AsSpan(1) }));
            Short("Layers has 0 values; 4", () => scene.PatchInstances(ids, new() { Layers = new uint[0] }));
            Short("Meshes has 1 values; 2", () => scene.CreateInstances(2, new() { Meshes = new[] { world.Cube } }));
            Short("count is -1", () => scene.CreateInstances(-1, new() { Meshes = world.Cube }));
            Short("values has 15 values; 16", () => world.Context.CreateImage(4, 4, new float[15]));
            Short("width is -4", () => world.Context.CreateImage(-4, -4, new float[16]));
            Short("Meshlets has 1",
                () => scene.CreateMesh(new() { Parts = new Part[2], Meshlets = new MeshletData[1] }));
            Short("culls[1].View", () => Cull.Late(new[] { world.Cull, default }));

            void Import(MeshletData meshlets) => MeshletTests.Place(world, meshlets, Four[0]);
            Short("Spheres has 1", () => Import(new() { Meshlets = new Meshlet[2], Spheres = new Vector4[1] }));
            Short("neither Meshlets nor", () => Import(new() { Spheres = new Vector4[1] }));
            BuildDesc ball = MeshletTests.Ball();
            ball.Attributes = new[] { BuildAttribute.Of<Vector3>(new Vector3[9], 1) };
            Short("Attributes[0] has 9 values", () => BuiltMeshlets.Build(ball));
            ball = MeshletTests.Ball();
            ball.Indices = Strided.Memory(new ulong[3]).As<uint>();
            Short("Indices has the stride 8", () => BuiltMeshlets.Build(ball));
            Same(world.Settled(), 0u);
        }

        public static void AStrideStaysWithinItsMemory()
        {
            var items = new Vector3[2];
            float copy = items[0].Y;
            Throws<ArgumentException>("first item", () => Strided.Span(items, copy));
            Throws<ArgumentException>("first item", () => Strided.Span(items, items[1].X));
            Throws<ArgumentException>("first item", () => Strided.Memory(new Vector3[0], items[0].X));
            Throws<ArgumentException>("larger", () => Strided.Span(items, items[0].Z).As<double>());
            Throws<ArgumentException>("larger", () => Strided.Memory(items, items[0].Z).As<double>());
            Throws<ArgumentException>("first", () => Strided.Span((float*)null, 1));
            Throws<ArgumentException>("stride is 2", () => { float one; Strided.Span(&one, 1, 2); });
        }

        public static void WhatIsLeftOutIsNamedAndNotRead()
        {
            using var world = new World();
            var (view, ids) = (world.View, world.Add(Four));
            Fails(Result.InvalidArgument, "matrix",
                () => world.Scene.PatchInstances(ids, new() { Transforms = TransformSpan.Of<Matrix4x4>(Four, 0) }));
            world.Context.BeginFrame();
            Fails(Result.InvalidArgument, "outputs", () => Cull.Early(new Cull { View = view, Cameras = Eye() }));
            Fails(Result.InvalidArgument, "cameras",
                () => Cull.Early(new Cull { View = view, Cameras = new Camera[0], Outputs = world.Outputs }));
            Fails(Result.InvalidArgument, "cullis_cull_early", () => Cull.Early(new Cull[0]));
            Throws<IndexOutOfRangeException>("", () => _ = world.Cull.Cameras[1]);
        }

        public static void TheLimitsAreTheLibrarys()
        {
            using var world = new World();
            Scene scene = world.Scene;
            scene.SetGroup(Library.MaxGroups - 1, GroupFlags.TwoSided);
            Fails(Result.LimitExceeded, "group", () => scene.SetGroup(Library.MaxGroups, GroupFlags.TwoSided));
            scene.ReserveCommands(Library.MaxGroups - 1, RangeFlags.Mirrored, 10);
            Fails(Result.LimitExceeded, "group", () => scene.ReserveCommands(Library.MaxGroups, 0, 10));
            for (int count = 0; count < Library.MaxGroupMaps; count++)
                scene.CreateGroupMap(new uint[1]);
            Fails(Result.LimitExceeded, "group map", () => scene.CreateGroupMap(new uint[1]));
            Fails(Result.LimitExceeded, "instances", () => scene.Reserve(Library.MaxInstances + 1, 1));
        }

        public static void TooManyThingsDoNotOverflowTheStack()
        {
            Fails(Result.LimitExceeded, "99999 outputs", () => Cull.Early(new Cull { Outputs = new Output[99999] }));
            Fails(Result.LimitExceeded, "17 cameras", () => Cull.Early(new Cull { Cameras = new Camera[17] }));
            Fails(Result.LimitExceeded, "17 depths", () => Cull.Late(new Cull { Depths = new Depth[17] }));
            Fails(Result.LimitExceeded, "1025 views", () => Cull.Early(new Cull[1025]));
            Fails(Result.LimitExceeded, "1025 views", () => Cull.Late(new Cull[1025]));
            Fails(Result.LimitExceeded, "9 outputs", () => Library.GetStageAccesses(default, new Output[9], default));
        }
    }
}
