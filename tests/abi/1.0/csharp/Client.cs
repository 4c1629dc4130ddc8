// A program written for the C# bindings of 1.0. It is frozen: if it stops compiling or passing, mend the bindings.
using System;
using System.Linq;
using System.Numerics;
using Cullis;

internal static class Client
{
    private const int Side = 64;
    private static readonly Bounds Box = new(-Vector3.One, Vector3.One);

    private static readonly Camera Eye = new(
        Matrix4x4.Identity,
        Matrix4x4.CreatePerspectiveFieldOfView(MathF.PI / 2, 1, 0.1f, 1000),
        new Viewport(Side, Side),
        CameraFlags.YUp);

    private struct Body
    {
        public InstanceId Id;
        public Matrix4x4 World;
    }

    private static void Main()
    {
        Expect("the major version", Library.Version.Major, 1);
        using var context = new Context(new ContextDesc { Flags = ContextFlags.CheckPlans });
        using Scene scene = context.CreateScene();
        using View view = scene.CreateView(new ViewDesc { MaxWidth = Side, MaxHeight = Side });

        // In sight, behind the eye, and behind the wall.
        MeshId cube = scene.CreateMesh(new MeshDesc { Bounds = Box, Parts = new Part(firstIndex: 6, indexCount: 36) });
        Matrix4x4[] places = { Ahead(3), Ahead(-10), Ahead(20) };
        InstanceRange cubes = scene.CreateInstances(3, new InstanceData { Meshes = cube, Transforms = places });
        AddTwoSquaresBackToBack(scene);
        scene.Commit();

        Cull cull = CullOf(view);
        Expect("what is drawn with no history", Frame(cull), "0 2");
        view.Explain(cubes[2]);
        Expect("what is drawn with one", Frame(cull), "0");
        Expect("the hidden cube's fate", view.Explain(cubes[2]).Fate, Fate.Occlusion);
        Statistics found = view.GetStatistics();
        Expect("the counts", (found.Instances, found.RejectedFrustum, found.RejectedOcclusion), (5u, 1u, 1u));
        Expect("the meshlets", (found.MeshletsDrawnEarly, found.MeshletsRejectedCone), (2u, 2u));
        Expect("the batch's mesh", scene.GetBatches(cull.Outputs[0]).Single().Mesh, cube);

        Body[] moved = { new() { Id = cubes[1], World = Ahead(2) } };
        scene.PatchInstances(
            Strided.Span(moved, moved[0].Id), new InstanceData { Transforms = Strided.Span(moved, moved[0].World) });
        scene.DestroyInstances(cubes[0]);
        scene.Commit();
        Expect("what is drawn after the edits", Frame(cull), "1");
        Expect("a stale id", ResultOf(() => scene.DestroyInstances(cubes[..1])), Result.InvalidId);
        Expect("a limit", ResultOf(() => scene.Reserve(int.MaxValue, 1)), Result.LimitExceeded);

        context.BeginFrame(new Frame { Flags = FrameFlags.None });
        context.SelfTest(FeatureFlags.None);
        scene.Upload();
        Expect("whether the transforms are there", scene.GetBuffer(Column.Transforms).Size >= 5 * 48, true);
        context.EndFrame();
        context.Wait();
        Expect("the self-test", context.GetInfo().SelfTest, SelfTest.Passed);

        context.Dispose();
        using var second = new Context();
        scene.Attach(second);
        Expect("what is drawn in another context", Frame(CullOf(view)), "1 2");

        using var replayer = new Counter();
        scene.Attach(replayer.Context);
        replayer.Context.BeginFrame();
        scene.Upload();
        replayer.Run();
        replayer.Context.EndFrame();
        Expect("whether the transforms were replayed", replayer.Uploaded >= 4 * 48, true);
    }

    private static Matrix4x4 Ahead(float distance) => Matrix4x4.CreateTranslation(0, 0, -distance);

    private static void AddTwoSquaresBackToBack(Scene scene)
    {
        BuiltMeshlets built = BuiltMeshlets.Build(new BuildDesc
        {
            Positions = new Vector3[] { new(-1, -1, 0), new(1, -1, 0), new(1, 1, 0), new(-1, 1, 0) },
            Indices = new uint[] { 0, 1, 2, 0, 2, 3 },
            MaxTriangles = 1,
        });
        MeshletData[] meshlets = { built.AsData() };
        MeshId square = scene.CreateMesh(new MeshDesc { Bounds = Box, Parts = new Part(), Meshlets = meshlets });
        Matrix4x4[] places = { Ahead(4), Matrix4x4.CreateRotationY(MathF.PI) * Ahead(4) };
        scene.CreateInstances(2, new InstanceData { Meshes = square, Transforms = places });
    }

    private static Cull CullOf(View view)
    {
        Context context = view.Scene.Context;
        Output[] outputs = { new() { Form = OutputForm.Batches }, new() { Form = OutputForm.MeshletList } };
        foreach (ref Output output in outputs.AsSpan())
        {
            OutputSizes sizes = view.Scene.GetLayout(output).Sizes;
            output.Commands = context.CreateBuffer(sizes.Commands);
            output.Instances = context.CreateBuffer(sizes.Instances);
        }
        // A wall about 5 ahead.
        Depth wall = context.CreateImage(Side, Side, Enumerable.Repeat(0.98f, Side * Side).ToArray());
        return new Cull { View = view, Cameras = Eye, Outputs = outputs, Depths = wall };
    }

    private static string Frame(Cull cull)
    {
        Context context = cull.View.Scene.Context;
        context.BeginFrame();
        Cull.Early(cull);
        Cull.Late(new[] { cull });
        context.EndFrame();
        context.Wait();
        DrawCommand command = context.ReadBuffer<DrawCommand>(cull.Outputs[0].Commands)[0];
        Expect("the command's indices", (command.FirstIndex, command.IndexCount), (6u, 36u));
        uint[] list = context.ReadBuffer<uint>(cull.Outputs[0].Instances);
        return string.Join(" ", list.Take((int)command.InstanceCount).OrderBy(slot => slot));
    }

    private static Result ResultOf(Action call)
    {
        try
        {
            call();
            return Result.Ok;
        }
        catch (CullisException error)
        {
            return error.Result;
        }
    }

    private static void Expect<T>(string what, T found, T expected)
    {
        if (!found.Equals(expected))
            throw new Exception($"{what}: {found}, not {expected}");
    }

    /// <summary>A replayer that has only what 1.0 requires, and no device.</summary>
    private sealed class Counter : Replayer<Kernel, object>
    {
        public Counter() : base(new ContextDesc()) { }

        public int Uploaded { get; private set; }

        protected override Kernel CreatePipeline(Kernel kernel) => kernel;
        protected override object CreateBuffer(ulong bytes, bool uniform) => new();
        protected override void DestroyBuffer(object buffer) { }
        protected override void Upload(object buffer, ulong offset, ReadOnlySpan<byte> data) => Uploaded += data.Length;
        protected override void ReadBack(object buffer, ulong bytes, ulong ticket) { }

        protected override void Dispatch(Kernel pipeline, ReadOnlySpan<object> bound, uint x, uint y, uint z) =>
            Expect($"the bindings of {pipeline.Name}", bound.Length, pipeline.Bindings.Count);
    }
}
