// Generated from cullis.h by scripts/csharp-bindings. Do not edit.
#nullable enable

using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Cullis
{
    /// <summary>Memory that the library needs for one buffer.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct MemoryRequest
    {
        /// <summary><c>cullis_memory_request.bytes</c> in cullis.h.</summary>
        public ulong Bytes;

        /// <summary>Of the offset.</summary>
        public ulong Alignment;

        /// <summary>
        /// The memory types that will do. If <c>Mapped</c> is set, they are all host-visible and coherent.
        /// </summary>
        public uint MemoryTypeBits;

        /// <summary>The best of them. On Direct3D 12 it is the only one, and is a <c>D3D12_HEAP_TYPE</c>.</summary>
        public uint MemoryType;

        private uint mapped;

        /// <summary>If true, the memory must stay mapped until it is freed. It is zero on Direct3D 12.</summary>
        public bool Mapped { readonly get => mapped != 0; set => mapped = value ? 1u : 0; }

        private uint reserved;
    }

    /// <summary>The host's answer to a request for memory.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Allocation
    {
        /// <summary>A <c>VkDeviceMemory</c>, or an <c>ID3D12Heap *</c> that allows buffers.</summary>
        public ulong Memory;

        /// <summary>Where the allocation starts in it.</summary>
        public ulong Offset;

        /// <summary>Anything that the host needs to free it.</summary>
        public ulong Handle;

        /// <summary>The address of the allocation's first byte, if a mapping was asked for.</summary>
        public IntPtr Mapped;
    }

    /// <summary>
    /// The device on which the host replays. Zero is what every device with compute shaders can do. In such a
    /// context, the <c>Buffer</c> of a range and the <c>Image</c> of a depth are tags: any values but zero, which
    /// come back in the steps. Where a call gives a buffer of the library's, it gives its id.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct ReplayDesc
    {
        /// <summary>The struct's <c>sizeof</c>. Only a caller of the raw layer sets it.</summary>
        public uint StructSize;

        /// <summary><c>cullis_replay.flags</c> in cullis.h.</summary>
        public ReplayFlags Flags;

        /// <summary>
        /// The largest storage buffer that can be bound whole. Zero means 128 MiB, which is also the least.
        /// </summary>
        public ulong MaxBufferBytes;

        /// <summary>The fraction bits that the device is sure to keep of a viewport.</summary>
        public uint ViewportBits;

        /// <summary>
        /// Those that it is sure to keep of a vertex's position in pixels: <c>subPixelPrecisionBits</c>, or 8 in
        /// Direct3D. Zero means 4, with which cones cull fewer small meshlets.
        /// </summary>
        public uint SubpixelBits;

        /// <summary>A copy with <see cref="StructSize"/> set, as the raw layer needs it.</summary>
        public readonly ReplayDesc Sized()
        {
            ReplayDesc copy = this;
            copy.StructSize = (uint)sizeof(ReplayDesc);
            return copy;
        }
    }

    /// <summary><c>cullis_device_info</c> in cullis.h.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct DeviceInfo
    {
        /// <summary>The struct's <c>sizeof</c>. Only a caller of the raw layer sets it.</summary>
        public uint StructSize;

        /// <summary><c>cullis_device_info.flags</c> in cullis.h.</summary>
        public DeviceFlags Flags;

        /// <summary>
        /// The most slots in a scene: <see cref="Library.MaxInstances"/>, or as many as fit a storage binding at 60
        /// bytes each. A scene whose optional arrays take more than 52 bytes a slot holds fewer.
        /// </summary>
        public uint MaxInstances;

        /// <summary>
        /// The most meshes in a scene: <see cref="Library.MaxMeshes"/>, unless the limit on a storage binding was
        /// lowered.
        /// </summary>
        public uint MaxMeshes;

        /// <summary><c>cullis_device_info.self_test</c> in cullis.h.</summary>
        public SelfTest SelfTest;

        private uint reserved;

        private fixed byte name[256];

        /// <summary><c>cullis_device_info.name</c> in cullis.h.</summary>
        public readonly string Name
        {
            get { fixed (byte* text = name) return Marshal.PtrToStringUTF8((IntPtr)text)!; }
        }

        /// <summary>A copy with <see cref="StructSize"/> set, as the raw layer needs it.</summary>
        public readonly DeviceInfo Sized()
        {
            DeviceInfo copy = this;
            copy.StructSize = (uint)sizeof(DeviceInfo);
            return copy;
        }
    }

    /// <summary>
    /// A frame that is about to be recorded. Many may be in flight. On a host's device, set <c>Latency</c> or
    /// call <c>Context.FramesFinished</c>: until a frame is known to have finished, its memory is not reused and
    /// its statistics do not arrive. The library's own device needs neither, nor does a host that replays and
    /// delivers every read-back.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Frame
    {
        /// <summary>The struct's <c>sizeof</c>. Only a caller of the raw layer sets it.</summary>
        public uint StructSize;

        /// <summary><c>cullis_frame.flags</c> in cullis.h.</summary>
        public FrameFlags Flags;

        /// <summary>Greater than the last frame's. Zero takes the next number; the first is 1.</summary>
        public ulong Number;

        /// <summary>
        /// If not zero: at most this many submitted frames are unfinished once this one is submitted. A host that has
        /// just waited on the oldest of N fences gives N.
        /// </summary>
        public uint Latency;

        private uint reserved;

        /// <summary>A copy with <see cref="StructSize"/> set, as the raw layer needs it.</summary>
        public readonly Frame Sized()
        {
            Frame copy = this;
            copy.StructSize = (uint)sizeof(Frame);
            return copy;
        }
    }

    /// <summary>A vertex of an enlarged leaf.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AddedVertex
    {
        /// <summary><c>cullis_added_vertex.position</c> in cullis.h.</summary>
        public Vector3 Position;

        /// <summary>The host's vertex that it is a copy of in all else.</summary>
        public uint Original;
    }

    /// <summary>Bytes of a buffer. The library touches nothing outside a range that it is lent.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct BufferRange
    {
        /// <summary>
        /// On a host's device, a <c>VkBuffer</c> with storage usage, besides what the host's draws need; or an
        /// <c>ID3D12Resource *</c> that allows unordered access, unless it is only read. On the library's own device,
        /// an id from <c>Context.CreateBuffer</c> or <c>Context.ImportBuffer</c>. Zero for none.
        /// </summary>
        public ulong Buffer;

        /// <summary>A multiple of 4.</summary>
        public ulong Offset;

        /// <summary>In bytes, and never <c>VK_WHOLE_SIZE</c>.</summary>
        public ulong Size;
    }

    /// <summary>
    /// A box before the instance's transform, and optionally a sphere about its centre. The geometry must be
    /// inside both. Every value is finite, and within 1e12.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Bounds
    {
        /// <summary><c>cullis_bounds.min</c> in cullis.h.</summary>
        public Vector3 Min;

        /// <summary><c>cullis_bounds.max</c> in cullis.h.</summary>
        public Vector3 Max;

        /// <summary>Zero takes the sphere through the box's corners.</summary>
        public float Radius;
    }

    /// <summary>A range of the host's index buffer, and the group that draws it.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Part
    {
        /// <summary>
        /// These three are copied to each command. In a part with meshlets, each meshlet's indices start that far
        /// after <c>FirstIndex</c>, and must end within <c>IndexCount</c> unless that is zero.
        /// </summary>
        public uint FirstIndex;

        /// <summary><c>cullis_part.index_count</c> in cullis.h.</summary>
        public uint IndexCount;

        /// <summary><c>cullis_part.vertex_offset</c> in cullis.h.</summary>
        public int VertexOffset;

        /// <summary>The host's number for a pipeline or material pass, under 65,536.</summary>
        public uint Group;
    }

    /// <summary>One of a mesh's discrete levels of detail.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Lod
    {
        /// <summary>
        /// How many of the mesh's parts it takes, after those of the finer LODs. The last may have none, and draw
        /// nothing.
        /// </summary>
        public uint PartCount;

        /// <summary>
        /// How far its surface is from the original, before the transform: no less than that of the LOD before. With
        /// <see cref="MeshFlags.LodsBySize"/>, the share of the viewport's height under which the mesh's sphere gets
        /// this LOD: above 0, and no more than that of the LOD before. The first LOD's is not read.
        /// </summary>
        public float Threshold;
    }

    /// <summary>
    /// Buffers that the host's GPU writes, with a value for each of some instances. Each frame's upload reads
    /// them, so record the writes before that. The ranges are only read, and may overlap, as the fields of an
    /// array of structs do. An instance whose values are not finite, or are past the limits of
    /// <see cref="InstanceData"/>, is hidden in that frame. Its transform in <c>Scene.GetBuffer</c> is then all
    /// zeros, as is that of one which <c>Alive</c> hides.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct InstanceSource
    {
        /// <summary>The struct's <c>sizeof</c>. Only a caller of the raw layer sets it.</summary>
        public uint StructSize;

        /// <summary>How <c>Transforms</c> are laid out. The last row of a 4 x 4 matrix is not read.</summary>
        public MatrixLayout Matrix;

        /// <summary>Affine matrices of floats.</summary>
        public BufferRange Transforms;

        /// <summary>Optional: <see cref="Bounds"/>, replacing the instance's or its mesh's.</summary>
        public BufferRange Bounds;

        /// <summary>
        /// Optional: <c>uint32_t</c>, which is 0 to hide the instance, and else 1 or
        /// <see cref="Library.AliveTeleported"/>.
        /// </summary>
        public BufferRange Alive;

        /// <summary>
        /// For each of those, the bytes from one value to the next: a multiple of 4. Zero means tightly packed.
        /// </summary>
        public uint TransformsStride;

        /// <summary><c>cullis_source.bounds_stride</c> in cullis.h.</summary>
        public uint BoundsStride;

        /// <summary><c>cullis_source.alive_stride</c> in cullis.h.</summary>
        public uint AliveStride;

        private uint reserved;

        /// <summary>A copy with <see cref="StructSize"/> set, as the raw layer needs it.</summary>
        public readonly InstanceSource Sized()
        {
            InstanceSource copy = this;
            copy.StructSize = (uint)sizeof(InstanceSource);
            return copy;
        }
    }

    /// <summary>
    /// Draws to write into the host's buffers. No two ranges of a call may overlap. <c>Scene.GetLayout</c> gives
    /// sizes that cannot overflow. With less, draws that do not fit are left out and the statistics say what was
    /// needed; but <c>Counts</c> must be whole, and so must <c>Commands</c> in a form that does not pack them.
    /// The meshlet forms are meant to be lent less. The list and index forms lose no meshlet as long as the
    /// visible ones fit in all.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Output
    {
        /// <summary>The struct's <c>sizeof</c>. Only a caller of the raw layer sets it.</summary>
        public uint StructSize;

        /// <summary><c>cullis_output.form</c> in cullis.h.</summary>
        public OutputForm Form;

        /// <summary><c>cullis_output.list</c> in cullis.h.</summary>
        public OutputList List;

        /// <summary><c>cullis_output.flags</c> in cullis.h.</summary>
        public OutputFlags Flags;

        /// <summary>Merges or skips groups.</summary>
        public GroupMapId GroupMap;

        /// <summary><c>cullis_output.commands</c> in cullis.h.</summary>
        public BufferRange Commands;

        /// <summary>
        /// The list: a <c>uint32_t</c> for each instance drawn, its slot or its user value, in no fixed order unless
        /// one is asked for. In the meshlet forms, a <see cref="MeshletEntry"/> for each meshlet drawn, from an
        /// offset that is a multiple of 8.
        /// </summary>
        public BufferRange Instances;

        /// <summary>
        /// In the forms that pack commands, a <c>uint32_t</c> draw count for each draw range. The compact forms can
        /// do without it: a range's unused commands are then written to draw nothing.
        /// </summary>
        public BufferRange Counts;

        /// <summary>
        /// Compact forms only, optional: two <c>uint32_t</c> for each command, its offset in the list and its batch.
        /// </summary>
        public BufferRange DrawMap;

        /// <summary>
        /// <see cref="OutputForm.MeshletIndices"/> only: three <c>uint32_t</c> for each triangle drawn. If it is
        /// short, the last meshlet may lack some. A meshlet that found no room among the entries leaves triangles
        /// with no area.
        /// </summary>
        public BufferRange Indices;

        /// <summary>
        /// Optional, in <see cref="OutputForm.Batches"/> and <see cref="OutputForm.CompactBatches"/>. For each
        /// element of <c>Instances</c>: its transform as <see cref="MatrixLayout.Rows3x4"/>, less the camera's
        /// <c>Origin</c>, and then its payload.
        /// </summary>
        public BufferRange Gathered;

        /// <summary>
        /// With <c>Gathered</c>, and in another buffer: the payloads, by slot. It is only read. A slot past its end
        /// has zeros.
        /// </summary>
        public BufferRange Payload;

        /// <summary>
        /// In the meshlet list and the visible list: the entries that one workgroup takes, at most 65,536. Zero means
        /// 1.
        /// </summary>
        public uint EntriesPerTask;

        /// <summary>The bytes of one payload: a multiple of 4, at most 1,024.</summary>
        public uint PayloadSize;

        /// <summary>
        /// In the visibility form and the visible list: leaves out the instances that are on no other layer. So one
        /// cull can list a crowd and the lights apart.
        /// </summary>
        public uint SkipLayers;

        private uint reserved;

        /// <summary>A copy with <see cref="StructSize"/> set, as the raw layer needs it.</summary>
        public readonly Output Sized()
        {
            Output copy = this;
            copy.StructSize = (uint)sizeof(Output);
            return copy;
        }
    }

    /// <summary>Bytes for each range of an output.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct OutputSizes
    {
        /// <summary><c>cullis_output_sizes.commands</c> in cullis.h.</summary>
        public ulong Commands;

        /// <summary><c>cullis_output_sizes.instances</c> in cullis.h.</summary>
        public ulong Instances;

        /// <summary><c>cullis_output_sizes.counts</c> in cullis.h.</summary>
        public ulong Counts;

        /// <summary><c>cullis_output_sizes.draw_map</c> in cullis.h.</summary>
        public ulong DrawMap;

        /// <summary><c>cullis_output_sizes.indices</c> in cullis.h.</summary>
        public ulong Indices;

        /// <summary><c>cullis_output_sizes.gathered</c> in cullis.h.</summary>
        public ulong Gathered;

        private fixed ulong reserved[2];
    }

    /// <summary><c>cullis_layout</c> in cullis.h.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Layout
    {
        /// <summary>The struct's <c>sizeof</c>. Only a caller of the raw layer sets it.</summary>
        public uint StructSize;

        /// <summary><c>cullis_layout.range_count</c> in cullis.h.</summary>
        public uint RangeCount;

        /// <summary><c>cullis_layout.batch_count</c> in cullis.h.</summary>
        public uint BatchCount;

        private uint reserved;

        /// <summary>
        /// For one form and group map, it differs whenever the sizes, ranges or batches do. It is never zero.
        /// Instances come and go without changing it until a mesh has a quarter more of them than when its batches
        /// last changed.
        /// </summary>
        public ulong Version;

        /// <summary>
        /// Sizes that cannot overflow. In the meshlet forms that is every meshlet of every instance.
        /// </summary>
        public OutputSizes Sizes;

        /// <summary>A copy with <see cref="StructSize"/> set, as the raw layer needs it.</summary>
        public readonly Layout Sized()
        {
            Layout copy = this;
            copy.StructSize = (uint)sizeof(Layout);
            return copy;
        }
    }

    /// <summary>
    /// The commands of one group and winding: one multi-draw. Its draw count is at the range's own index in
    /// <c>Counts</c>.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct DrawRange
    {
        /// <summary>After the group map.</summary>
        public uint Group;

        /// <summary><c>cullis_draw_range.flags</c> in cullis.h.</summary>
        public RangeFlags Flags;

        /// <summary><c>cullis_draw_range.first_command</c> in cullis.h.</summary>
        public uint FirstCommand;

        /// <summary>The number of commands, or where they are packed the most that there can be.</summary>
        public uint CommandCount;

        /// <summary>
        /// In the meshlet forms, the part of the list that its entries are in. In the list and index forms, ranges
        /// may share that part, and the GPU places them: a range's own start is in its <see cref="MeshletDraw"/>.
        /// </summary>
        public uint FirstEntry;

        /// <summary><c>cullis_draw_range.entry_capacity</c> in cullis.h.</summary>
        public uint EntryCapacity;
    }

    /// <summary>
    /// One ordinary part of one mesh in one winding. It exists once the mesh has had such an instance.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Batch
    {
        /// <summary><c>cullis_batch.mesh</c> in cullis.h.</summary>
        public MeshId Mesh;

        /// <summary>Among all the mesh's parts.</summary>
        public uint Part;

        /// <summary>The index of its draw range.</summary>
        public uint Range;

        /// <summary>
        /// Where its instances start in the list, and how many entries are set aside there. The parts of an LOD share
        /// theirs. <see cref="OutputForm.CompactInstances"/> does not use these.
        /// </summary>
        public uint FirstInstance;

        /// <summary><c>cullis_batch.instance_capacity</c> in cullis.h.</summary>
        public uint InstanceCapacity;

        /// <summary><c>cullis_batch.lod</c> in cullis.h.</summary>
        public uint Lod;

        /// <summary>Its own index among the layout's batches.</summary>
        public uint Index;
    }

    /// <summary><c>cullis_view_desc</c> in cullis.h.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct ViewDesc
    {
        /// <summary>The struct's <c>sizeof</c>. Only a caller of the raw layer sets it.</summary>
        public uint StructSize;

        /// <summary>
        /// The largest that the viewport will be, if known. Viewports up to this size never make a new pyramid.
        /// </summary>
        public uint MaxWidth;

        /// <summary><c>cullis_view_desc.max_height</c> in cullis.h.</summary>
        public uint MaxHeight;

        /// <summary>A copy with <see cref="StructSize"/> set, as the raw layer needs it.</summary>
        public readonly ViewDesc Sized()
        {
            ViewDesc copy = this;
            copy.StructSize = (uint)sizeof(ViewDesc);
            return copy;
        }
    }

    /// <summary>A <c>VkViewport</c>, in pixels of the depth image. Its edges are within 16,384.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Viewport
    {
        /// <summary><c>cullis_viewport.x</c> in cullis.h.</summary>
        public float X;

        /// <summary><c>cullis_viewport.y</c> in cullis.h.</summary>
        public float Y;

        /// <summary>A width or height of zero makes an empty view, whose matrices and depth are ignored.</summary>
        public float Width;

        /// <summary>Negative flips the image.</summary>
        public float Height;

        /// <summary>Both zero mean 0 to 1.</summary>
        public float MinDepth;

        /// <summary><c>cullis_viewport.max_depth</c> in cullis.h.</summary>
        public float MaxDepth;
    }

    /// <summary>The matrices and viewport that the host draws with, jitter included.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Camera
    {
        /// <summary>The struct's <c>sizeof</c>. Only a caller of the raw layer sets it.</summary>
        public uint StructSize;

        /// <summary><c>cullis_camera.flags</c> in cullis.h.</summary>
        public CameraFlags Flags;

        /// <summary>
        /// From world space, less <c>Origin</c>, to view space. Affine, and laid out as
        /// <see cref="MatrixLayout.Columns4x4"/>.
        /// </summary>
        public Matrix4x4 View;

        /// <summary>
        /// From view space to clip space, laid out likewise: perspective or orthographic, off-centre, oblique or
        /// infinite.
        /// </summary>
        public Matrix4x4 Projection;

        /// <summary>
        /// What the host subtracts from world positions before it draws: the eye, if it draws relative to the camera.
        /// </summary>
        public Double3 Origin;

        /// <summary><c>cullis_camera.viewport</c> in cullis.h.</summary>
        public Viewport Viewport;

        /// <summary>Samples a pixel: 1, 2, 4, 8 or 16. Zero means 1.</summary>
        public uint Samples;

        /// <summary>
        /// How many pixels outside its bounds anything may be drawn, as wide lines and outlines are.
        /// </summary>
        public float PixelMargin;

        /// <summary>
        /// How much nearer than its bounds anything may be drawn, in units of depth, as with a depth bias.
        /// </summary>
        public float DepthMargin;

        private uint reserved;

        /// <summary>
        /// Further planes that the host clips to, as for a mirror or a portal. In world space less <c>Origin</c>,
        /// what is drawn has a x + b y + c z + d &gt;= 0. One that is all zero is not in use.
        /// </summary>
        public PlaneArray8 ClipPlanes;

        /// <summary>
        /// Set it if your shaders write depth. That needs perspective, and a viewport whose depth range is 0 to 1.
        /// </summary>
        public DepthEncoding DepthEncoding;

        /// <summary>
        /// The w at which the encoding gives 0. It may be zero, and need not be the projection's near plane.
        /// </summary>
        public float DepthNear;

        /// <summary>The w at which it gives 1. Without an encoding, this and <c>DepthNear</c> are zero.</summary>
        public float DepthFar;

        /// <summary>
        /// For logarithmic depth only. Zero means 1. With 1 / near, the depth is log(w / near) / log(far / near).
        /// </summary>
        public float DepthFactor;

        /// <summary>A copy with <see cref="StructSize"/> set, as the raw layer needs it.</summary>
        public readonly Camera Sized()
        {
            Camera copy = this;
            copy.StructSize = (uint)sizeof(Camera);
            return copy;
        }
    }

    /// <summary>
    /// A depth image, which is only read. It must hold the camera's viewport, and last until the frame has
    /// finished.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Depth
    {
        /// <summary>The struct's <c>sizeof</c>. Only a caller of the raw layer sets it.</summary>
        public uint StructSize;

        /// <summary><c>cullis_depth.format</c> in cullis.h.</summary>
        public DepthFormat Format;

        /// <summary>
        /// On a host's device, a 2D <c>VkImageView</c> of the depth aspect, with sampled usage. On Direct3D 12, the
        /// <c>ptr</c> of the <c>D3D12_GPU_DESCRIPTOR_HANDLE</c> of a Texture2D or Texture2DMS view of the depth, in
        /// the descriptor heap that is bound to the list. On the library's own device, an id from
        /// <c>Context.CreateImage</c> or <c>Context.ImportImage</c>.
        /// </summary>
        public ulong Image;

        /// <summary>Of the whole image, at most 16,384.</summary>
        public uint Width;

        /// <summary><c>cullis_depth.height</c> in cullis.h.</summary>
        public uint Height;

        /// <summary>
        /// The image's samples a pixel: the camera's, or 1 if it was resolved to the farthest sample. Zero means 1.
        /// </summary>
        public uint Samples;

        /// <summary>
        /// On a host's Vulkan device, the <c>VkImageLayout</c> that it is in. Zero means
        /// <c>DEPTH_STENCIL_READ_ONLY_OPTIMAL</c>, or <c>SHADER_READ_ONLY_OPTIMAL</c> for R32F. The host's barrier
        /// into it must make the depth visible to compute shaders.
        /// </summary>
        public uint Layout;

        /// <summary>Which of the cull's cameras it was drawn with.</summary>
        public uint CameraIndex;

        private uint reserved;

        /// <summary>A copy with <see cref="StructSize"/> set, as the raw layer needs it.</summary>
        public readonly Depth Sized()
        {
            Depth copy = this;
            copy.StructSize = (uint)sizeof(Depth);
            return copy;
        }
    }

    /// <summary>
    /// How much detail a view gives up. An error counts by the angle that it subtends, so turning changes no
    /// level.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Detail
    {
        /// <summary>The struct's <c>sizeof</c>. Only a caller of the raw layer sets it.</summary>
        public uint StructSize;

        /// <summary>
        /// The most error, in pixels at the centre of the viewport, in any direction. Zero means 1. Towards the edges
        /// an angle covers more pixels, but never over 8 times as many are allowed.
        /// </summary>
        public float Pixels;

        /// <summary>-32 to 32. Each step up doubles the error allowed, and the sizes at which LODs change.</summary>
        public float Bias;

        /// <summary>
        /// The height that <c>Pixels</c> is counted in. Zero means the viewport's. With dynamic resolution, fix it.
        /// </summary>
        public float ReferenceHeight;

        /// <summary>
        /// 0 to 1. An instance keeps its discrete LOD until it is this share further away than a coarser one needs.
        /// </summary>
        public float Hysteresis;

        /// <summary>
        /// 0 to 1. Over this share of the distance after a discrete LOD begins, the finer one is drawn too: see
        /// <see cref="OutputFlags.Fades"/>. It takes the place of <c>Hysteresis</c>, except in meshes with meshlets,
        /// which never fade.
        /// </summary>
        public float Fade;

        /// <summary>
        /// 0 to 1. Cluster LOD forgives this share of the error that lies along the line of sight, so it is coarser
        /// where a surface faces the eye than at silhouettes: by about one level at most. The cut has no cracks.
        /// </summary>
        public float ConeBias;

        private uint reserved;

        /// <summary><c>cullis_detail.flags</c> in cullis.h.</summary>
        public DetailFlags Flags;

        /// <summary>A copy with <see cref="StructSize"/> set, as the raw layer needs it.</summary>
        public readonly Detail Sized()
        {
            Detail copy = this;
            copy.StructSize = (uint)sizeof(Detail);
            return copy;
        }
    }

    /// <summary><c>cullis_access</c> in cullis.h.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Access
    {
        /// <summary><c>cullis_access.resource</c> in cullis.h.</summary>
        public Resource Resource;

        /// <summary><c>cullis_access.flags</c> in cullis.h.</summary>
        public AccessFlags Flags;

        /// <summary>For <see cref="Resource.Buffer"/>.</summary>
        public BufferRange Range;
    }

    /// <summary>
    /// What one cull did. Each instance is counted once, under the first test that rejected it or the stage that
    /// drew it. In a scene with cells, those are tested first, and a hidden instance in one that is rejected
    /// counts as outside the frustum.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Statistics
    {
        /// <summary>The struct's <c>sizeof</c>. Only a caller of the raw layer sets it.</summary>
        public uint StructSize;

        /// <summary>Bit n is set if output n had too little room, and so lacks some draws.</summary>
        public uint Overflowed;

        /// <summary>The frame that the cull was in. Zero, as is all the rest, until a cull has finished.</summary>
        public ulong Frame;

        /// <summary>In the scene.</summary>
        public uint Instances;

        /// <summary>Hidden, on no layer that the view draws, or kept out of it by their shadow flags.</summary>
        public uint RejectedLayers;

        /// <summary>Outside their draw distances.</summary>
        public uint RejectedDistance;

        /// <summary>Outside the frustum or a clip plane, or with a shadow that cannot be seen.</summary>
        public uint RejectedFrustum;

        /// <summary>Covering no sample, or under the pixel threshold.</summary>
        public uint RejectedSize;

        /// <summary><c>cullis_statistics.rejected_occlusion</c> in cullis.h.</summary>
        public uint RejectedOcclusion;

        /// <summary><c>cullis_statistics.drawn_early</c> in cullis.h.</summary>
        public uint DrawnEarly;

        /// <summary><c>cullis_statistics.drawn_late</c> in cullis.h.</summary>
        public uint DrawnLate;

        /// <summary>Left by the early stage to the late one, which drew or rejected each.</summary>
        public uint Deferred;

        /// <summary>
        /// Instances that were read one by one. In a scene with cells, the rest were rejected with theirs.
        /// </summary>
        public uint Visited;

        /// <summary>Those of <c>RejectedOcclusion</c> that were rejected with their cells.</summary>
        public uint OccludedTogether;

        private uint reused;

        /// <summary>
        /// True if <see cref="CullFlags.Unchanged"/> took effect. The counts are then those of the cull whose result
        /// it is.
        /// </summary>
        public bool Reused { readonly get => reused != 0; set => reused = value ? 1u : 0; }

        /// <summary><c>cullis_statistics.meshlets_drawn_early</c> in cullis.h.</summary>
        public uint MeshletsDrawnEarly;

        /// <summary><c>cullis_statistics.meshlets_drawn_late</c> in cullis.h.</summary>
        public uint MeshletsDrawnLate;

        /// <summary>Of the meshlets drawn, modulo 2^32.</summary>
        public uint MeshletTriangles;

        /// <summary>Meshlets that were tested one by one and rejected.</summary>
        public uint MeshletsRejectedLod;

        /// <summary><c>cullis_statistics.meshlets_rejected_frustum</c> in cullis.h.</summary>
        public uint MeshletsRejectedFrustum;

        /// <summary><c>cullis_statistics.meshlets_rejected_cone</c> in cullis.h.</summary>
        public uint MeshletsRejectedCone;

        /// <summary><c>cullis_statistics.meshlets_rejected_size</c> in cullis.h.</summary>
        public uint MeshletsRejectedSize;

        /// <summary><c>cullis_statistics.meshlets_rejected_occlusion</c> in cullis.h.</summary>
        public uint MeshletsRejectedOcclusion;

        /// <summary>
        /// Meshlets under the nodes of a tree that were behind other things, modulo 2^32. With cluster LOD, some may
        /// not be in the cut. With <c>MeshletsRejectedOcclusion</c>, it is what occlusion saved within the instances
        /// that were drawn.
        /// </summary>
        public uint MeshletsOccludedTogether;

        /// <summary>
        /// The <c>MeshletBudget</c> that the cull could use. If that is more than it had, it took a slower way, and
        /// this may still be too low.
        /// </summary>
        public uint MeshletBudgetNeeded;

        /// <summary>
        /// With <see cref="CullFlags.Weigh"/>: of the instances that were drawn, and of those that two-phase
        /// occlusion hid, which is what it saved. Each counts whole and at full detail.
        /// </summary>
        public ulong TrianglesDrawn;

        /// <summary><c>cullis_statistics.triangles_occluded</c> in cullis.h.</summary>
        public ulong TrianglesOccluded;

        /// <summary>Scene data sent to the GPU in that frame.</summary>
        public ulong UploadedBytes;

        /// <summary>GPU times in nanoseconds, if the frame had <see cref="FrameFlags.Timed"/>.</summary>
        public ulong UploadNs;

        /// <summary>Of fitting spheres and cells to what changed, which <c>UploadNs</c> leaves out.</summary>
        public ulong UpkeepNs;

        /// <summary><c>cullis_statistics.early_ns</c> in cullis.h.</summary>
        public ulong EarlyNs;

        /// <summary><c>cullis_statistics.pyramid_ns</c> in cullis.h.</summary>
        public ulong PyramidNs;

        /// <summary><c>cullis_statistics.late_ns</c> in cullis.h.</summary>
        public ulong LateNs;

        /// <summary>Of the meshlet passes of both stages, which <c>EarlyNs</c> and <c>LateNs</c> leave out.</summary>
        public ulong MeshletsNs;

        /// <summary>What occlusion cost: the pyramids, and the late stage with its meshlet passes.</summary>
        public ulong OcclusionNs;

        /// <summary>The least sizes with which each output would have held its draws.</summary>
        public OutputSizesArray8 Needed;

        /// <summary>A copy with <see cref="StructSize"/> set, as the raw layer needs it.</summary>
        public readonly Statistics Sized()
        {
            Statistics copy = this;
            copy.StructSize = (uint)sizeof(Statistics);
            return copy;
        }
    }

    /// <summary>The fate of an instance in one cull, and the numbers that the tests compared.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Explanation
    {
        /// <summary>The struct's <c>sizeof</c>. Only a caller of the raw layer sets it.</summary>
        public uint StructSize;

        /// <summary><c>cullis_explanation.fate</c> in cullis.h.</summary>
        public Fate Fate;

        /// <summary>The frame that the cull was in. Zero, as is all the rest, until there is an answer.</summary>
        public ulong Frame;

        /// <summary><c>cullis_explanation.flags</c> in cullis.h.</summary>
        public ExplanationFlags Flags;

        /// <summary>The one of the cull's cameras that the numbers are for.</summary>
        public uint CameraIndex;

        /// <summary>From the eye to the instance's origin.</summary>
        public float Distance;

        /// <summary>
        /// The plane that its bounds reach least far inside: left, right, top, bottom, far and near from 0 to 5, then
        /// the camera's clip planes that are in use, then those around the casters whose shadows can be seen.
        /// </summary>
        public uint Plane;

        /// <summary>How far inside, in world units. It is negative outside.</summary>
        public float PlaneDistance;

        /// <summary>
        /// The least x and y of its box, then the greatest, in pixels from the viewport's first, with the margins.
        /// </summary>
        public Vector4 Rectangle;

        /// <summary>The nearest depth of its bounds, and the farthest in the pyramid under them.</summary>
        public float NearestDepth;

        /// <summary><c>cullis_explanation.occluder_depth</c> in cullis.h.</summary>
        public float OccluderDepth;

        private uint reserved;

        /// <summary>A copy with <see cref="StructSize"/> set, as the raw layer needs it.</summary>
        public readonly Explanation Sized()
        {
            Explanation copy = this;
            copy.StructSize = (uint)sizeof(Explanation);
            return copy;
        }
    }

    /// <summary>One level of a pyramid, as an image.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct PyramidLevel
    {
        /// <summary>The struct's <c>sizeof</c>. Only a caller of the raw layer sets it.</summary>
        public uint StructSize;

        /// <summary><c>cullis_pyramid_level.width</c> in cullis.h.</summary>
        public uint Width;

        /// <summary><c>cullis_pyramid_level.height</c> in cullis.h.</summary>
        public uint Height;

        /// <summary>The pixels along a texel's side. Texel (0, 0) starts at the viewport's first pixel.</summary>
        public uint TexelSize;

        /// <summary>How many levels the pyramid has.</summary>
        public uint Levels;

        /// <summary>A copy with <see cref="StructSize"/> set, as the raw layer needs it.</summary>
        public readonly PyramidLevel Sized()
        {
            PyramidLevel copy = this;
            copy.StructSize = (uint)sizeof(PyramidLevel);
            return copy;
        }
    }

    /// <summary>A page in a list.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Page
    {
        /// <summary><c>cullis_page.mesh</c> in cullis.h.</summary>
        public MeshId Mesh;

        /// <summary>Its number in that mesh.</summary>
        public uint Number;

        /// <summary>
        /// The error on the screen that it removes, over the error that the view accepts: at full detail, in pixels.
        /// It is at least that of each page that needs it. Zero if none of the views needs it.
        /// </summary>
        public float Priority;

        /// <summary>
        /// The last frame in which it was needed by a view whose pages have been listed. Zero if there is none.
        /// </summary>
        public ulong Frame;

        /// <summary>What it was loaded with. Zero if it is wanted.</summary>
        public ulong UserValue;
    }

    /// <summary>A 2D <c>VkImage</c> of the native device, with one layer and sampled usage.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct NativeImage
    {
        /// <summary>The struct's <c>sizeof</c>. Only a caller of the raw layer sets it.</summary>
        public uint StructSize;

        /// <summary>D24 without stencil is <c>X8_D24_UNORM_PACK32</c>.</summary>
        public DepthFormat Format;

        /// <summary><c>cullis_native_image.vk_image</c> in cullis.h.</summary>
        public ulong VkImage;

        /// <summary><c>cullis_native_image.width</c> in cullis.h.</summary>
        public uint Width;

        /// <summary><c>cullis_native_image.height</c> in cullis.h.</summary>
        public uint Height;

        /// <summary>Zero means 1.</summary>
        public uint Samples;

        private uint stencil;

        /// <summary>True if the format has a stencil aspect too.</summary>
        public bool Stencil { readonly get => stencil != 0; set => stencil = value ? 1u : 0; }

        /// <summary>A copy with <see cref="StructSize"/> set, as the raw layer needs it.</summary>
        public readonly NativeImage Sized()
        {
            NativeImage copy = this;
            copy.StructSize = (uint)sizeof(NativeImage);
            return copy;
        }
    }

    /// <summary>The Vulkan objects under the library's own device. They stay the library's.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct NativeDevice
    {
        /// <summary>The struct's <c>sizeof</c>. Only a caller of the raw layer sets it.</summary>
        public uint StructSize;

        /// <summary><c>cullis_native_device.queue_family</c> in cullis.h.</summary>
        public uint QueueFamily;

        /// <summary><c>cullis_native_device.instance</c> in cullis.h.</summary>
        public IntPtr Instance;

        /// <summary><c>cullis_native_device.physical_device</c> in cullis.h.</summary>
        public IntPtr PhysicalDevice;

        /// <summary><c>cullis_native_device.device</c> in cullis.h.</summary>
        public IntPtr Device;

        /// <summary>
        /// The host may submit to it, though not during a call into the library. It orders its commands against the
        /// library's with a full barrier at the start and the end of each submission.
        /// </summary>
        public IntPtr Queue;

        /// <summary><c>cullis_native_device.get_instance_proc_addr</c> in cullis.h.</summary>
        public IntPtr GetInstanceProcAddr;

        /// <summary>A copy with <see cref="StructSize"/> set, as the raw layer needs it.</summary>
        public readonly NativeDevice Sized()
        {
            NativeDevice copy = this;
            copy.StructSize = (uint)sizeof(NativeDevice);
            return copy;
        }
    }

    /// <summary>A row of a kernel's binding table.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct BindingInfo
    {
        /// <summary>The struct's <c>sizeof</c>. Only a caller of the raw layer sets it.</summary>
        public uint StructSize;

        /// <summary><c>cullis_binding_info.access</c> in cullis.h.</summary>
        public BindingUse Access;

        /// <summary>The bytes of a uniform buffer, and else zero.</summary>
        public uint UniformSize;

        private fixed byte name[64];

        /// <summary>The name of its variable in WGSL. HLSL and MSL add to a name that is reserved there.</summary>
        public readonly string Name
        {
            get { fixed (byte* text = name) return Marshal.PtrToStringUTF8((IntPtr)text)!; }
        }

        /// <summary>A copy with <see cref="StructSize"/> set, as the raw layer needs it.</summary>
        public readonly BindingInfo Sized()
        {
            BindingInfo copy = this;
            copy.StructSize = (uint)sizeof(BindingInfo);
            return copy;
        }
    }

    /// <summary>
    /// The Direct3D 12 or Metal objects under the library's own device. No reference is added to them.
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

    /// <summary>A 2D texture of that device, with one layer, that shaders can read.</summary>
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

    /// <summary>Laid out as <c>meshopt_Meshlet</c>.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Meshlet
    {
        /// <summary>Its first element of <c>Vertices</c>.</summary>
        public uint VertexOffset;

        /// <summary>Its first byte of <c>Triangles</c>, and its first index among the part's.</summary>
        public uint TriangleOffset;

        /// <summary>At most 256.</summary>
        public uint VertexCount;

        /// <summary>1 to <see cref="Library.MaxMeshletTriangles"/>.</summary>
        public uint TriangleCount;
    }

    /// <summary>
    /// Meshlets that were simplified together, with their border held still. Laid out as meshoptimizer's
    /// <c>clodBounds</c>.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct LodGroup
    {
        /// <summary>
        /// The sphere from which distance is measured. It is grown to hold those of the finer groups.
        /// </summary>
        public Vector3 Center;

        /// <summary><c>cullis_lod_group.radius</c> in cullis.h.</summary>
        public float Radius;

        /// <summary>
        /// How far the simplified surface is from the original, before the transform. It is no less than that of a
        /// finer group. <c>FLT_MAX</c> or infinity says that the group was not simplified.
        /// </summary>
        public float Error;
    }

    /// <summary>An element of <c>Instances</c> in the meshlet forms.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct MeshletEntry
    {
        /// <summary>The slot, or its user value.</summary>
        public uint Instance;

        /// <summary>The meshlet's index in its part, plus the part's <c>FirstId</c>.</summary>
        public uint Meshlet;
    }

    /// <summary>
    /// An element of <c>Commands</c> in <see cref="OutputForm.MeshletList"/>: the two ways to draw a range's
    /// entries.
    /// </summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct MeshletDraw
    {
        /// <summary>
        /// A <c>VkDrawIndirectCommand</c>, for vertex pulling: an instance an entry, each with the corners of the
        /// range's largest meshlet.
        /// </summary>
        public uint VertexCount;

        /// <summary><c>cullis_meshlet_draw.entry_count</c> in cullis.h.</summary>
        public uint EntryCount;

        /// <summary><c>cullis_meshlet_draw.first_vertex</c> in cullis.h.</summary>
        public uint FirstVertex;

        /// <summary><c>cullis_meshlet_draw.first_instance</c> in cullis.h.</summary>
        public uint FirstInstance;

        /// <summary>
        /// A <c>VkDrawMeshTasksIndirectCommandEXT</c>. Past 65,535 workgroups it has rows, and the last few may have
        /// no entry.
        /// </summary>
        public UIntArray3 TaskCounts;

        /// <summary>Where the range's entries start. It can differ from one stage to the next.</summary>
        public uint FirstEntry;
    }

    /// <summary>The <c>Commands</c> of <see cref="OutputForm.VisibleList"/>.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct VisibleDispatch
    {
        /// <summary>
        /// A <c>VkDispatchIndirectCommand</c>. Past 65,535 workgroups it has rows, and the last few may have no
        /// entry.
        /// </summary>
        public UIntArray3 Workgroups;

        /// <summary>The entries of the list.</summary>
        public uint Count;
    }

    /// <summary>An array of 8, held in place.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct PlaneArray8
    {
        /// <summary>How many there are.</summary>
        public const int Length = 8;

        private Plane item0, item1, item2, item3, item4, item5, item6, item7;

        /// <summary>One of them.</summary>
        public Plane this[int index]
        {
            readonly get { fixed (Plane* items = &item0) return items[Checked(index)]; }
            set { fixed (Plane* items = &item0) items[Checked(index)] = value; }
        }

        private static int Checked(int index) =>
            index >= 0 && index < Length ? index : throw new IndexOutOfRangeException();
    }

    /// <summary>An array of 8, held in place.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct OutputSizesArray8
    {
        /// <summary>How many there are.</summary>
        public const int Length = 8;

        private OutputSizes item0, item1, item2, item3, item4, item5, item6, item7;

        /// <summary>One of them.</summary>
        public OutputSizes this[int index]
        {
            readonly get { fixed (OutputSizes* items = &item0) return items[Checked(index)]; }
            set { fixed (OutputSizes* items = &item0) items[Checked(index)] = value; }
        }

        private static int Checked(int index) =>
            index >= 0 && index < Length ? index : throw new IndexOutOfRangeException();
    }

    /// <summary>An array of 3, held in place.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe struct UIntArray3
    {
        /// <summary>How many there are.</summary>
        public const int Length = 3;

        private uint item0, item1, item2;

        /// <summary>One of them.</summary>
        public uint this[int index]
        {
            readonly get { fixed (uint* items = &item0) return items[Checked(index)]; }
            set { fixed (uint* items = &item0) items[Checked(index)] = value; }
        }

        private static int Checked(int index) =>
            index >= 0 && index < Length ? index : throw new IndexOutOfRangeException();
    }
}
