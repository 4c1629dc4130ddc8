// Heap copies of one call's arguments. Each ends with its last byte and is freed after the call, so AddressSanitizer
// sees a copy that reads past one, or from one that the library kept.
#pragma once

#include "input.hpp"

#include <cullis.h>
#include <memory>

class Loans {
public:
    template <class T>
    T* one(const T& value) {
        return static_cast<T*>(std::memcpy(take(sizeof value), &value, sizeof value));
    }

    // Null if there are none.
    template <class T>
    T* all(const std::vector<T>& values) {
        const size_t bytes = sizeof(T) * values.size();
        return bytes ? static_cast<T*>(std::memcpy(take(bytes), values.data(), bytes)) : nullptr;
    }

    // At any stride and alignment. A single value may be lent as one that repeats.
    template <class T>
    cullis_array array(Input& in, const std::vector<T>& values, bool repeats = false) {
        if (values.empty()) return {};
        const uint32_t choice = in.byte(), lead = choice / 4 % 4, gap = choice % 4 == 3 ? choice / 16 : 0;
        const uint32_t stride = uint32_t(sizeof(T)) + gap;
        char* first = take(lead + stride * values.size() - gap) + lead;
        for (size_t at = 0; at < values.size(); at++) std::memcpy(first + at * stride, &values[at], sizeof(T));
        return {first, choice % 4 < 2 ? 0 : stride, repeats && values.size() == 1};
    }

private:
    char* take(size_t bytes) { return blocks.emplace_back(new char[bytes]).get(); }

    std::vector<std::unique_ptr<char[]>> blocks;
};

// An element of an array in which a single value stands for all.
template <class T>
const T& nth(const std::vector<T>& values, size_t index) {
    return values[values.size() == 1 ? 0 : index];
}
