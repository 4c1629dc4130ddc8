// Cullis: GPU-driven culling for other engines. MIT OR Apache-2.0.
// Generated from src/ffi by scripts/header. Do not edit.
//
// A frame
//
//     cullis_instances_patch(scene, first, count, &moved);   // any thread; only what changed
//     cullis_scene_commit(scene);                            // the edits so far take effect together
//     cullis_frame_begin(context, &frame);
//     cullis_cull_early(view, &cull, cmd);                   // uploads; fills the early outputs
//     ... draw them, and make the depth readable ...
//     cullis_cull_late(view, &depth, cmd);                   // builds the pyramid; fills what early missed
//     ... draw those ...
//     cullis_frame_end(context);
//
// Conventions
//
// - A call that fails returns why, writes none of its results and changes nothing. cullis_last_error() names the
//   argument at fault.
// - A struct that starts with `size` can grow in later versions. Zero it and set `size` to its sizeof, which
//   CULLIS_INIT does. Zero is every field's default. The library fills in as much of a result as its `size` allows.
// - No pointer is kept after a call, unless its field says so. Bulk data is a pointer, a count and a stride in bytes,
//   and need not be aligned. In input, a stride of 0 means tightly packed.
// - Contexts, scenes and views may be destroyed in any order. Destroying NULL does nothing.
// - Meshes, instances and group maps are 64-bit ids. Zero is null. A stale id, or another scene's, is refused.
// - Vulkan handles are passed as `void *` if dispatchable, and else as `uint64_t`.
//
// Threads
//
// Any function may be called from any thread, at the same time as any other, except that nothing may use a handle
// while it is being destroyed. Edits to one scene take turns, and so do the recording calls of one context. Edits
// never wait for recording. The library starts no thread, and on a host's device it never submits or waits.
