using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Threading;
using System.Threading.Tasks;
using static Cullis.Tests.Assert;
using static Cullis.Tests.World;

namespace Cullis.Tests
{
    internal static unsafe class MeshletTests
    {
        private const int Rings = 48;

        private struct Vertex
        {
            public Vector2 Texture;
            public Vector3 Position;
        }

        private sealed class Progress : IProgress<float>
        {
            private readonly Action<float> report;

            public Progress(Action<float> report) => this.report = report;

            public void Report(float fraction) => report(fraction);
        }

        /// <summary>A unit ball, with its positions interleaved and its indices signed, as engines have them.</summary>
        internal static BuildDesc Ball(BuildFlags flags = default, float textureWeight = 0)
        {
            var (vertices, indices) = (new Vertex[(Rings + 1) * (Rings + 1)], new List<int>());
            for (int at = 0; at < vertices.Length; at++)
            {
                int ring = at / (Rings + 1), step = at % (Rings + 1), below = at + Rings + 1;
                float down = MathF.PI * ring / Rings, around = 2 * MathF.PI * step / Rings, radius = MathF.Sin(down);
                vertices[at].Position = new(radius * MathF.Cos(around), MathF.Cos(down), radius * MathF.Sin(around));
                vertices[at].Texture = new(at * at % 7, 0);
                if (ring < Rings && step < Rings)
                    indices.AddRange(new[] { at, at + 1, below, at + 1, below + 1, below });
            }
            return new BuildDesc
            {
                Flags = flags,
                Positions = Strided.Memory(vertices, vertices[0].Position),
                Indices = Strided.Memory(indices.ToArray()).As<uint>(),
                Attributes = new[] { BuildAttribute.Of(Strided.Memory(vertices, vertices[0].Texture), textureWeight) },
            };
        }

        public static void ABuiltBallLosesItsFarSideAndWhatTheWallHides()
        {
            BuiltMeshlets built = BuiltMeshlets.Build(Ball());
            Equal(built.Indices.Length, 6 * Rings * Rings);
            True(built.Meshlets.All(meshlet => meshlet.TriangleCount <= 64) && built.LodGroups.Length == 0);
            using var world = new World();
            Place(world, built.AsData(firstId: 1000), At(0, 0, -10, 4));
            world.Cull.Flags = CullFlags.NoExactSize;

            world.SetWall(100);
            uint[] open = world.SettledMeshlets();
            world.SetWall(5, Side / 2);
            uint[] beside = world.SettledMeshlets();
            Statistics found = world.View.GetStatistics();
            True(beside.Length > 0 && beside.Length < open.Length && open.Length < built.Meshlets.Length);
            True(found.MeshletsRejectedCone > 0 && found.MeshletsRejectedOcclusion + found.MeshletsOccludedTogether > 0);
            for (uint meshlet = 0; meshlet < built.Spheres.Length; meshlet++)
            {
                Vector4 sphere = built.Spheres[meshlet];
                if (sphere.Z > 0.6f)
                    True(open.Contains(1000 + meshlet), "a near meshlet is kept");
                if (sphere.Z > 0.6f && sphere.X > 0)
                    True(beside.Contains(1000 + meshlet), "one beside the wall is kept");
                if (sphere.X + sphere.W < -0.4f)
                    True(!beside.Contains(1000 + meshlet), "one behind the wall is culled");
            }
        }

        public static void ABuiltGraphIsCutCoarserFarAway()
        {
            BuiltMeshlets built = BuiltMeshlets.Build(Ball(BuildFlags.Lod));
            using var world = new World();
            Place(world, built.AsData(), At(0, 0, -4));
            world.Cull.Flags = CullFlags.NoExactSize;
            uint[] full = world.SettledMeshlets();
            True(full.Length > 0 && full.All(meshlet => built.Sources[meshlet] == Library.NoLodGroup));
            world.Cull.Detail = new Detail { Pixels = 2 };
            uint[] coarse = world.SettledMeshlets();
            True(coarse.Length > 0 && coarse.Length < full.Length);
            True(coarse.Any(meshlet => built.Sources[meshlet] != Library.NoLodGroup));
        }

        public static void AnAttributeCountsAsError()
        {
            float[] Errors(float weight) =>
                BuiltMeshlets.Build(Ball(BuildFlags.Lod, weight)).LodGroups.Select(group => group.Error).ToArray();
            float[] without = Errors(0);
            Same(Errors(0), without);
            True(!Errors(10).SequenceEqual(without));
        }

        public static void RangesAreImportedBesideAnOrdinaryPart()
        {
            using var world = new World();
            Vector3* positions = stackalloc Vector3[] { new(0, 0, -3), new(1, 0, -3), new(0, 1, -3) };
            var twoWindings = new MeshletData
            {
                IndexRanges = new[] { new IndexRange(0, 3), new IndexRange(3, 3) },
                Indices = new uint[] { 0, 2, 1, 0, 1, 2 },
                Positions = Strided.Memory(positions, 3),
            };
            MeshId mesh = world.Scene.CreateMesh(new MeshDesc
            {
                Bounds = new Bounds(new Vector3(-4), new Vector3(4)),
                Parts = new[] { new Part(0, 36), new Part(36, 6) },
                Meshlets = new[] { default, twoWindings },
            });
            world.Scene.CreateInstances(1, new InstanceData { Meshes = mesh });
            Same(world.SettledMeshlets(), 1u);
            Same(world.Drawn(world.Outputs[0]), 0u);
        }

        public static void ABuildReportsAndIsCancelled()
        {
            var fractions = new List<float>();
            // The callback and the pinned arrays must survive a collection.
            BuiltMeshlets.Build(Ball(), new Progress(fraction => { fractions.Add(fraction); GC.Collect(); }));
            True(fractions.Count > 1 && fractions[^1] == 1);
            Same(fractions.OrderBy(fraction => fraction), fractions.ToArray());

            using var source = new CancellationTokenSource();
            var cancel = new Progress(_ => source.Cancel());
            var stopped =
                Throws<OperationCanceledException>("", () => BuiltMeshlets.Build(Ball(), cancel, source.Token));
            Equal(stopped.CancellationToken, source.Token);
            var faulty = new Progress(_ => throw new FormatException("mine"));
            Throws<FormatException>("mine", () => BuiltMeshlets.Build(Ball(), faulty));
        }

        public static void ABuildRunsOnAJobSystemThatMayMisbehave()
        {
            BuildDesc desc = Ball(BuildFlags.Lod);
            BuiltMeshlets alone = BuiltMeshlets.Build(desc);
            desc.ParallelFor = (count, job) => Parallel.For(0, count, job);
            BuiltMeshlets lent = BuiltMeshlets.Build(desc);
            Same(lent.Indices, alone.Indices);
            Same(lent.LodGroups.Select(group => group.Error), alone.LodGroups.Select(group => group.Error).ToArray());

            desc.ParallelFor = (count, job) => { Parallel.For(0, count, job); throw new FormatException("mine"); };
            Throws<FormatException>("mine", () => BuiltMeshlets.Build(desc));
            Action<int> late = _ => { };
            desc.ParallelFor = (_, job) => late = job;
            Throws<CullisException>("skipped job 0", () => BuiltMeshlets.Build(desc));
            // Its native jobs are gone by now.
            late(0);
        }

        public static void FoliageAddsVerticesAfterTheHosts()
        {
            int[] corners = Enumerable.Range(0, 600).ToArray();
            Vector3 Corner(int at) => new(at / 3 % 20 * 4 + at % 3 % 2, at / 60 * 4 + at % 3 / 2, 0);
            BuiltMeshlets built = BuiltMeshlets.Build(new BuildDesc
            {
                Flags = BuildFlags.Lod | BuildFlags.Foliage,
                Positions = corners.Select(Corner).ToArray(),
                Indices = Strided.Memory(corners).As<uint>(),
            });
            Equal((int)built.Indices.Max(), corners.Length + built.AddedVertices.Length - 1);
            True(built.AddedVertices.Length > 0);
            True(built.AddedVertices.All(it => Vector3.Distance(it.Position, Corner((int)it.Original)) is > 0 and < 4));
        }

        internal static void Place(World world, MeshletData meshlets, Matrix4x4 transform)
        {
            var desc = new MeshDesc { Bounds = UnitBox, Parts = new Part(), Meshlets = new[] { meshlets } };
            world.Scene.CreateInstances(1, new() { Meshes = world.Scene.CreateMesh(desc), Transforms = transform });
        }
    }
}
