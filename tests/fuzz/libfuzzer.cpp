// libFuzzer's way in to the target that FUZZ_TARGET names.
#include "targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    Input in(bytes, size);
    FUZZ_TARGET(in, nullptr);
    return 0;
}
