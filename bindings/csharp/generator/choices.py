"""All that the bindings choose differently from the header. An appended number, flag or plain struct needs no entry."""

# Where the C name in Pascal case would mislead, or clash with .NET's own.
NAMES = {
    "cullis_d3d12": "D3d12Desc",
    "cullis_form": "OutputForm",
    "cullis_format": "DepthFormat",
    "cullis_group_map": "GroupMapId",
    "cullis_instance": "InstanceId",
    "cullis_language": "KernelLanguage",
    "cullis_list": "OutputList",
    "cullis_matrix": "MatrixLayout",
    "cullis_mesh": "MeshId",
    "cullis_meshlets": "MeshletData",
    "cullis_replay": "ReplayDesc",
    "cullis_source": "InstanceSource",
    "cullis_vulkan": "VulkanDesc",
    "CULLIS_FORMAT_R32F": "R32F",
}

# Loose constants that make up flags, by their prefix.
FLAGS = {"cullis_instance_flags": "CULLIS_INSTANCE_"}

# Arrays that are one value.
VECTORS = {
    ("float", 2): "Vector2",
    ("float", 3): "Vector3",
    ("float", 4): "Vector4",
    ("float", 16): "Matrix4x4",
    ("double", 3): "Double3",
}
ELEMENTS = {"cullis_camera.clip_planes": "Plane"}

# Numbers that are only zero or not.
BOOLEANS = {
    "cullis_image_object.stencil",
    "cullis_memory_request.mapped",
    "cullis_native_image.stencil",
    "cullis_statistics.reused",
}

# A struct that points to data has a twin that is safe to hold, with its numbers copied by generated code. Here each
# other field has its type in the twin, or None if the twin's hand-written half deals with it.
TWINS: dict[str, dict[str, str | None]] = {
    "cullis_vulkan": {
        "queue_families": "ReadOnlyMemory<uint>",
        **dict.fromkeys(["queue_family_count", "allocate", "free", "user_data"]),
    },
    "cullis_d3d12": dict.fromkeys(["allocate", "free", "user_data"]),
    "cullis_context_desc": {"vulkan": "VulkanDesc?", "d3d12": "D3d12Desc?", "replay": "ReplayDesc?"},
    "cullis_build_attribute": dict.fromkeys(["values", "components"]),
    "cullis_build_desc": {
        "positions": "StridedMemory<Vector3>",
        "indices": "StridedMemory<uint>",
        "attributes": "ReadOnlyMemory<BuildAttribute>",
        **dict.fromkeys(["position_count", "index_count", "attribute_count", "progress", "user_data"]),
        **dict.fromkeys(["parallel_for", "job_system"]),
    },
    "cullis_meshlets": {
        "meshlets": "StridedMemory<Meshlet>",
        "vertices": "StridedMemory<uint>",
        "triangles": "StridedMemory<byte>",
        "index_ranges": "StridedMemory<IndexRange>",
        "indices": "StridedMemory<uint>",
        "positions": "StridedMemory<Vector3>",
        "spheres": "StridedMemory<Vector4>",
        "cones": "StridedMemory<Vector4>",
        "lod_groups": "StridedMemory<LodGroup>",
        "parents": "StridedMemory<uint>",
        "sources": "StridedMemory<uint>",
        "pages": "StridedMemory<uint>",
        **dict.fromkeys(["count", "vertex_count", "triangle_bytes", "index_count"]),
        **dict.fromkeys(["position_count", "lod_group_count", "page_count"]),
    },
    "cullis_mesh_desc": {
        "parts": "StridedSpan<Part>",
        "lods": "StridedSpan<Lod>",
        "meshlets": "ReadOnlySpan<MeshletData>",
        **dict.fromkeys(["part_count", "part_stride", "lod_count", "lod_stride"]),
    },
    "cullis_page_desc": {
        "parts": "StridedSpan<Part>",
        "meshlets": "ReadOnlySpan<MeshletData>",
        **dict.fromkeys(["part_count", "part_stride"]),
    },
    "cullis_instance_data": {
        "matrix": None,
        "meshes": "StridedSpan<MeshId>",
        "transforms": "TransformSpan",
        "translations": "StridedSpan<Double3>",
        "layers": "StridedSpan<uint>",
        "flags": "StridedSpan<InstanceFlags>",
        "user_values": "StridedSpan<uint>",
        "bounds": "StridedSpan<Bounds>",
        "distances": "StridedSpan<Vector2>",
        "distance_origins": "StridedSpan<Double3>",
        "vertex_offsets": "StridedSpan<int>",
    },
    "cullis_shadow": {"viewer": "Camera?"},
    "cullis_cull": {
        "view": "View",
        "cameras": "OneOrMany<Camera>",
        "outputs": "OneOrMany<Output>",
        "depths": "OneOrMany<Depth>",
        "detail": "Detail?",
        "shadow": "Shadow?",
        **dict.fromkeys(["camera_count", "output_count", "depth_count"]),
    },
}

# These point into the library, for a short while, so they have no twin: only hand-written code reads them.
RAW_ONLY = {"cullis_step"}

# Only a caller of the raw layer meets these, so they are in its namespace.
INTEROP = {"cullis_kernel_info", "cullis_owner", "cullis_step_kind", "cullis_step_resource"}

# What the documentation of a type calls each function. One that is not here keeps its C name.
METHODS = {
    "CULLIS_SLOT": "Slot",
    "cullis_buffer_create": "Context.CreateBuffer",
    "cullis_buffer_import": "Context.ImportBuffer",
    "cullis_built_meshlets_added_vertices": "BuiltMeshlets.AddedVertices",
    "cullis_context_objects": "Context.GetDeviceObjects",
    "cullis_context_self_test": "Context.SelfTest",
    "cullis_cull_changed": "Cull.Changed",
    "cullis_cull_early": "Cull.Early",
    "cullis_cull_late": "Cull.Late",
    "cullis_frames_finished": "Context.FramesFinished",
    "cullis_image_create": "Context.CreateImage",
    "cullis_image_import": "Context.ImportImage",
    "cullis_meshlets_page": "MeshletData.GetPage",
    "cullis_page_load": "Scene.LoadPage",
    "cullis_replay_deliver": "Replayer.Deliver",
    "cullis_replay_next": "Replayer.Run",
    "cullis_scene_accesses": "Scene.GetAccesses",
    "cullis_scene_attach": "Scene.Attach",
    "cullis_scene_buffer": "Scene.GetBuffer",
    "cullis_scene_commit": "Scene.Commit",
    "cullis_scene_layout": "Scene.GetLayout",
    "cullis_scene_upload": "Scene.Upload",
    "cullis_stage_accesses": "Library.GetStageAccesses",
    "cullis_view_build_pyramid": "View.BuildPyramid",
    "cullis_view_visibility": "View.GetVisibility",
}
