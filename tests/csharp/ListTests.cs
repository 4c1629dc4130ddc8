using System.Linq;
using static Cullis.Tests.Assert;
using static Cullis.Tests.World;

namespace Cullis.Tests
{
    internal static class ListTests
    {
        public static void LightsHaveNoPartsAndAListOfTheirOwn()
        {
            using var world = new World();
            world.Add(Four);
            MeshId light = world.Scene.CreateMesh(new MeshDesc { Bounds = UnitBox });
            world.Scene.CreateInstances(4, new InstanceData { Meshes = light, Transforms = Four, Layers = 2u });
            world.Outputs[1] = world.NewOutput(OutputForm.VisibleList);
            world.Outputs[1].SkipLayers = 1;
            Same(world.Settled(), 0u);
            VisibleDispatch dispatch = world.Context.ReadBuffer<VisibleDispatch>(world.Outputs[1].Commands)[0];
            Same(world.Context.ReadBuffer<uint>(world.Outputs[1].Instances).Take((int)dispatch.Count), 4u);
            Equal(dispatch.Workgroups[0], 1u);
        }

        public static void OnlyTheBatchesThatChangedAreListed()
        {
            using var world = new World();
            var (scene, output) = (world.Scene, world.Outputs[0]);
            Equal(scene.GetChangedBatches(output, 0).Length, 0);
            for (int count = 0; count < 8; count++)
                scene.CreateInstances(1, new InstanceData { Meshes = AddCube(scene), Transforms = Four[1] });
            scene.Commit();
            ulong since = scene.GetLayout(output).Version;
            Same(scene.GetChangedBatches(output, 0, new Batch[1]).ToArray(), scene.GetBatches(output).ToArray());
            Equal(scene.GetChangedBatches(output, since).Length, 0);

            world.Add(Four[0]);
            Same(world.Settled(), 8u);
            Batch[] changed = scene.GetChangedBatches(output, since, new Batch[4]).ToArray();
            Same(changed.Select(batch => (batch.Mesh, batch.Index)), (world.Cube, 8u));
        }
    }
}
