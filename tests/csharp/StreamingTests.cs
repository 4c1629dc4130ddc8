using System;
using System.Linq;
using static Cullis.Tests.Assert;
using static Cullis.Tests.World;

namespace Cullis.Tests
{
    internal static class StreamingTests
    {
        public static void PagesOfMeshletsBringTheWholeMeshsCutAndGoAgain()
        {
            BuildDesc ball = MeshletTests.Ball(BuildFlags.Lod);
            ball.PageTriangles = 512;
            BuiltMeshlets built = BuiltMeshlets.Build(ball);
            MeshletData all = built.AsData(firstId: 1000);
            using World whole = new(), world = new();
            MeshletTests.Place(whole, all, At(0, 0, -3));
            uint[] right = whole.SettledMeshlets();

            var desc = new MeshDesc { Bounds = UnitBox, Parts = new Part(), Meshlets = new[] { all } };
            desc.Flags = MeshFlags.Streamed;
            MeshId mesh = world.Scene.CreateMesh(desc);
            world.Scene.CreateInstances(1, new() { Meshes = mesh, Transforms = At(0, 0, -3) });
            uint[] coarse = world.SettledMeshlets();
            True(coarse.Length > 0 && coarse.All(meshlet => meshlet - 1000 < built.Pages[1]));

            var room = new Page[64];
            foreach (Page page in world.View.GetPages(PageList.Wanted, room))
            {
                MeshletData own = all.GetPage(page.Number);
                Equal(own.FirstId, 1000 + built.Pages[page.Number]);
                var its = built.Meshlets.Skip((int)built.Pages[page.Number]).Take(own.Meshlets.Length);
                Equal(own.Indices.Length, its.Sum(meshlet => 3 * (int)meshlet.TriangleCount));
                world.Scene.LoadPage(page.Mesh, page.Number, new PageDesc
                {
                    Parts = new Part(),
                    Meshlets = new[] { own },
                    UserValue = page.Number + 7,
                });
            }
            True(world.SettledMeshlets().SequenceEqual(right) && right.Length < built.Meshlets.Length);

            Page[] resident = View.GetPages(new[] { world.View }, PageList.Resident, room).ToArray();
            foreach (Page page in resident)
                world.Scene.EvictPage(page.Mesh, page.Number);
            Equal(world.Scene.TakeReleasedPages(room).Length, 0);
            True(world.SettledMeshlets().SequenceEqual(coarse));
            Page[] released = world.Scene.TakeReleasedPages(room).ToArray();
            True(released.Length == resident.Length && released.All(page => page.UserValue == page.Number + 7));
        }
    }
}
