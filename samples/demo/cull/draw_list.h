#pragma once

#include "cull/handles.h"
#include "draw/renderer.h"

/// The host's buffers for one of the library's outputs: indirect commands, and the slots that they draw.
///
/// It is made for the scene's layout as it stands. A host that adds meshes or instances later makes it again when
/// `cullis_layout::version` changes.
class DrawList {
public:
    DrawList(const Device& device, cullis_scene* scene, cullis_list list);

    cullis_output output() const;
    /// One multi-draw for each group and winding.
    void draw(const Pass& pass) const;

    struct Contents {
        std::vector<uint32_t> slots;
        uint64_t triangles = 0;
    };
    /// What `draw` draws, read from the buffers. Waits for the GPU.
    Contents read_back() const;

private:
    const Device& device_;
    cullis_list list_;
    cullis_layout layout_;
    std::vector<cullis_draw_range> ranges_;
    Buffer commands_, slots_;
    Cleanup cleanup_;
    VkDescriptorSet slot_set_;
};
