// Draws each frame through Cullis, draws it again unculled, and compares the depth and the shadows of the two.
// The calls into the library are all under cull/; start at cull/culler.cpp.
#include "city/city.h"
#include "comparer.h"
#include "load/load.h"
#include "text.h"
#include "tour.h"
#include "window/window.h"

#include <filesystem>
#include <iostream>

namespace {

enum ExitStatus { Success, PixelsWrong, Failure };

struct Subject {
    Scene scene;
    CameraPath path;
};

Subject subject_of(const Options& options) {
    if (!options.file) return {make_city(options.traffic), city_camera};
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

ExitStatus run(const Options& options) {
    Subject subject = subject_of(options);
    Scene& scene = subject.scene;
    const auto meshlets = [&] {
        return options.meshlets ? build_meshlets(scene, options.has_lod(), options.stream) : BuiltMeshlets();
    };
    if (options.window) {
        run_window(options, scene, subject.path, meshlets());
        return Success;
    }
    const std::filesystem::path out = make_directory(options.out);
    Comparer comparer(options, scene, meshlets());

    Report report{comparer.device_name(), options.size, options.meshlets};
    Camera camera;
    for (uint32_t frame = 0; frame < options.frames; frame++) {
        const double time = options.frames == 1 ? 1 : double(frame) / (options.frames - 1);
        camera = subject.path(time);
        scene.animate(time);
        report.frames.push_back(comparer.draw_frame(camera));
        const Difference& found = report.frames.back().difference;
        for (const auto& [what, wrong] : {std::pair("depth", found.wrong_depth), {"shadowing", found.wrong_shadow}})
            if (wrong > 0)
                std::cerr << join("demo: frame ", frame, ": the ", what, " is wrong in ", wrong, " pixels\n");
        if (const uint64_t holes = report.frames.back().wrong_holes())
            std::cerr << join("demo: frame ", frame, ": ", holes, " pixels that full detail covers are in holes\n");
    }

    comparer.finish(report, camera, out);
    (options.json ? print_json : print_table)(std::cout, report, scene);
    return report.pixels_wrong() == 0 && report.wrong_holes() == 0 ? Success : PixelsWrong;
}

} // namespace

int main(int argc, char** argv) try {
    const std::optional<Options> options = parse_options(argc, argv);
    return options ? run(*options) : Success;
} catch (const std::bad_alloc&) {
    std::cerr << "demo: out of memory\n";
    return Failure;
} catch (const std::exception& error) {
    std::cerr << "demo: " << printable(error.what()) << '\n';
    return Failure;
}
