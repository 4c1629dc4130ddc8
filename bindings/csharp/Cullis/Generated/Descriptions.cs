// Generated from cullis.h by scripts/csharp-bindings. Do not edit.
#nullable enable

using System;
using System.Numerics;
using System.Runtime.InteropServices;
using Cullis.Interop;

namespace Cullis
{
    /// <summary>
    /// The host's Vulkan device: 1.1 or later, with 8 storage buffers a stage and no feature or extension
    /// required. If <c>vulkanMemoryModel</c> is enabled, <c>vulkanMemoryModelDeviceScope</c> must be too, for the
    /// kernels' atomics. It must outlive the context.
    /// </summary>
    [StructLayout(LayoutKind.Auto)]
    public unsafe partial struct VulkanDesc
    {
        /// <summary><c>cullis_vulkan.enabled</c> in cullis.h.</summary>
        public VulkanFlags Enabled;

        /// <summary>A <c>VkInstance</c> created for API version 1.1 or later.</summary>
        public IntPtr Instance;

        /// <summary><c>cullis_vulkan.physical_device</c> in cullis.h.</summary>
        public IntPtr PhysicalDevice;

        /// <summary><c>cullis_vulkan.device</c> in cullis.h.</summary>
        public IntPtr Device;

        /// <summary><c>vkGetInstanceProcAddr</c>. Every other Vulkan function is loaded through it.</summary>
        public IntPtr GetInstanceProcAddr;

        /// <summary>
        /// Each queue family that stages are recorded for, or that reads the transforms. At least one.
        /// </summary>
        public ReadOnlyMemory<uint> QueueFamilies;

        /// <summary>Optional: a <c>VkPipelineCache</c> that outlives the context.</summary>
        public ulong PipelineCache;

        private readonly cullis_vulkan Numbers() => new cullis_vulkan
        {
            size = (uint)sizeof(cullis_vulkan),
            enabled = Enabled,
            instance = Instance,
            physical_device = PhysicalDevice,
            device = Device,
            get_instance_proc_addr = GetInstanceProcAddr,
            pipeline_cache = PipelineCache,
        };
    }

    /// <summary>
    /// The host's Direct3D 12 device, of any feature level. The library uses its first node. A stage needs each
    /// resource in the state below, and leaves it in that state. A buffer that is still in the common state, as
    /// each is at the start of a submission, will do too. On a compute list, leave out the states that only a
    /// direct list has: <c>INDEX_BUFFER</c> and <c>PIXEL_SHADER_RESOURCE</c>. - The buffers of outputs, payloads,
    /// sources and copies of a pyramid: <c>D3D12_RESOURCE_STATE_GENERIC_READ</c>. That serves every draw, so they
    /// need no barrier of the host's. - The same with <see cref="ContextFlags.HostBarriers"/>:
    /// <c>D3D12_RESOURCE_STATE_UNORDERED_ACCESS</c> if the stage writes any range of the buffer, and else a state
    /// with <c>D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE</c>. - Depth: a state with
    /// <c>D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE</c>. - The buffers from <c>Scene.GetBuffer</c>:
    /// <c>D3D12_RESOURCE_STATE_ALL_SHADER_RESOURCE</c> with <c>D3D12_RESOURCE_STATE_COPY_SOURCE</c>, with or
    /// without <see cref="ContextFlags.HostBarriers"/>. Do not transition them.
    /// </summary>
    [StructLayout(LayoutKind.Auto)]
    public unsafe partial struct D3d12Desc
    {
        /// <summary><c>cullis_d3d12.flags</c> in cullis.h.</summary>
        public D3d12Flags Flags;

        /// <summary>An <c>ID3D12Device *</c>. The context holds a reference to it.</summary>
        public IntPtr Device;

        /// <summary>From <c>ID3D12CommandQueue::GetTimestampFrequency</c>. With zero, frames are not timed.</summary>
        public ulong TimestampFrequency;

        private readonly cullis_d3d12 Numbers() => new cullis_d3d12
        {
            size = (uint)sizeof(cullis_d3d12),
            flags = Flags,
            device = Device,
            timestamp_frequency = TimestampFrequency,
        };
    }

    /// <summary><c>cullis_context_desc</c> in cullis.h.</summary>
    [StructLayout(LayoutKind.Auto)]
    public unsafe partial struct ContextDesc
    {
        /// <summary><c>cullis_context_desc.flags</c> in cullis.h.</summary>
        public ContextFlags Flags;

        /// <summary>
        /// The device to record for. If this, <c>D3d12</c> and <c>Replay</c> are null, the library opens one of its
        /// own and submits each stage to it at once.
        /// </summary>
        public VulkanDesc? Vulkan;

        /// <summary>
        /// Or the device on which the host will replay each stage: see <c>Replayer.Run</c>. No graphics API is
        /// loaded.
        /// </summary>
        public ReplayDesc? Replay;

        /// <summary>
        /// If not zero, lowers the device's limit on the bytes of a storage binding. At least 131,072.
        /// </summary>
        public ulong MaxBindingBytes;

        /// <summary>If not zero, lowers the device's limit on the workgroups of a one-dimensional dispatch.</summary>
        public uint MaxWorkgroups;

        /// <summary>The slots from which a scene keeps cells. Zero means 65,537, and UINT32_MAX never.</summary>
        public uint CellThreshold;

        /// <summary>In place of <c>Vulkan</c>: a Direct3D 12 device to record for.</summary>
        public D3d12Desc? D3d12;

        private readonly cullis_context_desc Numbers() => new cullis_context_desc
        {
            size = (uint)sizeof(cullis_context_desc),
            flags = Flags,
            max_binding_bytes = MaxBindingBytes,
            max_workgroups = MaxWorkgroups,
            cell_threshold = CellThreshold,
        };
    }

    /// <summary>
    /// Something that a vertex has beside its position, such as a normal or texture coordinates.
    /// </summary>
    [StructLayout(LayoutKind.Auto)]
    public unsafe partial struct BuildAttribute
    {
        /// <summary><c>cullis_build_attribute.flags</c> in cullis.h.</summary>
        public AttributeFlags Flags;

        /// <summary>How much a change in it counts as error. About 0.5 suits unit normals. Zero ignores it.</summary>
        public float Weight;

        private readonly cullis_build_attribute Numbers() => new cullis_build_attribute
        {
            size = (uint)sizeof(cullis_build_attribute),
            flags = Flags,
            weight = Weight,
        };
    }

    /// <summary>A mesh to split into meshlets. Vertices that no index names are not read.</summary>
    [StructLayout(LayoutKind.Auto)]
    public unsafe partial struct BuildDesc
    {
        /// <summary><c>cullis_build_desc.flags</c> in cullis.h.</summary>
        public BuildFlags Flags;

        /// <summary><c>float[3]</c>, finite and within 1e10.</summary>
        public StridedMemory<Vector3> Positions;

        /// <summary>Three for each of 1 to 2^26 triangles.</summary>
        public StridedMemory<uint> Indices;

        /// <summary>In a meshlet, up to <see cref="Library.MaxMeshletTriangles"/>. Zero means 64.</summary>
        public uint MaxTriangles;

        /// <summary>In a meshlet, 3 to 256. Zero means as many as its triangles, but 64 to 256.</summary>
        public uint MaxVertices;

        /// <summary>With LOD: what simplifying should preserve.</summary>
        public ReadOnlyMemory<BuildAttribute> Attributes;

        /// <summary>
        /// With LOD, unless it is zero: groups the meshlets into pages for streaming. A page has at most this many
        /// triangles, unless it is a single LOD group.
        /// </summary>
        public uint PageTriangles;

        private readonly cullis_build_desc Numbers() => new cullis_build_desc
        {
            size = (uint)sizeof(cullis_build_desc),
            flags = Flags,
            max_triangles = MaxTriangles,
            max_vertices = MaxVertices,
            page_triangles = PageTriangles,
        };
    }

    /// <summary>
    /// The meshlets of one part. Give <c>Meshlets</c> or <c>IndexRanges</c>, and <c>Spheres</c> or
    /// <c>Positions</c>.
    /// </summary>
    [StructLayout(LayoutKind.Auto)]
    public unsafe partial struct MeshletData
    {
        /// <summary><c>cullis_meshlets.flags</c> in cullis.h.</summary>
        public MeshletsFlags Flags;

        /// <summary>
        /// The output lists hold this plus a meshlet's index, so that it can index an array of all the host's
        /// meshlets.
        /// </summary>
        public uint FirstId;

        /// <summary><see cref="Meshlet"/>: meshlets with vertices of their own.</summary>
        public StridedMemory<Meshlet> Meshlets;

        /// <summary>With <c>Meshlets</c>: the index in <c>Positions</c> of each of their vertices.</summary>
        public StridedMemory<uint> Vertices;

        /// <summary>
        /// With <c>Meshlets</c>: three of a meshlet's vertices for each triangle.
        /// <see cref="OutputForm.MeshletIndices"/> writes these, so they are kept on the GPU.
        /// </summary>
        public StridedMemory<byte> Triangles;

        /// <summary>
        /// <c>uint32_t[2]</c>: meshlets that are ranges of the part's indices. The first, counted from the part's,
        /// and how many.
        /// </summary>
        public StridedMemory<IndexRange> IndexRanges;

        /// <summary>
        /// The part's indices. They are read only with <c>Positions</c>, to find the triangles of <c>IndexRanges</c>.
        /// </summary>
        public StridedMemory<uint> Indices;

        /// <summary>
        /// <c>float[3]</c>: the vertices, from which spheres and cones that are left out are computed, and given
        /// cones checked.
        /// </summary>
        public StridedMemory<Vector3> Positions;

        /// <summary>
        /// <c>float[4]</c>: a centre and a radius. In <c>meshopt_Bounds</c> it starts at <c>Center</c>.
        /// </summary>
        public StridedMemory<Vector4> Spheres;

        /// <summary>
        /// <c>float[4]</c>: an axis, and the sine of the greatest angle from it to the front of a triangle. A zero
        /// axis, or a sine of 1 or more, is no cone. In <c>meshopt_Bounds</c> it starts at <c>cone_axis</c>; the apex
        /// is not needed. The cone test is exact for the builder's cones with its spheres. Their last bits say how
        /// thin the triangles are, so store the floats as they are. It is also exact with <c>Positions</c> and the
        /// triangles. Otherwise a cone is your promise that its meshlet draws nothing from behind, though snapping
        /// can turn a sliver over.
        /// </summary>
        public StridedMemory<Vector4> Cones;

        /// <summary>
        /// <see cref="LodGroup"/>: the groups of a cluster LOD graph, in any order. It is at most 64 levels deep.
        /// </summary>
        public StridedMemory<LodGroup> LodGroups;

        /// <summary>
        /// <c>uint32_t</c> for each meshlet: the LOD group that it is in, whose simplification replaces it.
        /// </summary>
        public StridedMemory<uint> Parents;

        /// <summary>
        /// <c>uint32_t</c> for each meshlet: the LOD group whose simplification made it, or
        /// <see cref="Library.NoLodGroup"/> at full detail.
        /// </summary>
        public StridedMemory<uint> Sources;

        /// <summary>
        /// With <see cref="MeshFlags.Streamed"/>: the first meshlet of each page, from 0 upwards. A page holds whole
        /// LOD groups. A meshlet is in no later page than its source's meshlets, and one without a parent is in the
        /// first.
        /// </summary>
        public StridedMemory<uint> Pages;

        private readonly cullis_meshlets Numbers() => new cullis_meshlets
        {
            size = (uint)sizeof(cullis_meshlets),
            flags = Flags,
            first_id = FirstId,
        };
    }

    /// <summary><c>cullis_mesh_desc</c> in cullis.h.</summary>
    [StructLayout(LayoutKind.Auto)]
    public unsafe ref partial struct MeshDesc
    {
        /// <summary><c>cullis_mesh_desc.flags</c> in cullis.h.</summary>
        public MeshFlags Flags;

        /// <summary>Holds every vertex of every part.</summary>
        public Bounds Bounds;

        /// <summary>
        /// How far a vertex shader may move a vertex out of the bounds (wind), before the transform. It widens the
        /// spheres of meshlets too, and turns their cones off.
        /// </summary>
        public float Margin;

        /// <summary>With none it draws nothing, and its instances are only culled, as lights and decals are.</summary>
        public StridedSpan<Part> Parts;

        /// <summary>Finest first, sharing out all the parts. With none, the parts make one LOD.</summary>
        public StridedSpan<Lod> Lods;

        /// <summary>
        /// Null, or one for each part. A part with meshlets is drawn by the meshlet forms, and any other by the rest.
        /// </summary>
        public ReadOnlySpan<MeshletData> Meshlets;

        private readonly cullis_mesh_desc Numbers() => new cullis_mesh_desc
        {
            size = (uint)sizeof(cullis_mesh_desc),
            flags = Flags,
            bounds = Bounds,
            margin = Margin,
        };
    }

    /// <summary>Values for some instances. Only the arrays that are given are set.</summary>
    [StructLayout(LayoutKind.Auto)]
    public unsafe ref partial struct InstanceData
    {
        /// <summary><see cref="MeshId"/>. A new instance needs one.</summary>
        public StridedSpan<MeshId> Meshes;

        /// <summary>
        /// Any affine matrices of floats; the identity at first. Translations are within 1e18, and the rest within
        /// 1e12.
        /// </summary>
        public TransformSpan Transforms;

        /// <summary>
        /// <c>double[3]</c>, replacing the transforms' translations and keeping about 48 bits. Takes 12 more bytes a
        /// slot.
        /// </summary>
        public StridedSpan<Double3> Translations;

        /// <summary><c>uint32_t</c>, a bit for each layer that the instance is on; 1 at first.</summary>
        public StridedSpan<uint> Layers;

        /// <summary><c>uint32_t</c> of <see cref="InstanceFlags"/> flags; none at first.</summary>
        public StridedSpan<InstanceFlags> Flags;

        /// <summary>
        /// <c>uint32_t</c>, what the output lists hold for the instance; its slot at first. Takes 4 more bytes a
        /// slot.
        /// </summary>
        public StridedSpan<uint> UserValues;

        /// <summary>
        /// <see cref="Bounds"/>, replacing the mesh's bounds and margin (skinning). Such an instance's meshlets take
        /// no test of their own. Takes 28 more bytes a slot.
        /// </summary>
        public StridedSpan<Bounds> Bounds;

        /// <summary>
        /// <c>float[2]</c>: it is drawn while its origin is at least the first distance from the eye, and less than
        /// the second. A second of zero is no limit. Both are zero at first. Takes 8 more bytes a slot.
        /// </summary>
        public StridedSpan<Vector2> Distances;

        /// <summary><c>cullis_instance_data.reset</c> in cullis.h.</summary>
        public ResetFlags Reset;

        /// <summary>
        /// <c>double[3]</c>: a point in the world that <c>Distances</c> are measured from, in place of the instance's
        /// origin. Instances with the same point swap in the same frame, as a proxy and its children must. Takes 24
        /// more bytes a slot.
        /// </summary>
        public StridedSpan<Double3> DistanceOrigins;

        /// <summary>
        /// <c>int32_t</c>, added to the part's <c>VertexOffset</c> in each command that draws one instance; 0 at
        /// first. In the other forms the shader adds it: see <see cref="Column.VertexOffsets"/>. Takes 4 more bytes a
        /// slot.
        /// </summary>
        public StridedSpan<int> VertexOffsets;

        private readonly cullis_instance_data Numbers() => new cullis_instance_data
        {
            size = (uint)sizeof(cullis_instance_data),
            reset = Reset,
        };
    }

    /// <summary>
    /// What makes a view a shadow view. It draws the instances that cast shadows. Without perspective it keeps
    /// those before its near plane too, which the host clamps onto it.
    /// </summary>
    [StructLayout(LayoutKind.Auto)]
    public unsafe partial struct Shadow
    {
        /// <summary><c>cullis_shadow.flags</c> in cullis.h.</summary>
        public ShadowFlags Flags;

        /// <summary>
        /// The camera that sees the shadows. LODs and draw distances are as it would have them, and a caster is
        /// dropped if its shadow cannot fall in that frustum. For a cascade, its near and far planes may be those of
        /// the slice. If null, the light's own camera chooses the LODs.
        /// </summary>
        public Camera? Viewer;

        /// <summary>
        /// How far from a point's own place in the shadow map the host's filter reads, in texels along either axis.
        /// </summary>
        public float FilterRadius;

        /// <summary>
        /// How far the host moves a point before it looks it up, as with a normal offset, in world units.
        /// </summary>
        public float ReceiverMargin;

        private readonly cullis_shadow Numbers() => new cullis_shadow
        {
            size = (uint)sizeof(cullis_shadow),
            flags = Flags,
            filter_radius = FilterRadius,
            receiver_margin = ReceiverMargin,
        };
    }

    /// <summary>One cull of a view. The same struct serves the frame's early and late stages.</summary>
    [StructLayout(LayoutKind.Auto)]
    public unsafe partial struct Cull
    {
        /// <summary><c>cullis_cull.flags</c> in cullis.h.</summary>
        public CullFlags Flags;

        /// <summary><c>cullis_cull.view</c> in cullis.h.</summary>
        public View View;

        /// <summary>
        /// One or several. With several, as for two eyes or one list for all lights, the outputs hold what any of
        /// them sees, each thing once. Each has a pyramid. LODs are the finest that any of them needs. Draw distances
        /// and depth order go by the first.
        /// </summary>
        public OneOrMany<Camera> Cameras;

        /// <summary>
        /// One or several. Two-phase occlusion needs both phases: a <see cref="OutputList.Early"/> output and a
        /// <see cref="OutputList.Late"/> one, for the ordinary parts and likewise for the meshlets.
        /// </summary>
        public OneOrMany<Output> Outputs;

        /// <summary>
        /// For the late stage: one or several, each drawn with the camera that it names. Null if occlusion is off, or
        /// <c>View.BuildPyramid</c> has built every camera's pyramid since the early stage.
        /// </summary>
        public OneOrMany<Depth> Depths;

        /// <summary><c>cullis_cull.occlusion</c> in cullis.h.</summary>
        public Occlusion Occlusion;

        /// <summary>An instance is drawn if it is on some layer that is not in this mask.</summary>
        public uint SkipLayers;

        /// <summary>
        /// Lossy unless zero: drops an instance whose box is under this many pixels both across and down.
        /// </summary>
        public float MinPixels;

        /// <summary>
        /// The capacity of the view's work queues, in spans of up to 32 meshlets. With too few the cull takes longer,
        /// and loses nothing. Zero means as many as the largest meshlet output has entries, and at least 65,536; four
        /// times that with sorting. At most 2^24. A span takes at most 70 bytes, or 140 with sorting. The view sets
        /// aside no more than the scene can use, and up to that, 38 bytes (or 110) for each entry that its outputs
        /// hold beyond the budget.
        /// </summary>
        public uint MeshletBudget;

        /// <summary>Lossy unless null, which draws every mesh at full detail.</summary>
        public Detail? Detail;

        /// <summary>Null unless it is a shadow view.</summary>
        public Shadow? Shadow;

        private readonly cullis_cull Numbers() => new cullis_cull
        {
            size = (uint)sizeof(cullis_cull),
            flags = Flags,
            occlusion = Occlusion,
            skip_layers = SkipLayers,
            min_pixels = MinPixels,
            meshlet_budget = MeshletBudget,
        };
    }

    /// <summary>Where a page is, and what it holds.</summary>
    [StructLayout(LayoutKind.Auto)]
    public unsafe ref partial struct PageDesc
    {
        /// <summary>
        /// One for a page of meshlets, and for a discrete LOD as many as it has. They say where its indices and
        /// vertices are now. The groups stay those that the mesh was created with.
        /// </summary>
        public StridedSpan<Part> Parts;

        /// <summary>
        /// Null, or one for each part. For a page of meshlets it is as <c>MeshletData.GetPage</c> gives it:
        /// <c>Triangles</c>, <c>Indices</c> and <c>Vertices</c> start at the lowest offset of any of its meshlets,
        /// and so does the part's <c>FirstIndex</c>. <c>FirstId</c> is the id of its first meshlet.
        /// </summary>
        public ReadOnlySpan<MeshletData> Meshlets;

        /// <summary>Comes back with the page in each list, as the host's slot for it might.</summary>
        public ulong UserValue;

        private readonly cullis_page_desc Numbers() => new cullis_page_desc
        {
            size = (uint)sizeof(cullis_page_desc),
            user_value = UserValue,
        };
    }
}
