using System;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Cullis.Unity.Samples
{
    /// <summary>Draws a view with culling and without, and counts the pixels that differ.</summary>
    public sealed class PictureCheck : IDisposable
    {
        private const int Width = 640, Height = 360;

        private readonly UnityEngine.Camera camera = new GameObject("Picture check").AddComponent<UnityEngine.Camera>();
        private readonly RenderTexture target = new(Width, Height, 24, RenderTextureFormat.ARGB32);
        private readonly Texture2D copy = new(Width, Height);

        public PictureCheck() => (camera.enabled, camera.allowMSAA, camera.targetTexture) = (false, false, target);

        public int Checks { get; private set; }
        public int PixelsWrong { get; private set; }

        public void Run(CullisRenderer renderer, Transform eye)
        {
            // An unculled picture leaves no history, and without one nothing would be hidden by occlusion.
            camera.Render();
            camera.transform.SetPositionAndRotation(eye.position, eye.rotation);
            Color32[] culled = Picture();
            bool before = renderer.keepAll;
            renderer.keepAll = true;
            Color32[] whole = Picture();
            renderer.keepAll = before;

            Checks++;
            for (int at = 0; at < whole.Length; at++)
            {
                if (culled[at].r != whole[at].r || culled[at].g != whole[at].g || culled[at].b != whole[at].b)
                    PixelsWrong++;
            }
        }

        public void Dispose()
        {
            if (camera != null)
                Object.Destroy(camera.gameObject);
            Object.Destroy(target);
            Object.Destroy(copy);
        }

        private Color32[] Picture()
        {
            camera.Render();
            RenderTexture before = RenderTexture.active;
            RenderTexture.active = target;
            copy.ReadPixels(new Rect(0, 0, Width, Height), 0, 0);
            RenderTexture.active = before;
            return copy.GetPixels32();
        }
    }
}
