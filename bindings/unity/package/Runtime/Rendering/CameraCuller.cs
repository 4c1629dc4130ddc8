#nullable enable

using System;
using UnityEngine;
using UnityEngine.Rendering;

namespace Cullis.Unity
{
    /// <summary>What a renderer keeps for one camera: a list to draw, a list for shadows, and a depth pass.</summary>
    internal sealed class CameraCuller : IDisposable
    {
        // Unity multiplies its matrices in another order, and may keep its depth in 24 bits.
        private const float Rounding = 1f / 16, DepthRounding = 1f / (1 << 22);

        // Jitter moves a picture by half a pixel, which is two at a quarter of the resolution.
        private const float Jitter = 2;

        private readonly UnityReplayer replayer;
        private readonly Catalog catalog;
        private DepthPass? depthPass;

        public CameraCuller(UnityEngine.Camera camera, UnityReplayer replayer, Scene scene, Catalog catalog)
        {
            (Camera, this.replayer, this.catalog) = (camera, replayer, catalog);
            Seen = new DrawList(replayer, scene, catalog);
            Casters = new DrawList(replayer, scene, catalog);
        }

        public UnityEngine.Camera Camera { get; }
        public DrawList Seen { get; }
        public DrawList Casters { get; }
        public int LastFrame { get; set; }

        public void Cull(CommandBuffer commands, CullisRenderer settings)
        {
            bool hasPlainView = Pipeline.WhyOtherView(Camera) == null;
            bool isExact = hasPlainView && Pipeline.WhyOtherSamples(Camera) == null;
            bool occludes = settings.WhyNoOcclusion(Camera) == null;
            CullFlags everywhere = settings.keepAll || Camera.stereoEnabled ? CullFlags.KeepAll : CullFlags.None;
            var detail = new Detail { Bias = -(float)Math.Log(Math.Max(QualitySettings.lodBias, 1e-6), 2) };
            Camera eye = Cameras.From(Camera);
            (eye.PixelMargin, eye.DepthMargin) = (isExact ? Rounding : Jitter, DepthRounding);

            Seen.CullEarly(new Cull
            {
                Flags = everywhere | (isExact ? CullFlags.None : CullFlags.NoExactSize),
                Cameras = eye,
                Occlusion = occludes ? Occlusion.TwoPhase : Occlusion.Off,
                Detail = detail,
            }, commands);
            if (occludes)
            {
                depthPass ??= new DepthPass(replayer);
                Seen.CullLate(depthPass.Draw(commands, eye, Seen, settings.occluders, Camera.cullingMask), commands);
            }
            if (catalog.HasCasters)
            {
                Cull shadows = everywhere == CullFlags.None ? ForShadows(eye, settings.sun) : ShadowCull.ForAnyLight(eye);
                shadows.Detail = detail;
                Casters.CullEarly(shadows, commands);
            }
        }

        public void Render(RenderParams parameters)
        {
            parameters.camera = Camera;
            parameters.shadowCastingMode = ShadowCastingMode.Off;
            Seen.Render(parameters);
            parameters.shadowCastingMode = ShadowCastingMode.ShadowsOnly;
            Casters.Render(parameters);
        }

        public void Dispose()
        {
            Seen.Dispose();
            Casters.Dispose();
            depthPass?.Dispose();
        }

        private Cull ForShadows(in Camera eye, Light? sun)
        {
            float near = Camera.nearClipPlane, far = Math.Min(Camera.farClipPlane, Pipeline.ShadowDistance);
            if (sun == null || sun.type != LightType.Directional || !(far > near))
                return ShadowCull.ForAnyLight(eye);
            Matrix4x4 projection = Camera.projectionMatrix;
            projection.SetRow(2, projection.m33 == 0
                ? new Vector4(0, 0, (far + near) / (near - far), 2 * far * near / (near - far))
                : new Vector4(0, 0, 2 / (near - far), (far + near) / (near - far)));
            Camera slice = Cameras.From(Camera.worldToCameraMatrix, projection, Camera.pixelWidth, Camera.pixelHeight);
            slice.PixelMargin = eye.PixelMargin;
            Vector3 direction = sun.transform.forward;
            return ShadowCull.ForSun(slice, new System.Numerics.Vector3(direction.x, direction.y, direction.z));
        }
    }
}
