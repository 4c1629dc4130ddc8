// The library's own device, which runs the real kernels.
#include "device.hpp"

namespace {

class OwnDevice final : public Device {
public:
    explicit OwnDevice(cullis_context_flags flags) {
        cullis_context_desc desc = CULLIS_INIT(cullis_context_desc);
        desc.flags = flags | CULLIS_CONTEXT_CHECK_PLANS;
        // One device serves every input, so scenes must fall on both sides of these.
        desc.cell_threshold = 64;
        desc.max_workgroups = 3;
        open(desc);
        runs_kernels = true;
        for (int value : {0, 1}) {
            const std::vector<float> values(DEPTH_SIDE * DEPTH_SIDE, float(value));
            depths[value] = CULLIS_INIT(cullis_depth);
            MUST(cullis_image_create(context, DEPTH_SIDE, DEPTH_SIDE, values.data(), &depths[value]));
        }
    }

    ~OwnDevice() override { cullis_context_destroy(context); }

    cullis_buffer_range lend(uint64_t bytes, const std::vector<cullis_buffer_range*>& ranges) override {
        write(lent.emplace_back(keep(bytes, ranges)), Words(bytes / 4, UNWRITTEN));
        return {lent.back(), 0, bytes};
    }

    uint64_t keep(uint64_t bytes, const std::vector<cullis_buffer_range*>& ranges) override {
        cullis_buffer_range whole;
        MUST(cullis_buffer_create(context, bytes, &whole));
        for (cullis_buffer_range* range : ranges) range->buffer = whole.buffer;
        return whole.buffer;
    }

    void write(uint64_t kept, const Words& words) override {
        MUST(cullis_buffer_write(context, kept, 0, 4 * words.size(), words.data()));
    }

    void drop(uint64_t kept) override { MUST(cullis_buffer_destroy(context, kept)); }

    cullis_depth depth(bool is_one) override { return depths[is_one]; }

    Words read(cullis_buffer_range range) override {
        Words words(range.size / 4);
        MUST(cullis_buffer_read(context, range.buffer, range.offset, range.size, words.data()));
        return words;
    }

    void deliver(Input&, bool) override { MUST(cullis_context_wait(context)); }

private:
    void on_begin() override {
        for (uint64_t buffer : lent) drop(buffer);
        lent.clear();
    }

    cullis_depth depths[2];
    std::vector<uint64_t> lent;
};

} // namespace

std::shared_ptr<Device> own_device(cullis_context_flags flags) { return std::make_shared<OwnDevice>(flags); }
