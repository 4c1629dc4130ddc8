#include "cull/cullis_scene.h"

namespace {

cullis::Mesh create_mesh(const cullis::Scene& scene, const Mesh& mesh, const MeshMeshlets* meshlets) {
    cullis::Part part{mesh.first_index, mesh.index_count, int32_t(mesh.first_vertex), uint32_t(mesh.group)};
    cullis::MeshDesc desc;
    if (meshlets) {
        part.first_index = meshlets->first_index;
        part.index_count = meshlets->arrays.index_count;
        desc.meshlets = &meshlets->arrays;
    }
    desc.flags = when(!has_triangles(mesh.group), cullis::MeshFlags::LinesOrPoints);
    desc.flags |= when(meshlets && meshlets->arrays.page_count > 0, cullis::MeshFlags::Streamed);
    desc.bounds = {glm::vec3(mesh.bounds.min), glm::vec3(mesh.bounds.max)};
    return scene.create_mesh(desc.set_parts(part)).value();
}

/// The cars' part of the buffers that the host draws from.
cullis::Source source_of(const Traffic& traffic, const SceneBuffers& buffers) {
    const auto cars_in = [&](const Buffer& buffer, uint64_t stride) {
        return cullis::BufferRange{buffer.handle(), traffic.first_instance * stride, traffic.count() * stride};
    };
    cullis::Source source;
    source.matrix = cullis::Matrix::Rows3x4;
    source.transforms = cars_in(buffers.instances(), sizeof(GpuInstance));
    source.transforms_stride = sizeof(GpuInstance);
    source.alive = cars_in(buffers.alive(), sizeof(uint32_t));
    return source;
}

} // namespace

CullisScene::CullisScene(const cullis::Context& context, const Scene& scene, const BuiltMeshlets& meshlets,
                         const SceneBuffers& buffers)
    : meshlets_(scene.meshlets_by_id), handle_(context.create_scene().value()) {
    handle_.set_group(uint32_t(Group::TwoSided), cullis::GroupFlags::TwoSided).value();
    for (uint32_t index = 0; index < scene.meshes.size(); index++) {
        const auto found = meshlets.find(index);
        mesh_ids_.push_back(
            create_mesh(handle_, scene.meshes[index], found == meshlets.end() ? nullptr : &found->second));
    }

    std::vector<cullis::Mesh> meshes;
    std::vector<glm::mat4x3> transforms;
    for (const Instance& instance : scene.instances) {
        meshes.push_back(mesh_ids_[instance.mesh]);
        transforms.emplace_back(instance.linear);
    }
    cullis::InstanceData data;
    data.matrix = cullis::Matrix::Columns3x4;
    data.meshes = meshes;
    data.transforms = transforms;
    data.translations = cullis::members(scene.instances, &Instance::translation);
    instances_ = handle_.create_instances(uint32_t(scene.instances.size()), data).value();
    // This changes the layout, so it comes before any list is made. From here on the cars cost the CPU nothing.
    if (const Traffic& traffic = scene.traffic; traffic.count() > 0)
        handle_.set_source({instance_in(traffic.first_instance), traffic.count()}, source_of(traffic, buffers)).value();
    handle_.commit().value();
}

void CullisScene::update_movers(const Scene& scene) const {
    if (scene.movers.empty()) return;
    std::vector<cullis::Instance> ids;
    std::vector<glm::dvec3> translations;
    for (const Mover& mover : scene.movers) {
        ids.push_back(instance_in(mover.instance));
        translations.push_back(scene.instances[mover.instance].translation);
    }
    cullis::InstanceData data;
    data.translations = translations;
    handle_.patch_instance_list(ids, data).value();
    handle_.commit().value();
}
