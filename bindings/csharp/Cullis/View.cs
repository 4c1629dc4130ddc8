#nullable enable

using System;
using Cullis.Interop;
using static Cullis.CullisException;
using static Cullis.Interop.Native;

namespace Cullis
{
    /// <summary>One camera's look at a scene over time: its pyramid, its survivors and its statistics.</summary>
    public sealed unsafe partial class View : NativeObject<cullis_view>
    {
        internal View(Scene scene, cullis_view* view)
            : base(new Handle(view, pointer => cullis_view_destroy((cullis_view*)pointer), scene.FinalizerTarget)) =>
            Scene = scene;

        /// <summary>The scene that it looks at, which is not collected while the view is in use.</summary>
        public Scene Scene { get; }

        /// <summary>
        /// Records a build of a pyramid by itself, from depth that was drawn with this frame's camera. It may be called
        /// again after the late draws, to leave the next frame a fuller history.
        /// </summary>
        public void BuildPyramid(in Depth depth, IntPtr commandBuffer = default)
        {
            using var view = Lease();
            Depth sized = depth.Sized();
            Check(cullis_view_build_pyramid(view, &sized, commandBuffer));
        }
    }
}
