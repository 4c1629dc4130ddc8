#include "cull/draw_list.h"

#include "gpu/storage_set.h"

#include <algorithm>

namespace {

using Command = VkDrawIndexedIndirectCommand;

cullis_layout layout_of(cullis_scene* scene) {
    cullis_layout layout = CULLIS_INIT(cullis_layout);
    require(cullis_scene_layout(scene, nullptr, &layout));
    return layout;
}

cullis_buffer_range all_of(const Buffer& buffer) { return {uint64_t(buffer.handle()), 0, buffer.size()}; }

} // namespace

DrawList::DrawList(const Device& device, cullis_scene* scene, cullis_list list)
    : device_(device), list_(list), layout_(layout_of(scene)), ranges_(layout_.range_count),
      commands_(device, layout_.sizes.commands,
                VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT),
      slots_(device, layout_.sizes.instances, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT),
      slot_set_(make_storage_set(device, cleanup_, {&slots_})) {
    require(cullis_scene_draw_ranges(scene, nullptr, ranges_.data(), layout_.range_count, sizeof(cullis_draw_range)));
}

cullis_output DrawList::output() const {
    cullis_output output = CULLIS_INIT(cullis_output);
    output.list = list_;
    output.flags = CULLIS_OUTPUT_FIRST_INSTANCE;
    output.commands = all_of(commands_);
    output.instances = all_of(slots_);
    return output;
}

void DrawList::draw(const Pass& pass) const {
    const uint64_t most_at_once = device_.properties.limits.maxDrawIndirectCount;
    pass.use_slots(slot_set_);
    for (const cullis_draw_range& range : ranges_) {
        pass.use_pipeline(Group(range.group), range.flags & CULLIS_RANGE_MIRRORED);
        for (uint64_t done = 0; done < range.command_count; done += most_at_once)
            vkCmdDrawIndexedIndirect(pass.commands, commands_.handle(), (range.first_command + done) * sizeof(Command),
                                     uint32_t(std::min(range.command_count - done, most_at_once)), sizeof(Command));
    }
}

DrawList::Contents DrawList::read_back() const {
    const auto commands = commands_.download<Command>();
    const auto slots = slots_.download<uint32_t>();
    Contents contents;
    for (const cullis_draw_range& range : ranges_) {
        for (uint32_t i = 0; i < range.command_count; i++) {
            const Command& command = commands.at(range.first_command + i);
            for (uint32_t entry = 0; entry < command.instanceCount; entry++)
                contents.slots.push_back(slots.at(command.firstInstance + entry));
            if (has_triangles(Group(range.group)))
                contents.triangles += uint64_t(command.indexCount / 3) * command.instanceCount;
        }
    }
    return contents;
}
