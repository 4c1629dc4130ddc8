// Vulkan's own types, passed with no cast.
#include "support/world.hpp"

namespace {

/// A `VkDeviceMemory` for each request.
struct Heap {
    bool allocate(const MemoryRequest& request, Allocation& allocation) {
        const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, request.bytes,
                                        request.memory_type};
        VkDeviceMemory memory;
        if (full || vkAllocateMemory(host.device, &info, nullptr, &memory) != VK_SUCCESS) return false;
        allocation.memory = memory;
        live++;
        return !request.mapped || vkMapMemory(host.device, memory, 0, VK_WHOLE_SIZE, 0, &allocation.mapped) == 0;
    }
    void free(const Allocation& allocation) {
        vkFreeMemory(host.device, allocation.memory.as<VkDeviceMemory>(), nullptr);
        live--;
    }

    int live = 0;
    bool full = false;
};

// The command is at word 0 of the buffer, and the list at word 64.
Output in(Handle buffer) {
    Output output;
    output.commands = {buffer, 0, 256};
    output.instances = {buffer, 256, 256};
    return output;
}

} // namespace

void stages_are_recorded_on_the_hosts_device() {
    open_host();
    Heap heap;
    {
        Vulkan vulkan;
        vulkan.instance = host.instance;
        vulkan.physical_device = host.physical;
        vulkan.device = host.device;
        vulkan.get_instance_proc_addr = vkGetInstanceProcAddr;
        vulkan.set_queue_families(host.family);
        set_allocator(vulkan, heap);
        ContextDesc desc;
        desc.vulkan = &vulkan;
        const World world(Context::create(desc).value());

        uint32_t* words;
        const Output output = in(mapped_buffer(512, &words));
        const Cull cull = world.describe(output);
        VkImageView view;
        depth_image(1, DEPTH_AT(5), &view);
        Depth wall;
        wall.image = view;
        wall.width = wall.height = SIDE;

        Frame frame;
        for (const uint64_t kept : {SEEN | OCCLUDED, +SEEN}) {
            const VkCommandBuffer commands = begin_commands();
            frame.number += 10;
            world.context.begin_frame(frame).value();
            if (frame.number == 10) {
                heap.full = true;
                REFUSED(world.scene.upload(commands), OutOfMemory, "");
                heap.full = false;
                world.context.self_test({}, commands).value();
            }
            cull_early(cull, commands).value();
            world.view.build_pyramid(wall, commands).value();
            cull_late(cull, commands).value();
            world.context.end_frame().value();
            submit_and_wait(commands);
            EQUAL(bits_of(words + 64, words[1]), kept);
        }
        EQUAL(world.view.statistics()->frame, 0);
        EQUAL(world.context.info()->self_test, SelfTest::Pending);
        world.context.frames_finished(20).value();
        EQUAL(world.context.info()->self_test, SelfTest::Passed);
        EQUAL(world.view.statistics()->frame, 20);
        CHECK(heap.live > 0);
    }
    EQUAL(heap.live, 0);
    free_resources();
    close_host();
}

static void the_own_device_takes_native_buffers_and_depth() {
    const World world;
    const NativeDevice native = world.context.native().value();
    host = {VkInstance(native.instance), VkPhysicalDevice(native.physical_device), VkDevice(native.device),
            VkQueue(native.queue), native.queue_family};
    CHECK(native.get_instance_proc_addr.as<PFN_vkGetInstanceProcAddr>()(host.instance, "vkCreateBuffer"));

    uint32_t* words;
    const VkBuffer buffer = mapped_buffer(512, &words);
    const Handle id = world.context.import_buffer(buffer, 512)->buffer;
    CHECK(world.context.native_buffer(id)->as<VkBuffer>() == buffer);
    const Output output = in(id);
    VkImageView unused;
    NativeImage image;
    image.vk_image = depth_image(1, DEPTH_AT(5), &unused);
    image.width = image.height = SIDE;
    const Depth wall = world.context.import_image(image).value();
    const Cull cull = world.describe(output).set_depths(wall);

    for (const uint64_t kept : {SEEN | OCCLUDED, +SEEN}) {
        world.context.begin_frame().value();
        cull_early(cull).value();
        cull_late(cull).value();
        world.context.end_frame().value();
        submit_and_wait(begin_commands());
        EQUAL(bits_of(words + 64, words[1]), kept);
    }
    world.context.destroy_buffer(id).value();
    world.context.destroy_image(wall.image).value();
    world.context.wait().value();
    free_resources();
}

void run_vulkan_tests() {
    RUN(stages_are_recorded_on_the_hosts_device);
    RUN(the_own_device_takes_native_buffers_and_depth);
}
