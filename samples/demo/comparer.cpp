#include "comparer.h"

#include "cull/explain.h"
#include "holes.h"
#include "picture/overview.h"

#include <chrono>
#include <utility>

namespace {

template <typename Work>
double milliseconds_of(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

} // namespace

Comparer::Comparer(const Options& options, const Scene& scene, BuiltMeshlets meshlets)
    : scene_(scene), lod_error_(options.lod_error), renderer_(device_, scene, options.shadows, options.samples),
      culled_(renderer_, options.size), unculled_(renderer_, options.size), reference_(renderer_, scene),
      probe_(renderer_), library_(device_, scene, meshlets, renderer_.buffers),
      culler_(library_, renderer_, {options.min_pixels, options.lod_error, options.cone_bias}) {
    if (scene.pool) streamer_.emplace(library_, scene, renderer_.buffers, std::move(meshlets));
    if (options.has_lod())
        whole_cut_.emplace(library_, renderer_,
                           culler_.view().settings().without_occlusion(cullis::CullFlags::KeepAll));
}

FrameRecord Comparer::draw_frame(const Camera& camera) {
    renderer_.buffers.update_movers(scene_);
    library_.scene().update_movers(scene_);
    if (streamer_) streamer_->update(culler_.handles());

    FrameRecord record{};
    record.culled_ms = milliseconds_of([&] { record.overflows = culler_.draw_frame(culled_, camera, Culler::Drive); });
    record.uploaded_bytes = culler_.uploaded_bytes();
    if (streamer_) record.pages = streamer_->count(culler_.handles());
    record.unculled_ms = milliseconds_of([&] {
        if (whole_cut_)
            whole_cut_->draw_frame(unculled_, camera, Culler::Keep);
        else
            reference_.draw(unculled_, camera);
    });
    record.difference = compare(probe_, culled_, unculled_, camera);
    record.drawn = culler_.read_drawn();
    if (whole_cut_) {
        reference_.draw(unculled_, camera);
        record.pixels_in_holes = count_holes(probe_, unculled_, culled_, camera, lod_error_);
    }
    const std::vector<Car> before = std::exchange(cars_, renderer_.traffic.read_back());
    census_.add(before, cars_);
    return record;
}

void Comparer::finish(Report& report, const Camera& camera, const std::filesystem::path& out) {
    report.library_bytes = library_.memory_bytes();
    if (whole_cut_) {
        const Difference change = compare(probe_, culled_, unculled_, camera);
        const double colour = colour_difference(culled_, unculled_) / double(std::max<uint64_t>(change.covered, 1));
        report.lod = {whole_cut_->read_drawn(), change, colour};
    }
    if (renderer_.shadows) report.casters = culler_.read_casters();
    const uint64_t meshlets = report.lod ? report.lod->cut.meshlets : scene_.meshlets();
    report.fates = explain_last_frame(library_, culler_.view(), scene_, cars_, meshlets, camera, report.size);

    const auto write = [&](const char* name, const Canvas& picture) {
        picture.write_png(report.pictures.emplace_back(out / name));
    };
    write("frame.png", {report.size, culled_.colour.download()});
    write("above.png", draw_overview(renderer_, reference_, scene_, cars_, report.fates, camera, report.size));
    report.cars = census_;
    if (!cars_.empty()) report.pixels_of_cars = count_car_pixels(culler_, culled_, scene_, camera);
    if (!report.with_meshlets) return;
    culler_.redraw(culled_, camera, Shading::Meshlets);
    write("meshlets.png", {report.size, culled_.colour.download()});
    if (!streamer_) return;
    culler_.redraw(culled_, camera, Shading::Pages);
    write("pages.png", {report.size, culled_.colour.download()});
}
