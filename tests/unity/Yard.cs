using System;
using System.Linq;
using Cullis.Unity;
using Cullis.Unity.Samples;
using StandIn;
using UnityEngine;
using static Cullis.Tests.Assert;

namespace Cullis.Tests
{
    /// <summary>A renderer and a camera that looks along +Z at boxes, over a ground and past a wall.</summary>
    internal sealed class Yard : IDisposable
    {
        public const int Boxes = 400;

        public readonly Player Player;
        public readonly CullisRenderer Renderer;
        public readonly UnityEngine.Camera Eye;
        public readonly Material Material;
        public readonly CullisModel Box, Slab;

        public Yard(string package = "plain")
        {
            Player = new Player(package);
            Renderer = new GameObject("Yard").AddComponent<CullisRenderer>();
            (Eye, Material) = (NewCamera(), new Material(Resources.Load<Shader>("CullisField")));
            (Box, Slab) = (ModelOf(Shapes.Box()), ModelOf(Shapes.Box()));
            Slab.occludes = true;
            Eye.transform.position = new Vector3(0, 2, 0);
        }

        /// <summary>The wall is low and to the left, so a picture that is turned over either way is hidden wrongly.</summary>
        public static Matrix4x4[] Slabs => new[] { At(0, -0.5f, 0, 200, 1, 200), At(-5, 1.5f, 8, 12, 2.9f, 1) };

        public Statistics Statistics => Renderer.GetStatistics(Eye);

        public static UnityEngine.Camera NewCamera() => new GameObject("Eye").AddComponent<UnityEngine.Camera>();

        public static Matrix4x4 At(float x, float y, float z, float width = 1, float height = 1, float depth = 1) =>
            Matrix4x4.TRS(new Vector3(x, y, z), Quaternion.identity, new Vector3(width, height, depth));

        /// <summary>All around the camera. One in three is mirrored.</summary>
        public static Matrix4x4[] Scattered(int seed, int count = Boxes, float reach = 40)
        {
            var random = new System.Random(seed);
            float Within(float most) => most * (2 * (float)random.NextDouble() - 1);
            return Enumerable.Range(0, count).Select(at => Matrix4x4.TRS(
                new Vector3(Within(reach), 4 + Within(3), Within(reach)), Quaternion.Euler(Within(90), Within(90), 0),
                new Vector3(at % 3 == 0 ? -1 : 1, 0.7f, 1.2f))).ToArray();
        }

        public static MeshRenderer NewOrdinary(Mesh mesh, Material material, Vector3 position, Vector3 scale)
        {
            var holder = new GameObject("Ordinary");
            (holder.transform.position, holder.transform.localScale) = (position, scale);
            holder.AddComponent<MeshFilter>().sharedMesh = mesh;
            MeshRenderer renderer = holder.AddComponent<MeshRenderer>();
            renderer.sharedMaterials = Enumerable.Repeat(material, mesh.subMeshCount).ToArray();
            return renderer;
        }

        public CullisModel ModelOf(Mesh mesh)
        {
            CullisModel model = ScriptableObject.CreateInstance<CullisModel>();
            Material[] materials = Enumerable.Repeat(Material, mesh.subMeshCount).ToArray();
            (model.name, model.levels) = ("Model", new[] { new CullisModel.Level { mesh = mesh, materials = materials } });
            return model;
        }

        public void Frames(int count)
        {
            for (int frame = 0; frame < count; frame++)
                Player.Frame();
        }

        /// <summary>Runs a frame, and holds each camera's depth to that of a camera for which nothing is culled.</summary>
        public void ExactFrame()
        {
            Player.Frame();
            foreach (UnityEngine.Camera camera in Player.Objects.OfType<UnityEngine.Camera>().Where(it => it.enabled).ToList())
            {
                float[] culled = camera.Target.Read(), whole = Unculled(camera).Target.Read();
                True(whole.Distinct().Count() > 100, "there is a picture");
                Equal(culled.Where((depth, at) => depth != whole[at]).Count(), 0, "the count of wrong pixels");
            }
        }

        /// <summary>Renders with a twin, so that the camera keeps its history.</summary>
        public UnityEngine.Camera Unculled(UnityEngine.Camera camera)
        {
            UnityEngine.Camera twin = NewCamera();
            (twin.enabled, twin.orthographic, twin.targetTexture) = (false, camera.orthographic, camera.targetTexture);
            twin.transform.SetPositionAndRotation(camera.transform.position, camera.transform.rotation);
            Renderer.keepAll = true;
            twin.Render();
            Renderer.keepAll = false;
            Player.Doomed.Add(twin.gameObject);
            return twin;
        }

        public void Dispose() => Player.Dispose();
    }
}
