#pragma once

#include "cull/culler.h"
#include "cull/streamer.h"
#include "draw/probe.h"
#include "draw/reference.h"
#include "options.h"
#include "report.h"

#include <filesystem>

/// Owns the device and all that draws on it, and draws each frame both ways.
class Comparer {
public:
    Comparer(const Options& options, const Scene& scene, BuiltMeshlets meshlets);

    /// Draws the scene as it now stands, culled and unculled. With LOD, it then draws full detail.
    FrameRecord draw_frame(const Camera& camera);
    /// Adds what is told only of the last frame, whose camera this must be, and writes its pictures.
    void finish(Report& report, const Camera& camera, const std::filesystem::path& out);

    const char* device_name() const { return device_.properties.deviceName; }

private:
    const Scene& scene_;
    const float lod_error_;
    const Device device_;
    const Renderer renderer_;
    Target culled_, unculled_;
    const Reference reference_;
    const Probe probe_;
    Library library_;
    Culler culler_;
    /// With LOD, this takes the place of the reference: the same cut, with nothing culled.
    std::optional<Culler> whole_cut_;
    std::optional<Streamer> streamer_;
    /// As the last frame had them.
    std::vector<Car> cars_;
    Census census_;
};
