using System;
using System.Linq;
using System.Numerics;

namespace Cullis.Tests
{
    /// <summary>A scene on the library's own device, seen along -Z from the origin, with a wall 5 ahead.</summary>
    internal sealed class World : IDisposable
    {
        public const int Side = 64;
        public static readonly Bounds UnitBox = new(-Vector3.One, Vector3.One);

        /// <summary>In sight, behind the eye, between four pixels, and behind the wall.</summary>
        public static readonly Matrix4x4[] Four =
            { At(0, 0, -3, 0.5f), At(0, 0, 10), At(0, 0, -3, 0.001f), At(0, 0, -20) };

        private static readonly Lazy<Context> Shared =
            new(() => new Context(new ContextDesc { Flags = ContextFlags.CheckPlans }));

        public readonly Context Context;
        public readonly Scene Scene;
        public readonly View View;
        public readonly MeshId Cube;
        public readonly Output[] Outputs;
        public Cull Cull;
        public Depth Wall;

        public World(Context? context = null)
        {
            Context = context ?? Shared.Value;
            Scene = Context.CreateScene();
            View = Scene.CreateView();
            Cube = AddCube(Scene);
            Outputs = new[] { NewOutput(OutputForm.Batches), NewOutput(OutputForm.MeshletList) };
            Cull = new Cull { View = View, Cameras = Eye(), Outputs = Outputs };
            SetWall(5);
        }

        public static Matrix4x4 At(float x, float y, float z, float scale = 1) =>
            Matrix4x4.CreateScale(scale) * Matrix4x4.CreateTranslation(x, y, z);

        /// <summary>90 degrees, with .NET's own matrices.</summary>
        public static Camera Eye(Vector3 from = default) => new(
            Matrix4x4.CreateLookAt(from, from - Vector3.UnitZ, Vector3.UnitY),
            Matrix4x4.CreatePerspectiveFieldOfView(MathF.PI / 2, 1, 0.1f, 1000),
            new Viewport(Side, Side),
            CameraFlags.YUp);

        public static float DepthAt(float distance)
        {
            Vector4 clip = Vector4.Transform(new Vector3(0, 0, -distance), Eye().Projection);
            return clip.Z / clip.W;
        }

        public static MeshId AddCube(Scene scene) =>
            scene.CreateMesh(new MeshDesc { Bounds = UnitBox, Parts = new Part(0, 36) });

        public InstanceRange Add(params Matrix4x4[] transforms) =>
            Scene.CreateInstances(transforms.Length, new InstanceData { Meshes = Cube, Transforms = transforms });

        public Output NewOutput(OutputForm form) =>
            new() { Form = form, Commands = Context.CreateBuffer(1024), Instances = Context.CreateBuffer(32768) };

        /// <summary>The wall covers the image's first columns.</summary>
        public void SetWall(float distance, int columns = Side)
        {
            float near = DepthAt(distance);
            float[] values = Enumerable.Range(0, Side * Side).Select(at => at % Side < columns ? near : 1).ToArray();
            Wall = Context.CreateImage(Side, Side, values);
        }

        public void Frame()
        {
            Scene.Commit();
            Context.BeginFrame();
            Cull.Depths = Wall;
            Cull.Early(Cull);
            Cull.Late(Cull);
            Context.EndFrame();
            Context.Wait();
        }

        /// <summary>What is drawn once the view has a history.</summary>
        public uint[] Settled()
        {
            Frame();
            Frame();
            return Drawn(Outputs[0]);
        }

        public uint[] Drawn(Output output)
        {
            DrawCommand[] commands = Context.ReadBuffer<DrawCommand>(output.Commands);
            uint[] list = Context.ReadBuffer<uint>(output.Instances);
            return Scene.GetBatches(output)
                .SelectMany((batch, at) => list.Skip((int)batch.FirstInstance).Take((int)commands[at].InstanceCount))
                .OrderBy(slot => slot)
                .ToArray();
        }

        public uint[] SettledMeshlets()
        {
            Settled();
            Assert.Equal(View.GetStatistics().Overflowed, 0u);
            MeshletDraw draw = Context.ReadBuffer<MeshletDraw>(Outputs[1].Commands)[0];
            Assert.Equal(draw.TaskCounts[0], draw.EntryCount);
            return Context.ReadBuffer<MeshletEntry>(Outputs[1].Instances)
                .Take((int)draw.EntryCount)
                .Select(entry => entry.Meshlet)
                .OrderBy(meshlet => meshlet)
                .ToArray();
        }

        public void Dispose()
        {
            View.Dispose();
            Scene.Dispose();
            // So that a test that fails in mid-frame does not fail the next.
            try
            {
                if (!Context.IsDisposed)
                    Context.AbandonFrame();
            }
            catch (CullisException none) when (none.Result == Result.InvalidState) { }
        }
    }
}
