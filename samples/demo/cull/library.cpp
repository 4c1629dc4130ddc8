#include "cull/library.h"

bool LibraryMemory::allocate(const cullis::MemoryRequest& request, cullis::Allocation& allocation) {
    const VkMemoryRequirements needs{request.bytes, request.alignment, request.memory_type_bits};
    VmaAllocationCreateInfo wanted{};
    wanted.flags = request.mapped ? VMA_ALLOCATION_CREATE_MAPPED_BIT : 0;
    vmaGetMemoryTypeProperties(vma, request.memory_type, &wanted.preferredFlags);
    VmaAllocation made;
    VmaAllocationInfo info;
    if (vmaAllocateMemory(vma, &needs, &wanted, &made, &info) != VK_SUCCESS) return false;
    allocation = {info.deviceMemory, info.offset, made, info.pMappedData};
    bytes += info.size;
    return true;
}

void LibraryMemory::free(const cullis::Allocation& allocation) {
    VmaAllocationInfo info;
    vmaGetAllocationInfo(vma, allocation.handle.as<VmaAllocation>(), &info);
    bytes -= info.size;
    vmaFreeMemory(vma, allocation.handle.as<VmaAllocation>());
}

namespace {

cullis::Context make_context(const Device& device, LibraryMemory& memory) {
    cullis::Vulkan vulkan;
    vulkan.instance = device.instance;
    vulkan.physical_device = device.physical;
    vulkan.device = device.handle;
    vulkan.get_instance_proc_addr = vkGetInstanceProcAddr; // volk's
    vulkan.set_queue_families(device.queue_family);
    vulkan.enabled = cullis::VulkanFlags::FirstInstance | when(device.has_debug_utils, cullis::VulkanFlags::DebugUtils);
    cullis::set_allocator(vulkan, memory);
    cullis::ContextDesc desc;
    desc.vulkan = &vulkan;
    return cullis::Context::create(desc).value();
}

} // namespace

Library::Library(const Device& device, const Scene& scene, const BuiltMeshlets& meshlets, const SceneBuffers& buffers)
    : device_(device), memory_{device.allocator}, context_(make_context(device, memory_)),
      scene_(context_, scene, meshlets, buffers) {}

void Library::run_frame(const std::function<void(VkCommandBuffer)>& record) {
    cullis::Frame frame;
    frame.flags = when(timed_, cullis::FrameFlags::Timed);
    frame.number = ++frame_number_;
    context_.begin_frame(frame).value();
    device_.run([&](VkCommandBuffer commands) {
        record(commands);
        context_.end_frame().value();
    });
    // The demo waits so that it can compare depth. An engine would set `frame.latency` and go on.
    context_.frames_finished(frame.number).value();
}
