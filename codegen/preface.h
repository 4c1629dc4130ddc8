// Cullis: GPU-driven culling for other engines. MIT OR Apache-2.0.
// Generated from src/ffi by scripts/header. Do not edit.
//
// A frame
//
//     cullis_instances_patch(scene, first, count, &moved);   // any thread; only what changed
//     cullis_scene_commit(scene);                            // the edits so far take effect together
//     cullis_frame_begin(context, &frame);
//     cullis_cull_early(&cull, 1, cmd);                      // uploads; fills the early outputs
//     ... draw them, and make the depth readable ...
//     cullis_cull_late(&cull, 1, cmd);                       // builds the pyramid; fills what early missed
//     ... draw those ...
//     cullis_frame_end(context);
//
// Conventions
//
// - A call that fails returns why, writes none of its results and changes nothing. cullis_last_error() names the
//   argument at fault.
// - A struct that starts with `size` can grow in later versions. Zero it and set `size` to its sizeof, which
//   CULLIS_INIT does. Zero is every field's default. The library fills in as much of a result as its `size` allows.
//   The elements of an array of such structs are as far apart as each says. Those of an array that the library
//   writes can grow too, so give their sizeof as the stride. No other struct changes.
// - No pointer is kept after a call, unless its field says so. Bulk data is a pointer, a count and a stride in bytes,
//   and need not be aligned. In input, a stride of 0 means tightly packed.
// - Contexts, scenes and views may be destroyed in any order. Destroying NULL does nothing.
// - Meshes, instances and group maps are 64-bit ids. Zero is null. A stale id, or another scene's, is refused.
// - A request past a CULLIS_MAX_ limit is refused at once, with CULLIS_LIMIT_EXCEEDED.
// - Vulkan handles are passed as `void *` if dispatchable, and else as `uint64_t`. So are Direct3D 12's: a device or a
//   command list as `void *`, and a resource or a heap as its pointer in a `uint64_t`.
//
// Threads
//
// - Any function may be called from any thread, at the same time as any other, except that nothing may use a handle
//   while it is being destroyed. What a call is given must not change until it returns.
// - Edits to one scene take turns, and each is whole: no frame sees part of a call, or part of a commit. A commit takes
//   every thread's edits so far, so make those that belong together in one call, or commit after they are done.
// - The recording calls of one context take turns. The host orders them, and keeps each command buffer to one thread.
// - Edits and commits never wait for recording, nor recording for them but to take over a commit. Making or destroying
//   a scene or a view, attaching, and asking for layouts or results take turns with recording.
// - The steps of a context that replays are for one thread at a time, since each lasts until the next is taken.
// - Callbacks run on the calling thread, inside the call. On a host's device the library starts no thread, and never
//   submits or waits. On its own, a call that needs a new pipeline waits for a thread that compiles it.
// - A build of meshlets uses other threads only through its `parallel_for`, which has them call the library.
//
// The host's process
//
// - A call takes under 32 KiB of stack, besides what the driver and callbacks take, so it fits a fiber of 64 KiB. The
//   exception is opening the library's own device, which takes under 64 KiB.
// - On x86 and Arm64, float traps, flush-to-zero and the rounding mode make no difference. Each call runs with the
//   defaults, and gives the thread its own settings and flags back, for callbacks too.
// - The library may be unloaded once all its handles are destroyed. Outside Windows, one that has opened a device of
//   its own stays in memory until the process ends, and so does a plugin that it is linked into.
//
// Compatibility
//
// A program built against this header runs with every later library of the same major version. That covers the layouts
// of outputs and the shader includes, but not the kernels.
