#include "batch_copy.hpp"

void BatchCopy::follow(cullis_scene* scene, const cullis_output& output, const Layout& layout) {
    constexpr uint32_t STRIDE = sizeof(cullis_batch);
    uint32_t count = ~0u, written = ~0u;
    MUST(cullis_scene_changed_batches(scene, &output, version, nullptr, 0, 0, &count));
    REQUIRE(count <= layout.batch_count && (count == 0 || version != layout.version));
    std::vector<cullis_batch> changed(count);
    if (count != 0)
        EXPECT(Verdict().fails_if(true),
               cullis_scene_changed_batches(scene, &output, version, changed.data(), count - 1, STRIDE, &written));
    MUST(cullis_scene_changed_batches(scene, &output, version, changed.data(), count, STRIDE, &written));
    REQUIRE(written == count);

    batches.resize(layout.batch_count);
    std::vector<char> is_given(batches.size());
    for (const cullis_batch& it : changed) {
        REQUIRE(it.index < batches.size() && !is_given[it.index]++);
        batches[it.index] = it;
    }
    REQUIRE(batches.empty() || std::memcmp(batches.data(), layout.batches.data(), STRIDE * batches.size()) == 0);
    version = layout.version;
    tally.patches += count != 0 && count < layout.batch_count;
}
