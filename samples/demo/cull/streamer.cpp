#include "cull/streamer.h"

namespace {

/// With a single corner, it has no area.
constexpr Meshlet absent{{0, 1}, 0, 0, 0};

} // namespace

Streamer::Streamer(const Library& library, const Scene& scene, const SceneBuffers& buffers, BuiltMeshlets meshlets)
    : scene_(library.scene().handle()), meshlets_by_id_(scene.meshlets_by_id), pool_(*scene.pool), buffers_(buffers) {
    for (auto& [mesh, built] : meshlets) files_[library.scene().mesh_id(mesh)] = std::move(built);
    for (uint32_t slot = 0; slot < pool_.slots; slot++) free_slots_.push_back(slot);
    std::vector<Meshlet> at_first = meshlets_by_id_;
    for (Meshlet& meshlet : at_first)
        if (meshlet.page != 0) meshlet = absent;
    if (!at_first.empty()) buffers_.set_meshlets(0, at_first);
}

void Streamer::update(const std::vector<cullis_view*>& views) {
    cullis::Page room[loads_per_frame], more_room[loads_per_frame];
    for (const cullis::Page& page : scene_.released_pages(room).value()) {
        free_slot(page);
        leaving_.erase(page.user_value);
    }

    const cullis::Span<cullis::Page> wanted = cullis::view_pages(views, cullis::PageList::Wanted, room).value();
    size_t next = 0;
    while (next < wanted.size() && !free_slots_.empty()) load(wanted[next++]);

    // The pages that are leaving will make room for the next few. For the others, evict what matters much less.
    next += leaving_.size();
    for (const cullis::Page& page : cullis::view_pages(views, cullis::PageList::Resident, more_room).value()) {
        if (next >= wanted.size() || wanted[next++].priority <= 1.5f * page.priority) break;
        // It fails only if another thread has just loaded a page that needs this one.
        if (scene_.evict_page(page.mesh, page.number)) leaving_.insert(page.user_value);
    }
    scene_.commit().value();
}

void Streamer::load(const cullis::Page& page) {
    const cullis::Meshlets meshlets = read(page);
    const uint32_t slot = free_slots_.back();
    free_slots_.pop_back();

    cullis::Part part;
    part.first_index = pool_.first_index + slot * pool_.slot_indices;
    part.index_count = meshlets.index_count;
    cullis::PageDesc desc;
    desc.meshlets = &meshlets;
    desc.user_value = slot;
    scene_.load_page(page.mesh, page.number, desc.set_parts(part)).value();

    // The demo pulls its vertices through a table of meshlets, so that must name the slot too.
    const auto first = meshlets_by_id_.begin() + meshlets.first_id;
    std::vector<Meshlet> placed(first, first + meshlets.count);
    for (Meshlet& meshlet : placed) meshlet.indices.first += part.first_index - first->indices.first;
    buffers_.set_meshlets(meshlets.first_id, placed);
    buffers_.set_indices(part.first_index, {meshlets.indices, meshlets.indices + meshlets.index_count});
    loaded_++;
}

void Streamer::free_slot(const cullis::Page& page) {
    const cullis::Meshlets meshlets = read(page);
    buffers_.set_meshlets(meshlets.first_id, std::vector(meshlets.count, absent));
    free_slots_.push_back(uint32_t(page.user_value));
}

cullis::Meshlets Streamer::read(const cullis::Page& page) const {
    return cullis::meshlets_page(files_.at(page.mesh).arrays, page.number).value();
}

PageCounts Streamer::count(const std::vector<cullis_view*>& views) const {
    std::vector<cullis::Page> room(pool_.pages);
    const auto size_of = [&](cullis::PageList list) { return uint32_t(cullis::view_pages(views, list, room)->size()); };
    return {size_of(cullis::PageList::Resident), size_of(cullis::PageList::Wanted), loaded_};
}
