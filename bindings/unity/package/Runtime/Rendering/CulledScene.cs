#nullable enable

using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Rendering;

namespace Cullis.Unity
{
    /// <summary>All that a <see cref="CullisRenderer"/> has in native memory and on the GPU.</summary>
    internal sealed class CulledScene : IDisposable
    {
        private const int IdleFrames = 300;

        private readonly UnityReplayer replayer;
        private readonly CommandBuffer commands;
        private readonly List<CameraCuller> cullers = new();

        public CulledScene()
        {
            if (DeviceCheck.Fault is string fault)
                throw new CullisException(Result.Unsupported, fault);
            replayer = new UnityReplayer(new ContextDesc { Flags = DeviceCheck.Flags });
            commands = new CommandBuffer { name = "Cullis" };
            Scene = replayer.Context.CreateScene();
            Catalog = new Catalog(Scene);
            Cleanup.Add(this);
        }

        public Scene Scene { get; }
        public Catalog Catalog { get; }
        public Extent Extent { get; } = new();

        public CameraCuller? Find(UnityEngine.Camera camera)
        {
            foreach (CameraCuller culler in cullers)
            {
                if (ReferenceEquals(culler.Camera, camera))
                    return culler;
            }
            return null;
        }

        /// <summary>Culls on the GPU at once, and hands Unity the draws for a camera that is about to render.</summary>
        public void Render(UnityEngine.Camera camera, CullisRenderer settings, RenderParams parameters)
        {
            if (Extent.IsEmpty)
                return;
            CameraCuller? culler = Find(camera);
            if (culler == null)
                cullers.Add(culler = new CameraCuller(camera, replayer, Scene, Catalog));
            culler.LastFrame = Time.frameCount;
            DropIdleCullers();

            Scene.Commit();
            replayer.BeginFrame();
            try
            {
                culler.Cull(commands, settings);
                replayer.Context.EndFrame();
                Graphics.ExecuteCommandBuffer(commands);
            }
            catch
            {
                replayer.Context.AbandonFrame();
                throw;
            }
            finally
            {
                commands.Clear();
            }
            parameters.worldBounds = Extent.Around(Catalog.Reach);
            culler.Render(parameters);
        }

        public void Dispose()
        {
            Cleanup.Remove(this);
            cullers.ForEach(culler => culler.Dispose());
            cullers.Clear();
            Catalog.Dispose();
            Scene.Dispose();
            replayer.Dispose();
            commands.Dispose();
        }

        private void DropIdleCullers()
        {
            for (int index = cullers.Count - 1; index >= 0; index--)
            {
                if (cullers[index].Camera != null && Time.frameCount - cullers[index].LastFrame < IdleFrames)
                    continue;
                cullers[index].Dispose();
                cullers.RemoveAt(index);
            }
        }
    }
}
