// Draws each frame through Cullis, draws it again unculled, and compares the two depth images.
// The calls into the library are all under cull/; start at cull/culler.cpp.
#include "city/city.h"
#include "cull/culler.h"
#include "draw/reference.h"
#include "load/load.h"
#include "options.h"
#include "picture/overview.h"
#include "report.h"
#include "text.h"
#include "tour.h"

#include <chrono>
#include <filesystem>
#include <iostream>
#include <numeric>

namespace {

enum ExitStatus { Success, PixelsWrong, Failure };

struct Subject {
    Scene scene;
    CameraPath path;
};

Subject subject_of(const Options& options) {
    if (!options.file) return {make_city(), city_camera};
    LoadedFile file = load_file(*options.file, options.camera);
    const auto held_still = [camera = file.camera](double) { return *camera; };
    const CameraPath path = file.camera ? held_still : tour_of(file.scene, options.size);
    return {std::move(file.scene), path};
}

std::filesystem::path make_directory(const std::string& name) {
    std::error_code error;
    std::filesystem::create_directories(name, error);
    if (error) fail("--out: cannot make the directory ", name, ": ", error.message());
    return name;
}

template <typename Work>
double milliseconds_of(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

uint64_t count_differences(const std::vector<uint32_t>& a, const std::vector<uint32_t>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), uint64_t(0), std::plus(), std::not_equal_to());
}

ExitStatus run(const Options& options) {
    Subject subject = subject_of(options);
    Scene& scene = subject.scene;
    const std::filesystem::path out = make_directory(options.out);

    const Device device;
    const Renderer renderer(device, scene);
    Target culled(renderer, options.size), unculled(renderer, options.size);
    const Reference reference(renderer, scene);
    Culler culler(renderer, scene, options.min_pixels);

    Report report{device.properties.deviceName, options.size, {}, {}, out / "frame.png", out / "above.png"};
    Camera camera;
    for (uint32_t frame = 0; frame < options.frames; frame++) {
        const double time = options.frames == 1 ? 1 : double(frame) / (options.frames - 1);
        camera = subject.path(time);
        scene.animate(time);
        renderer.buffers.update_movers(scene);

        FrameRecord& record = report.frames.emplace_back();
        record.culled_ms = milliseconds_of([&] { culler.draw_frame(culled, camera); });
        record.unculled_ms = milliseconds_of([&] { reference.draw(unculled, camera); });
        record.pixels_wrong = count_differences(culled.depth.download(), unculled.depth.download());
        record.drawn = culler.read_drawn();
        if (record.pixels_wrong > 0)
            std::cerr << "demo: frame " << frame << ": the culled depth is wrong in " << record.pixels_wrong
                      << " pixels\n";
    }

    report.fates = culler.explain_last_frame(camera, options.size);
    Canvas(options.size, culled.colour.download()).write_png(report.frame_picture);
    draw_overview(renderer, reference, scene, report.fates, camera, options.size).write_png(report.above_picture);
    (options.json ? print_json : print_table)(std::cout, report, scene);
    return report.pixels_wrong() == 0 ? Success : PixelsWrong;
}

} // namespace

int main(int argc, char** argv) try {
    const std::optional<Options> options = parse_options(argc, argv);
    return options ? run(*options) : Success;
} catch (const std::bad_alloc&) {
    std::cerr << "demo: out of memory\n";
    return Failure;
} catch (const std::exception& error) {
    std::cerr << "demo: " << error.what() << '\n';
    return Failure;
}
