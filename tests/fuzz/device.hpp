// A context, with what its host must do around it: a replaying one, or the library's own device.
#pragma once

#include "check.hpp"
#include "input.hpp"

#include <memory>

using Words = std::vector<uint32_t>;

// What every buffer holds before it is written.
constexpr uint32_t UNWRITTEN = 0xa5a5a5a5;
// The side of the depth images that hold any plain viewport.
constexpr uint32_t DEPTH_SIDE = 160;

class Device : public std::enable_shared_from_this<Device> {
public:
    virtual ~Device() = default;

    // Puts the ranges, whose offsets and sizes are set, in a new buffer. It lasts until the next frame begins.
    virtual cullis_buffer_range lend(uint64_t bytes, const std::vector<cullis_buffer_range*>& ranges) = 0;
    // The same for a source's buffer, which lasts until it is dropped.
    virtual uint64_t keep(uint64_t bytes, const std::vector<cullis_buffer_range*>& ranges) = 0;
    virtual void write(uint64_t kept, const Words& words) = 0;
    virtual void drop(uint64_t kept) = 0;
    // An image of ones, or of zeros.
    virtual cullis_depth depth(bool is_one) = 0;
    // Does all that has been recorded.
    virtual void run() {}
    // Of a scene's buffer, or if `runs_kernels` of any.
    virtual Words read(cullis_buffer_range range) = 0;
    // Gives the library some or all of the ended frames' read-backs.
    virtual void deliver(Input&, bool /* all */) {}

    // With no scene or view left and no frame open, requires that the library gives back every buffer.
    virtual void require_released() {}

    // The calls about frames, each held to the model. In `end`, the verdict is what the views may owe.
    bool begin(const cullis_frame* frame);
    bool end(Verdict owed);
    bool abandon();
    void finish(uint64_t frame);

    bool is_open() const { return state == State::open; }
    // Of a call that records.
    Verdict recording() const {
        return Verdict().fails_if(!is_open(), CULLIS_INVALID_STATE).may_fail_if(is_tight, CULLIS_LIMIT_EXCEEDED);
    }

    cullis_context* context = nullptr;
    cullis_device_info info = CULLIS_INIT(cullis_device_info);
    bool runs_kernels = false;
    // Its storage bindings are so small that the harness's scenes may not fit.
    bool is_tight = false;
    // The least that any device has, unless it is tight.
    uint64_t binding_bytes = 1 << 27;
    uint64_t newest = 0;
    uint64_t dispatches = 0;

protected:
    void open(const cullis_context_desc& desc);
    virtual void on_begin() = 0;
    virtual void on_abandon() {}

    // The newest frame that the host has said, in any way, that the GPU has run.
    uint64_t finished = 0;

private:
    enum class State { gone, open, ended } state = State::gone;
    std::vector<uint64_t> submitted;
};

// Its limits and kernels come from `in`. It checks each step, and carries out those that move data.
std::shared_ptr<Device> replay_device(Input& in);

std::shared_ptr<Device> own_device(cullis_context_flags flags);
