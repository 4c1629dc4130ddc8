#include "sight.hpp"

#include "source.hpp"

static bool is_never_culled(const Instance& it) {
    return (it.flags & CULLIS_INSTANCE_NEVER_CULL) == CULLIS_INSTANCE_NEVER_CULL;
}

// For an eye at the origin.
static Answer is_in_reach(const Instance& it) {
    const auto [x, y, z] = it.distance_origin.value_or(Point{it.rows[3], it.rows[7], it.rows[11]});
    const double distance = std::hypot(x, y, z), low = 0.99 * distance - 0.01, high = 1.01 * distance + 0.01;
    const double least = it.distances[0], end = it.distances[1] == 0 ? INFINITY : it.distances[1];
    // Kernels may flush a denormal to zero, which is no limit.
    if (distance > 1e6 || end < FLT_MIN) return Answer::maybe;
    if (high < least || low > end) return Answer::no;
    return (least == 0 || low > least) && high < end ? Answer::yes : Answer::maybe;
}

cullis_camera plain_camera(Input& in, Place facing) {
    cullis_camera camera = CULLIS_INIT(cullis_camera);
    camera.flags = in.bits(CULLIS_CAMERA_CONSERVATIVE - 1, 6);
    camera.view[0] = camera.view[10] = facing == Place::ahead ? 1 : -1;
    camera.view[5] = camera.view[15] = 1;
    if (in.one_in(4)) {
        camera.origin[1] = 1000;
        camera.view[13] = 1000;
    }

    const float near = 0.5f, far = 1000, least = camera.flags & CULLIS_CAMERA_DEPTH_MINUS_ONE_TO_ONE ? -1 : 0;
    const bool is_reversed = camera.flags & CULLIS_CAMERA_REVERSED_DEPTH;
    const float at_near = is_reversed ? 1 : least, at_far = is_reversed ? least : 1;
    float* matrix = camera.projection;
    if (in.one_in(4)) {
        matrix[0] = matrix[5] = 1.0f / 12;
        matrix[10] = (at_near - at_far) / (far - near);
        matrix[14] = at_near + matrix[10] * near;
        matrix[15] = 1;
    } else {
        matrix[0] = matrix[5] = 1;
        matrix[10] = in.one_in(4) ? -at_far : (at_near * near - at_far * far) / (far - near);
        matrix[14] = (at_near + matrix[10]) * near;
        matrix[11] = -1;
    }

    const float x = in.pick({0.0f, 0.25f, 17.0f}), side = in.pick({64.0f, 65.0f, 99.5f, 128.0f});
    camera.viewport =
        in.one_in(8) ? cullis_viewport{x, side, side, -side, 0, 1} : cullis_viewport{x, 0, side, side, 0, 0};
    camera.samples = in.pick({0u, 0u, 1u, 4u});
    return camera;
}

Answer Sight::keeps(const Model& model, const Instance& it) const {
    const uint32_t barred =
        CULLIS_INSTANCE_HIDDEN | (is_shadow ? CULLIS_INSTANCE_NO_SHADOWS : CULLIS_INSTANCE_SHADOWS_ONLY);
    if (it.flags & barred || !(it.layers & ~skip_layers)) return Answer::no;
    const auto faces = [&](Place place) { return std::count(cameras.begin(), cameras.end(), place) != 0; };
    const bool is_placed = it.place != Place::unknown && !faces(Place::unknown);
    Answer in_reach = Answer::yes;
    if (it.distances != std::array<float, 2>{}) in_reach = faces(Place::unknown) ? Answer::maybe : is_in_reach(it);
    if (flags & CULLIS_CULL_KEEP_ALL) return in_reach;

    const bool is_plain =
        is_placed && it.is_rigid && (it.has_bounds ? it.has_plain_bounds : model.mesh(it.mesh).is_plain);
    const bool has_frustum = !(flags & CULLIS_CULL_NO_FRUSTUM) && !(it.flags & CULLIS_INSTANCE_NO_FRUSTUM);
    Answer in_sight = Answer::maybe;
    if (is_never_culled(it) && !faces(Place::unknown))
        in_sight = Answer::yes;
    else if (is_plain && faces(it.place) && !drops_more)
        in_sight = Answer::yes;
    else if (is_plain && has_frustum && it.place == Place::aside)
        in_sight = Answer::no;
    else if (is_plain && has_frustum && !faces(it.place) && !sees_backwards)
        in_sight = Answer::no;
    return std::min(in_reach, in_sight);
}

void check_draws(const Model& model, const Sight& sight, const Output& output, std::vector<Draw> draws, bool is_whole) {
    std::vector<Draw> must, may;
    const auto add = [&](const Draw& draw, bool is_sure) {
        may.push_back(draw);
        if (is_sure && is_whole && !output.is_short) must.push_back(draw);
    };
    const auto add_part = [&](const Instance& it, const Part& part, RangeKey range, bool is_sure) {
        const bool has_own_command = output.form == CULLIS_FORM_COMPACT_INSTANCES ||
                                     output.form == CULLIS_FORM_BACK_TO_FRONT ||
                                     output.form == CULLIS_FORM_MESHLET_COMMANDS;
        uint32_t offset = has_own_command ? uint32_t(it.vertex_offset) : 0;
        if (has_own_command || part.meshlets.empty()) offset += uint32_t(part.vertex_offset);
        if (part.meshlets.empty()) add({it.value, range, {part.first_index, part.index_count, offset}}, is_sure);
        const bool takes_tests = !(sight.flags & CULLIS_CULL_KEEP_ALL) && !is_never_culled(it);
        is_sure &= !takes_tests && !sight.loses_meshlets && !(sight.has_detail && part.has_graph);
        uint32_t id = part.first_id;
        for (const Meshlet& meshlet : part.meshlets) {
            uint32_t where = output.form == CULLIS_FORM_MESHLET_INDICES ? meshlet.digest : 0;
            if (output.form == CULLIS_FORM_MESHLET_COMMANDS) where = part.first_index + meshlet.first_corner;
            const uint32_t corners = output.form == CULLIS_FORM_MESHLET_LIST ? 0 : meshlet.corners;
            if (meshlet.is_finest || sight.has_detail) add({it.value, range, {id, where, corners, offset}}, is_sure);
            id++;
        }
    };
    for (const Instance& given : model.instances) {
        if (!given.id) continue;
        const Instance it = as_uploaded(given);
        const Answer kept = it.layers & ~output.skip_layers ? sight.keeps(model, it) : Answer::no;
        tally.culled += kept == Answer::no;
        if (kept == Answer::no) continue;
        if (has_no_draws(output.form)) {
            add({output.form == CULLIS_FORM_VISIBILITY ? CULLIS_SLOT(it.id) : it.value}, kept == Answer::yes);
            continue;
        }
        const Mesh& mesh = model.mesh(it.mesh);
        const bool is_sure =
            kept == Answer::yes && it.winding != Winding::unknown && !(sight.has_detail && mesh.has_lods);
        for (const Part& part : mesh.parts) {
            for (Winding winding : {Winding::usual, Winding::mirrored}) {
                if ((part.lod != 0 && !sight.has_detail) || (it.winding != winding && it.winding != Winding::unknown))
                    continue;
                if (const auto range = range_for(model, output, part, winding == Winding::mirrored))
                    add_part(it, part, *range, is_sure);
            }
        }
    }
    for (std::vector<Draw>* list : {&must, &may, &draws}) std::sort(list->begin(), list->end());
    REQUIRE(std::includes(may.begin(), may.end(), draws.begin(), draws.end()));
    REQUIRE(std::includes(draws.begin(), draws.end(), must.begin(), must.end()));
    tally.lists++;
    (is_meshlet_form(output.form) ? tally.meshlets : tally.kept) += draws.size();
}
