#include "cull/view.h"

#include <algorithm>

namespace {

/// The meshlets that a list has room for at first. Room for every meshlet of every instance can be gigabytes.
constexpr uint64_t first_meshlet_room = 4096;

/// Some to spare, so that a slowly rising need does not have every frame drawn twice.
uint64_t with_slack(uint64_t needed) { return needed + needed / 2; }

cullis::Camera camera_of(const Camera& camera, Size image, uint32_t samples) {
    const Viewport area = camera.viewport(image);
    cullis::Camera described;
    described.flags = cullis::CameraFlags::ReversedDepth;
    described.view = glm::mat4(glm::transpose(camera.axes));
    described.projection = glm::mat4(camera.projection(image));
    described.origin = camera.eye;
    described.viewport = {float(area.x), float(area.y), float(area.size.width), float(area.size.height)};
    described.samples = samples;
    return described;
}

cullis::Depth lend_depth(VkCommandBuffer commands, Target& target) {
    cullis::Depth depth;
    depth.format = cullis::Format::D32;
    depth.image = target.depth.view();
    depth.width = target.size.width;
    depth.height = target.size.height;
    depth.samples = target.renderer.samples;
    // The library places the barriers around its outputs. The depth image's are the host's.
    target.depth.prepare_for(commands, Image::depth_read_by_compute);
    return depth;
}

} // namespace

const cullis::Cull& Cull::linked() {
    if (shadow) shadow->viewer = &receiver;
    cull.set_cameras(camera).set_outputs(outputs);
    cull.detail = detail ? &*detail : nullptr;
    cull.shadow = shadow ? &*shadow : nullptr;
    return cull;
}

View::View(const Library& library, const ViewSettings& settings, uint32_t samples)
    : library_(library), settings_(settings), samples_(samples),
      handle_(library.scene().handle().create_view().value()) {
    make_lists();
}

void View::set_settings(const ViewSettings& settings) {
    const bool phases_change = settings.occlusion != settings_.occlusion;
    settings_ = settings;
    if (phases_change) make_lists();
}

void View::make_lists() {
    lists_.clear();
    for (const cullis::List phase : {cullis::List::Early, cullis::List::Late}) {
        if (phase == cullis::List::Late && settings_.occlusion != cullis::Occlusion::TwoPhase) continue;
        // Lines and points have no meshlets, so one scene can need both forms.
        for (const cullis::Form form : {cullis::Form::Batches, cullis::Form::MeshletList})
            if (DrawList::has_draws(library_, form))
                lists_.push_back(std::make_unique<DrawList>(library_, form, phase, first_meshlet_room));
    }
}

Cull View::describe(const Camera& camera, Size image) const {
    Cull described;
    described.camera = camera_of(camera, image, samples_);
    for (const auto& list : lists_) described.outputs.push_back(list->output());
    if (settings_.lod_error > 0) {
        described.detail.emplace();
        described.detail->pixels = settings_.lod_error;
        described.detail->cone_bias = settings_.cone_bias;
    }
    described.cull.view = handle_;
    described.cull.flags = settings_.flags;
    described.cull.occlusion = settings_.occlusion;
    described.cull.min_pixels = settings_.min_pixels;
    return described;
}

Cull View::describe(const Cascade& cascade, Size map, Size image) const {
    Cull described = describe(cascade.light, map);
    described.camera.flags |= cullis::CameraFlags::DepthClamp;
    described.receiver = camera_of(cascade.slice, image, 1);
    described.shadow.emplace();
    described.shadow->filter_radius = Cascade::filter_radius;
    described.shadow->receiver_margin = float(cascade.offset);
    return described;
}

void View::cull_early(VkCommandBuffer commands, const Camera& camera, Size image) const {
    cullis::cull_early(describe(camera, image).linked(), commands).value();
}

void View::cull_late(VkCommandBuffer commands, Target& target) const {
    const cullis::Depth depth = lend_depth(commands, target);
    cullis::Cull cull;
    cull.view = handle_;
    cullis::cull_late(cull.set_depths(depth), commands).value();
}

void View::build_pyramid(VkCommandBuffer commands, Target& target) const {
    handle_.build_pyramid(lend_depth(commands, target), commands).value();
}

void View::draw(const Pass& pass, cullis::List phase) const {
    for (const auto& list : lists_)
        if (list->belongs_to(phase)) list->draw(pass);
}

bool View::grow_if_overflowed() {
    const cullis::Statistics found = statistics();
    if (!found.overflowed) return false;

    bool grew = false;
    for (size_t i = 0; i < lists_.size(); i++) {
        const cullis::Output output = lists_[i]->output();
        if (found.needed[i].instances <= output.instances.size) continue;
        const uint64_t room = with_slack(found.needed[i].instances / sizeof(cullis::MeshletEntry));
        lists_[i] = std::make_unique<DrawList>(library_, output.form, output.list, room);
        grew |= lists_[i]->output().instances.size > output.instances.size;
    }
    if (!grew) fail("the view has more meshlets than the library can list; try a greater --lod-error");
    if (!has_history_) handle_ = library_.scene().handle().create_view().value();
    return true;
}

Listed View::read_back(cullis::List phase) const {
    Listed listed;
    for (const auto& list : lists_)
        if (list->belongs_to(phase)) list->read_back(listed);
    return listed;
}

cullis::Statistics View::statistics() const { return handle_.statistics().value(); }
