// Generated from cullis.h by scripts/csharp-bindings. Do not edit.
#nullable enable

using System;
using System.Runtime.InteropServices;

namespace Cullis.Experimental
{
    /// <summary>
    /// Experimental. The Direct3D 12 or Metal objects under the library's own device. No reference is added to
    /// them.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct DeviceObjects
    {
        /// <summary>The struct's <c>sizeof</c>. Only a caller of the raw layer sets it.</summary>
        public uint StructSize;

        private uint reserved;

        /// <summary>An <c>ID3D12Device *</c> or an <c>id&lt;MTLDevice&gt;</c>.</summary>
        public IntPtr Device;

        /// <summary>
        /// An <c>ID3D12CommandQueue *</c> or an <c>id&lt;MTLCommandQueue&gt;</c>. The host may submit to it.
        /// </summary>
        public IntPtr Queue;

        /// <summary>A copy with <see cref="StructSize"/> set, as the raw layer needs it.</summary>
        public readonly DeviceObjects Sized()
        {
            DeviceObjects copy = this;
            copy.StructSize = (uint)sizeof(DeviceObjects);
            return copy;
        }
    }

    /// <summary>Experimental. A 2D texture of that device, with one layer, that shaders can read.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct ImageObject
    {
        /// <summary>The struct's <c>sizeof</c>. Only a caller of the raw layer sets it.</summary>
        public uint StructSize;

        /// <summary>On Direct3D 12, the resource of a depth format is typeless.</summary>
        public DepthFormat Format;

        /// <summary>An <c>ID3D12Resource *</c> or an <c>id&lt;MTLTexture&gt;</c>.</summary>
        public IntPtr Object;

        /// <summary><c>cullis_image_object.width</c> in cullis.h.</summary>
        public uint Width;

        /// <summary><c>cullis_image_object.height</c> in cullis.h.</summary>
        public uint Height;

        /// <summary>Zero means 1.</summary>
        public uint Samples;

        private uint stencil;

        /// <summary>True if the format has stencil too.</summary>
        public bool Stencil { readonly get => stencil != 0; set => stencil = value ? 1u : 0; }

        /// <summary>A copy with <see cref="StructSize"/> set, as the raw layer needs it.</summary>
        public readonly ImageObject Sized()
        {
            ImageObject copy = this;
            copy.StructSize = (uint)sizeof(ImageObject);
            return copy;
        }
    }
}
