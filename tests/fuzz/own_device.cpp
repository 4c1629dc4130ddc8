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
        cullis_buffer_range whole;
        MUST(cullis_buffer_create(context, bytes, &whole));
        MUST(cullis_buffer_write(context, whole.buffer, 0, bytes, Words(bytes / 4, UNWRITTEN).data()));
        for (cullis_buffer_range* range : ranges) range->buffer = whole.buffer;
        lent.push_back(whole.buffer);
        return whole;
    }

    cullis_depth depth(bool is_one) override { return depths[is_one]; }

    Words read(cullis_buffer_range range) override {
        Words words(range.size / 4);
        MUST(cullis_buffer_read(context, range.buffer, range.offset, range.size, words.data()));
        return words;
    }

    void deliver(Input&, bool) override { MUST(cullis_context_wait(context)); }

private:
    void on_begin() override {
        for (uint64_t buffer : lent) MUST(cullis_buffer_destroy(context, buffer));
        lent.clear();
    }

    cullis_depth depths[2];
    std::vector<uint64_t> lent;
};

} // namespace

std::shared_ptr<Device> own_device(cullis_context_flags flags) { return std::make_shared<OwnDevice>(flags); }
