// A replaying host with no GPU. It checks every step, and carries out uploads and the kernels that move their words.
#include "device.hpp"
#include "loans.hpp"
#include "upkeep_kernels.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

namespace {

struct Kernel {
    std::string name;
    std::vector<cullis_binding_info> bindings;

    uint32_t binding(const std::string& wanted) const {
        const auto it = std::find_if(bindings.begin(), bindings.end(), [&](auto& each) { return each.name == wanted; });
        REQUIRE(it != bindings.end());
        return uint32_t(it - bindings.begin());
    }
};

const std::vector<Kernel>& kernels() {
    static const std::vector<Kernel> all = [] {
        std::vector<Kernel> described;
        for (uint32_t index = 0; index < cullis_kernel_count(); index++) {
            cullis_kernel_info info = CULLIS_INIT(cullis_kernel_info);
            MUST(cullis_kernel_describe(index, &info));
            described.push_back({info.name, {info.binding_count, CULLIS_INIT(cullis_binding_info)}});
            for (uint32_t at = 0; at < info.binding_count; at++)
                MUST(cullis_kernel_binding(index, at, &described.back().bindings[at]));
        }
        return described;
    }();
    return all;
}

bool is_within(uint64_t offset, uint64_t bytes, uint64_t start, uint64_t size) {
    return offset >= start && bytes <= size && offset - start <= size - bytes;
}

class ReplayDevice final : public Device {
public:
    explicit ReplayDevice(Input& in) {
        cullis_replay replay = CULLIS_INIT(cullis_replay);
        replay.flags = in.below(8) ^ 7;
        replay.viewport_bits = in.pick({8u, 0u, 23u});
        replay.subpixel_bits = replay.viewport_bits;
        cullis_context_desc desc = CULLIS_INIT(cullis_context_desc);
        desc.flags =
            CULLIS_CONTEXT_CHECK_PLANS | in.bits(CULLIS_CONTEXT_PLAIN_KERNELS | CULLIS_CONTEXT_HOST_BARRIERS, 4);
        desc.replay = &replay;
        desc.cell_threshold = in.pick({64u, 0u, 1u, 8u, 300u, ~0u});
        desc.max_workgroups = in.pick({0u, 1u, 2u, 7u});
        if (in.one_in(4)) desc.max_binding_bytes = in.pick({131072u, 131100u, 200000u, 1u << 20});
        open(desc);
    }

    ~ReplayDevice() override { cullis_context_destroy(context); }

    cullis_buffer_range lend(uint64_t bytes, const std::vector<cullis_buffer_range*>& ranges) override {
        last_tag++;
        for (cullis_buffer_range* range : ranges) {
            range->buffer = last_tag;
            lent.emplace(last_tag, *range);
        }
        return {last_tag, 0, bytes};
    }

    uint64_t keep(uint64_t bytes, const std::vector<cullis_buffer_range*>& ranges) override {
        sources[lend(bytes, ranges).buffer].resize(bytes / 4);
        return last_tag;
    }

    void write(uint64_t kept, const Words& words) override {
        run();
        sources.at(kept) = words;
    }

    void drop(uint64_t kept) override {
        run();
        sources.erase(kept);
        lent.erase(kept);
    }

    cullis_depth depth(bool is_one) override {
        cullis_depth depth = CULLIS_INIT(cullis_depth);
        depth.image = DEPTH_TAG + is_one;
        depth.width = depth.height = DEPTH_SIDE;
        return depth;
    }

    void run() override {
        for (;;) {
            cullis_step step = CULLIS_INIT(cullis_step);
            REQUIRE(cullis_replay_next(context, &step) == CULLIS_OK);
            if (step.kind == CULLIS_STEP_KIND_NONE) break;
            take(step);
        }
        REQUIRE(!is_in_pass);
    }

    Words read(cullis_buffer_range range) override {
        run();
        Buffer& buffer = find(range.buffer);
        REQUIRE(is_within(range.offset, range.size, 0, buffer.bytes));
        const uint32_t* first = buffer.contents() + range.offset / 4;
        return {first, first + range.size / 4};
    }

    void deliver(Input& in, bool all) override {
        run();
        std::vector<ReadBack> kept;
        if (!all && in.one_in(2)) std::reverse(read_backs.begin(), read_backs.end());
        for (const ReadBack& it : read_backs) {
            if ((is_open() && it.frame == newest) || (!all && in.one_in(4))) {
                kept.push_back(it);
                continue;
            }
            // No kernel has run, so this is what a faulty device might give.
            Words words(it.bytes / 4, all ? 0 : in.wild_word());
            if (!all) in.among(words) = in.wild_word();
            MUST(cullis_replay_deliver(context, it.ticket, Loans().all(words), it.bytes));
            finished = std::max(finished, it.frame);
        }
        read_backs = kept;
    }

    void require_released() override {
        // Pooled buffers go after 64 frames with no use.
        for (int frame = 0; frame < 66; frame++) REQUIRE(begin(nullptr) && end({}));
        finish(newest);
        run();
        REQUIRE(buffers.empty());
    }

private:
    static constexpr uint64_t DEPTH_TAG = 1ull << 40;
    // A dispatch's constants end with so many offsets, one for each binding.
    static constexpr uint32_t OFFSETS = 12;
    // Larger buffers are never a scene's, so filling them would only take time.
    static constexpr uint64_t MOST_FILLED = 8 << 20;

    struct Buffer {
        uint64_t bytes;
        bool is_uniform;
        uint64_t used_in = 0, used_before = 0;
        Words words = {};
        // What it held before the newest frame, if that wrote it.
        std::optional<Words> undo = {};

        uint32_t* contents() {
            if (words.empty()) {
                words = Words(bytes / 4);
                std::memset(words.data(), UNWRITTEN & 0xff, bytes);
            }
            return words.data();
        }

        uint32_t* for_writing() {
            if (!undo) undo = words;
            return contents();
        }
    };

    struct ReadBack {
        // The frame is zero once it has been abandoned.
        uint64_t ticket, bytes, frame;
    };

    void on_begin() override {
        for (auto it = lent.begin(); it != lent.end();) it = sources.count(it->first) ? std::next(it) : lent.erase(it);
        for (auto& [id, buffer] : buffers) buffer.undo.reset();
    }

    void on_abandon() override {
        for (auto& [id, buffer] : buffers) {
            if (buffer.undo) buffer.words = *std::exchange(buffer.undo, {});
            if (buffer.used_in == newest) buffer.used_in = buffer.used_before;
        }
        for (ReadBack& it : read_backs) it.frame = it.frame == newest ? 0 : it.frame;
        const uint64_t before = dispatches;
        run();
        REQUIRE(dispatches == before);
    }

    Buffer& find(uint64_t id) {
        const auto found = buffers.find(id);
        REQUIRE(found != buffers.end());
        return found->second;
    }

    Buffer& use(uint64_t id, uint64_t offset, uint64_t bytes) {
        Buffer& buffer = find(id);
        REQUIRE(bytes != 0 && offset % 4 == 0 && bytes % 4 == 0 && is_within(offset, bytes, 0, buffer.bytes));
        if (buffer.used_in != newest) buffer.used_before = std::exchange(buffer.used_in, newest);
        return buffer;
    }

    void take(const cullis_step& step) {
        switch (step.kind) {
        case CULLIS_STEP_KIND_PREPARE:
            REQUIRE(step.kernel < kernels().size() && prepared.insert(step.kernel).second);
            break;
        case CULLIS_STEP_KIND_CREATE_STORAGE:
        case CULLIS_STEP_KIND_CREATE_UNIFORM:
            REQUIRE(step.buffer != 0 && step.bytes != 0 && step.bytes % 16 == 0 && step.bytes <= 1u << 27);
            REQUIRE(
                buffers.emplace(step.buffer, Buffer{step.bytes, step.kind == CULLIS_STEP_KIND_CREATE_UNIFORM}).second);
            break;
        case CULLIS_STEP_KIND_RELEASE:
            REQUIRE(find(step.buffer).used_in <= finished);
            buffers.erase(step.buffer);
            break;
        case CULLIS_STEP_KIND_UPLOAD:
            std::memcpy(use(step.buffer, step.offset, step.bytes).for_writing() + step.offset / 4, step.data,
                        step.bytes);
            break;
        case CULLIS_STEP_KIND_DISPATCH: dispatch(step); break;
        case CULLIS_STEP_KIND_BARRIER: REQUIRE(step.before != 0 && step.after != 0); break;
        case CULLIS_STEP_KIND_READ_BACK:
            use(step.buffer, 0, step.bytes);
            read_backs.push_back({step.ticket, step.bytes, newest});
            break;
        case CULLIS_STEP_KIND_BEGIN_PASS:
            REQUIRE(std::strlen(step.label) != 0 && !std::exchange(is_in_pass, true));
            break;
        case CULLIS_STEP_KIND_END_PASS: REQUIRE(std::exchange(is_in_pass, false)); break;
        default: REQUIRE(!"a known kind of step");
        }
    }

    void dispatch(const cullis_step& step) {
        REQUIRE(prepared.count(step.kernel));
        const Kernel& kernel = kernels()[step.kernel];
        REQUIRE(step.resource_count == kernel.bindings.size());
        for (uint32_t count : step.workgroups) REQUIRE(count >= 1 && count <= 65535);
        for (uint32_t at = 0; at < step.resource_count; at++) {
            const cullis_step_resource& it = step.resources[at];
            REQUIRE(it.access == kernel.bindings[at].access && it.bytes <= binding_bytes);
            if (it.access >= CULLIS_BINDING_USE_DEPTH) {
                REQUIRE(it.owner == CULLIS_OWNER_HOST && (it.id | 1) == (DEPTH_TAG | 1));
            } else if (it.owner == CULLIS_OWNER_HOST) {
                REQUIRE(!sources.count(it.id) || it.access == CULLIS_BINDING_USE_READ);
                const auto [first, last] = lent.equal_range(it.id);
                REQUIRE(std::any_of(first, last, [&](const auto& range) {
                    return is_within(it.offset, it.bytes, range.second.offset, range.second.size);
                }));
            } else {
                const Buffer& buffer = use(it.id, it.offset, it.bytes);
                REQUIRE(buffer.is_uniform == (it.access == CULLIS_BINDING_USE_UNIFORM));
                REQUIRE(buffer.bytes >= kernel.bindings[at].uniform_size);
                for (uint32_t other = 0; other < at; other++)
                    REQUIRE(step.resources[other].owner != it.owner || step.resources[other].id != it.id);
            }
        }
        dispatches++;
        tally.dispatches++;
        if (kernel.name == "copy" || kernel.name == "fill" || kernel.name == "scatter") move_words(kernel, step);
        const auto bound = [&](const char* name, uint32_t width) { return bind(step, kernel.binding(name), width); };
        const uint32_t* constants = find(step.resources[step.resource_count - 1].id).contents();
        if (kernel.name == "read_source") read_source(constants, bound);
        if (kernel.name == "keep_previous") keep_previous(constants, bound);
    }

    Bound bind(const cullis_step& step, uint32_t binding, uint32_t width) {
        const cullis_step_resource &it = step.resources[binding], &constants = step.resources[step.resource_count - 1];
        const uint64_t start = width * find(constants.id).contents()[constants.bytes / 4 - OFFSETS + binding];
        if (it.owner == CULLIS_OWNER_HOST) return {sources.at(it.id).data(), start, it};
        Buffer& buffer = find(it.id);
        return {it.access == CULLIS_BINDING_USE_READ ? buffer.contents() : buffer.for_writing(), start, it};
    }

    // As those kernels of shaders/upload do.
    void move_words(const Kernel& kernel, const cullis_step& step) {
        const uint32_t target = kernel.binding("destination");
        const uint32_t* constants = find(step.resources[step.resource_count - 1].id).contents();
        // Where `count` words of a binding are in its buffer. Each binding's offset is 8 words into the constants.
        const auto place = [&](uint32_t binding, uint64_t first, uint64_t count) {
            const cullis_step_resource& it = step.resources[binding];
            first += constants[8 + binding];
            REQUIRE(is_within(4 * first, 4 * count, it.offset, it.bytes));
            return first;
        };
        const auto source = [&](uint32_t binding, uint64_t count) {
            return find(step.resources[binding].id).contents() + place(binding, 0, count);
        };
        const cullis_step_resource& to = step.resources[target];
        if (kernel.name == "fill") {
            const uint64_t first = place(target, constants[0], constants[1]);
            if (to.owner == CULLIS_OWNER_LIBRARY && find(to.id).bytes <= MOST_FILLED)
                std::fill_n(find(to.id).for_writing() + first, constants[1], constants[2]);
            return;
        }
        uint32_t* destination = find(to.id).for_writing();
        const uint32_t words = constants[0], width = constants[1], *values = source(kernel.binding("values"), words);
        if (kernel.name == "copy") {
            std::copy_n(values, words, destination + place(target, 0, words));
            return;
        }
        REQUIRE(width != 0 && words % width == 0);
        const uint32_t* indices = source(kernel.binding("indices"), words / width);
        for (uint32_t at = 0; at < words / width; at++)
            std::copy_n(values + at * width, width, destination + place(target, uint64_t(indices[at]) * width, width));
    }

    std::map<uint64_t, Buffer> buffers;
    std::multimap<uint64_t, cullis_buffer_range> lent;
    std::map<uint64_t, Words> sources;
    std::set<uint32_t> prepared;
    std::vector<ReadBack> read_backs;
    uint64_t last_tag = 0;
    bool is_in_pass = false;
};

} // namespace

std::shared_ptr<Device> replay_device(Input& in) { return std::make_shared<ReplayDevice>(in); }
