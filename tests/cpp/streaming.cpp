// Pages, from the builder to the lists.
#include "support/world.hpp"

#include <cmath>

namespace {

/// A rough sheet from -1 to 1, facing +Z.
BuiltMeshlets build_sheet(uint32_t side) {
    std::vector<std::array<float, 3>> positions;
    std::vector<uint32_t> indices;
    for (uint32_t y = 0; y <= side; y++)
        for (uint32_t x = 0; x <= side; x++) {
            const uint32_t a = y * (side + 1) + x, above = a + side + 1;
            positions.push_back({2.f * x / side - 1, 2.f * y / side - 1, 0.01f * std::sin(float(a))});
            if (x < side && y < side) indices.insert(indices.end(), {a, a + 1, above + 1, a, above + 1, above});
        }
    BuildDesc desc;
    desc.flags = BuildFlags::Lod;
    desc.page_triangles = 512;
    desc.positions = positions;
    desc.position_count = uint32_t(positions.size());
    return build_meshlets(desc.set_indices(indices)).value();
}

void pages_come_and_go() {
    const BuiltMeshlets built = build_sheet(40);
    const Meshlets arrays = built.arrays().value();
    World world;
    world.cube.flags = MeshFlags::Streamed;
    world.cube.meshlets = &arrays;
    const Part part{};
    world.scene.replace_mesh(world.mesh, world.cube.set_parts(part)).value();
    const auto triangles_drawn = [&] {
        world.scene.commit().value();
        Output output;
        output.form = Form::MeshletList;
        output = world.lend(output);
        world.cull(output);
        return world.view.statistics()->meshlet_triangles;
    };
    const uint32_t coarse = triangles_drawn();
    CHECK(coarse > 0 && world.view.statistics()->rejected_frustum == 1);

    cullis_view* const view = world.view.get();
    Page room[32];
    const Span<Page> wanted = view_pages(view, PageList::Wanted, room).value();
    EQUAL(wanted.size(), arrays.page_count - 1);
    for (const Page& page : wanted) {
        const Meshlets own = meshlets_page(arrays, page.number).value();
        PageDesc desc;
        desc.meshlets = &own;
        desc.user_value = 100 + page.number;
        world.scene.load_page(page.mesh, page.number, desc.set_parts(part)).value();
    }
    CHECK(triangles_drawn() > 2 * coarse);
    REFUSED(world.scene.evict_page(world.mesh, 1), InvalidState, "is needed by");

    for (const Page& page : view_pages(view, PageList::Resident, room).value())
        world.scene.evict_page(page.mesh, page.number).value();
    EQUAL(triangles_drawn(), coarse);
    EQUAL(world.scene.released_pages(room)->size(), wanted.size());
    EQUAL(room[0].user_value, 100 + room[0].number);
}

} // namespace

void run_streaming_tests() { RUN(pages_come_and_go); }
