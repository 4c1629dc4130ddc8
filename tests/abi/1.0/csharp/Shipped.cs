// Stands for an assembly that shipped with 1.0, and uses nothing of the current bindings. It is frozen: if it stops
// passing, mend the native library.
using System;
using System.Linq;
using System.Numerics;
using System.Runtime.InteropServices;
using static Abi;

internal static unsafe class Shipped
{
    private const uint Side = 64, Untouched = 0xa5a5a5a5;

    private static void Main()
    {
        Expect("the major version", cullis_version() >> 16, 1u);
        IntPtr context, scene, view;
        var desc = new ContextDesc { size = (uint)sizeof(ContextDesc) };
        Check(cullis_context_create(&desc, &context));
        Check(cullis_scene_create(context, &scene));
        Check(cullis_view_create(scene, null, &view));

        var part = new Part { first_index = 6, index_count = 36, vertex_offset = -2 };
        var mesh = new MeshDesc { size = (uint)sizeof(MeshDesc), min = -Vector3.One, max = Vector3.One };
        mesh.parts = &part;
        mesh.part_count = 1;
        ulong cube, first;
        Check(cullis_mesh_create(scene, &mesh, &cube));

        // In sight, behind the eye, and behind the wall.
        Matrix4x4* places = stackalloc Matrix4x4[] { Ahead(3), Ahead(-10), Ahead(20) };
        uint* names = stackalloc uint[] { 70, 71, 72 };
        var data = new InstanceData { size = (uint)sizeof(InstanceData), matrix = Columns4x4 };
        data.meshes = new Values { data = &cube, repeat = 1 };
        data.transforms.data = places;
        data.user_values.data = names;
        Check(cullis_instances_create(scene, 3, &data, &first));
        Check(cullis_scene_commit(scene));
        Expect("a mesh in use", cullis_mesh_destroy(scene, cube), InvalidState);

        var output = new Output { size = (uint)sizeof(Output) };
        var layout = Filled<Layout>(scene, (of, to) => cullis_scene_layout(of, null, (Layout*)to));
        Expect("the layout", (layout.range_count, layout.batch_count, layout.sizes.commands), (1u, 1u, 20ul));
        Check(cullis_buffer_create(context, layout.sizes.commands, &output.commands));
        Check(cullis_buffer_create(context, layout.sizes.instances, &output.instances));

        // A wall about 5 ahead.
        var depth = new Depth { size = (uint)sizeof(Depth) };
        fixed (float* wall = Enumerable.Repeat(0.98f, (int)(Side * Side)).ToArray())
            Check(cullis_image_create(context, Side, Side, wall, &depth));
        var camera = new Camera { size = (uint)sizeof(Camera), flags = YUp, width = Side, height = Side };
        camera.view = Matrix4x4.Identity;
        camera.projection = Matrix4x4.CreatePerspectiveFieldOfView(MathF.PI / 2, 1, 0.1f, 1000);
        var cull = new Cull { size = (uint)sizeof(Cull), view = view, cameras = &camera, outputs = &output, depths = &depth };

        Expect("what is drawn with no history", Frame(context, &cull), "70 72");
        Expect("what is drawn with one", Frame(context, &cull), "70");
        var found = Filled<Statistics>(view, (of, to) => cullis_view_statistics(of, (Statistics*)to));
        Expect("the frame and its instances", (found.frame, found.instances, found.drawn_early), (2ul, 3u, 1u));
        Expect("what was rejected", (found.rejected_frustum, found.rejected_occlusion), (1u, 1u));
        Expect("what the output needed", (found.needed[0], found.needed[1]), (20ul, 4ul));

        places[1] = Ahead(2);
        Check(cullis_instances_patch(scene, first, 3, &data));
        Check(cullis_scene_commit(scene));
        Expect("what is drawn after a move", Frame(context, &cull), "70 71");

        Check(cullis_frame_begin(context, null));
        Check(cullis_context_self_test(context, 0, IntPtr.Zero));
        Check(cullis_frame_end(context));
        Check(cullis_context_wait(context));
        var info = Filled<DeviceInfo>(context, (of, to) => cullis_context_info(of, (DeviceInfo*)to));
        Expect("the self-test, and whether the device has a name", (info.self_test, info.name[0] != 0), (Passed, true));

        cullis_context_destroy(context);
        cullis_scene_destroy(scene);
        cullis_view_destroy(view);
    }

    private static Matrix4x4 Ahead(float distance) => Matrix4x4.CreateTranslation(0, 0, -distance);

    private static string Frame(IntPtr context, Cull* cull)
    {
        Check(cullis_frame_begin(context, null));
        Check(cullis_cull_early(cull, 1, IntPtr.Zero));
        Check(cullis_cull_late(cull, 1, IntPtr.Zero));
        Check(cullis_frame_end(context));
        Check(cullis_context_wait(context));
        int[] command = Read(context, cull->outputs->commands);
        Expect("the command's indices", (command[0], command[2], command[3]), (36, 6, -2));
        return string.Join(" ", Read(context, cull->outputs->instances).Take(command[1]).OrderBy(name => name));
    }

    private static int[] Read(IntPtr context, BufferRange range)
    {
        var words = new int[range.size / 4];
        fixed (int* to = words)
            Check(cullis_buffer_read(context, range.buffer, range.offset, range.size, to));
        return words;
    }

    /// <summary>A result of 1.0's size, past which a later library must write nothing.</summary>
    private static T Filled<T>(IntPtr handle, Func<IntPtr, IntPtr, int> call) where T : unmanaged
    {
        uint[] words = new uint[sizeof(T) / 4].Concat(Enumerable.Repeat(Untouched, 256)).ToArray();
        words[0] = (uint)sizeof(T);
        fixed (uint* to = words)
        {
            Check(call(handle, (IntPtr)to));
            Expect($"whether what follows {typeof(T)} is untouched", words[^256..].All(word => word == Untouched), true);
            return *(T*)to;
        }
    }

    private static void Check(int result)
    {
        if (result != 0)
            throw new Exception($"error {result}: {Marshal.PtrToStringUTF8(cullis_last_error())}");
    }

    private static void Expect<T>(string what, T found, T expected)
    {
        if (!found.Equals(expected))
            throw new Exception($"{what}: {found}, not {expected}");
    }
}

/// <summary>Part of cullis.h, as it was in 1.0.</summary>
public static unsafe class Abi
{
    public const int InvalidState = 3;
    public const uint Columns4x4 = 4, YUp = 4, Passed = 2;

    public struct ContextDesc
    {
        public uint size, flags;
        public IntPtr vulkan, replay;
        public ulong max_binding_bytes;
        public uint max_workgroups, cell_threshold;
    }

    public struct DeviceInfo
    {
        public uint size, flags, max_instances, max_meshes, self_test, reserved;
        public fixed byte name[256];
    }

    public struct Part
    {
        public uint first_index, index_count;
        public int vertex_offset;
        public uint group;
    }

    public struct MeshDesc
    {
        public uint size, flags;
        public Vector3 min, max;
        public float radius, margin;
        public Part* parts;
        public uint part_count, part_stride;
        public IntPtr lods;
        public uint lod_count, lod_stride;
        public IntPtr meshlets;
    }

    public struct Values
    {
        public void* data;
        public uint stride, repeat;
    }

    public struct InstanceData
    {
        public uint size, matrix;
        public Values meshes, transforms, translations, layers, flags, user_values, bounds, distances;
        public uint reset, reserved;
    }

    public struct BufferRange
    {
        public ulong buffer, offset, size;
    }

    public struct Output
    {
        public uint size, form, list, flags;
        public ulong group_map;
        public BufferRange commands, instances, counts, draw_map, indices, gathered, payload;
        public uint entries_per_task, payload_size;
    }

    public struct OutputSizes
    {
        public ulong commands, instances, counts, draw_map, indices, gathered;
        public fixed ulong reserved[2];
    }

    public struct Layout
    {
        public uint size, range_count, batch_count, reserved;
        public ulong version;
        public OutputSizes sizes;
    }

    public struct Camera
    {
        public uint size, flags;
        public Matrix4x4 view, projection;
        public fixed double origin[3];
        public float x, y, width, height, min_depth, max_depth;
        public uint samples;
        public float pixel_margin, depth_margin;
        public uint reserved;
        public fixed float clip_planes[8 * 4];
    }

    public struct Depth
    {
        public uint size, format;
        public ulong image;
        public uint width, height, samples, layout, camera_index, reserved;
    }

    public struct Cull
    {
        public uint size, flags;
        public IntPtr view;
        public Camera* cameras;
        public Output* outputs;
        public Depth* depths;
        public uint camera_count, output_count, depth_count, occlusion, skip_layers;
        public float min_pixels;
        public uint meshlet_budget, reserved;
        public IntPtr detail, shadow;
    }

    public struct Statistics
    {
        public uint size, overflowed;
        public ulong frame;
        public uint instances, rejected_layers, rejected_distance, rejected_frustum, rejected_size, rejected_occlusion;
        public uint drawn_early, drawn_late, deferred, visited, occluded_together, reused;
        public uint meshlets_drawn_early, meshlets_drawn_late, meshlet_triangles, meshlets_rejected_lod;
        public uint meshlets_rejected_frustum, meshlets_rejected_cone, meshlets_rejected_size;
        public uint meshlets_rejected_occlusion, meshlets_occluded_together, meshlet_budget_needed;
        public ulong triangles_drawn, triangles_occluded, uploaded_bytes;
        public ulong upload_ns, upkeep_ns, early_ns, pyramid_ns, late_ns, meshlets_ns, occlusion_ns;
        public fixed ulong needed[8 * 8];
    }

    [DllImport("cullis")] public static extern uint cullis_version();
    [DllImport("cullis")] public static extern IntPtr cullis_last_error();
    [DllImport("cullis")] public static extern int cullis_context_create(ContextDesc* desc, IntPtr* context);
    [DllImport("cullis")] public static extern void cullis_context_destroy(IntPtr context);
    [DllImport("cullis")] public static extern int cullis_context_info(IntPtr context, DeviceInfo* info);
    [DllImport("cullis")] public static extern int cullis_context_self_test(IntPtr context, uint features, IntPtr commands);
    [DllImport("cullis")] public static extern int cullis_context_wait(IntPtr context);
    [DllImport("cullis")] public static extern int cullis_frame_begin(IntPtr context, void* frame);
    [DllImport("cullis")] public static extern int cullis_frame_end(IntPtr context);
    [DllImport("cullis")] public static extern int cullis_scene_create(IntPtr context, IntPtr* scene);
    [DllImport("cullis")] public static extern void cullis_scene_destroy(IntPtr scene);
    [DllImport("cullis")] public static extern int cullis_scene_commit(IntPtr scene);
    [DllImport("cullis")] public static extern int cullis_scene_layout(IntPtr scene, Output* output, Layout* layout);
    [DllImport("cullis")] public static extern int cullis_mesh_create(IntPtr scene, MeshDesc* desc, ulong* mesh);
    [DllImport("cullis")] public static extern int cullis_mesh_destroy(IntPtr scene, ulong mesh);
    [DllImport("cullis")] public static extern int cullis_view_create(IntPtr scene, void* desc, IntPtr* view);
    [DllImport("cullis")] public static extern void cullis_view_destroy(IntPtr view);
    [DllImport("cullis")] public static extern int cullis_view_statistics(IntPtr view, Statistics* statistics);
    [DllImport("cullis")] public static extern int cullis_cull_early(Cull* culls, uint count, IntPtr commands);
    [DllImport("cullis")] public static extern int cullis_cull_late(Cull* culls, uint count, IntPtr commands);
    [DllImport("cullis")] public static extern int cullis_buffer_create(IntPtr context, ulong size, BufferRange* range);

    [DllImport("cullis")]
    public static extern int cullis_buffer_read(IntPtr context, ulong buffer, ulong offset, ulong size, void* data);

    [DllImport("cullis")]
    public static extern int cullis_image_create(IntPtr context, uint width, uint height, float* values, Depth* depth);

    [DllImport("cullis")]
    public static extern int cullis_instances_create(IntPtr scene, uint count, InstanceData* data, ulong* first);

    [DllImport("cullis")]
    public static extern int cullis_instances_patch(IntPtr scene, ulong first, uint count, InstanceData* data);
}
