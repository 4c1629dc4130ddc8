#pragma once

#include "cull/cullis_scene.h"
#include "gpu/device.h"

/// Gives the library its GPU memory from the host's Vulkan Memory Allocator.
struct LibraryMemory {
    bool allocate(const cullis::MemoryRequest& request, cullis::Allocation& allocation);
    void free(const cullis::Allocation& allocation);

    VmaAllocator vma;
    /// What the library holds.
    uint64_t bytes = 0;
};

/// The library on the host's device, with its copy of the scene. Every view shares it.
class Library {
public:
    Library(const Device& device, const Scene& scene, const BuiltMeshlets& meshlets, const SceneBuffers& buffers);
    /// The context holds the address of `memory_`.
    Library(Library&&) = delete;

    /// Runs `record` as one of the library's frames, and waits for the GPU.
    void run_frame(const std::function<void(VkCommandBuffer)>& record);
    /// Whether the frames that follow put GPU times in the statistics.
    void set_timed(bool timed) { timed_ = timed; }

    const Device& device() const { return device_; }
    const CullisScene& scene() const { return scene_; }
    uint64_t memory_bytes() const { return memory_.bytes; }

private:
    const Device& device_;
    uint64_t frame_number_ = 0;
    bool timed_ = false;
    LibraryMemory memory_;
    cullis::Context context_;
    CullisScene scene_;
};
