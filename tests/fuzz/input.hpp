// Turns bytes into choices. Zero, and the end of the bytes, always give the plainest valid choice.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <vector>

class Input {
public:
    Input(const uint8_t* bytes, size_t size) : next(bytes), end(bytes + size) {}

    // Endless bytes, for arrays that are too long to spell out.
    explicit Input(uint64_t seed) : state(seed * 0x9e3779b97f4a7c15 | 1) {}

    bool is_spent() const { return state == 0 && next == end; }

    uint8_t byte() {
        if (state == 0) return next == end ? 0 : *next++;
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        return uint8_t(state * 0x2545f4914f6cdd1d >> 56);
    }

    uint32_t word(int bytes = 4) {
        uint32_t value = 0;
        for (int at = 0; at < bytes; at++) value |= uint32_t(byte()) << 8 * at;
        return value;
    }

    uint32_t below(size_t limit) { return uint32_t(word(limit <= 256 ? 1 : limit <= 65536 ? 2 : 4) % limit); }

    // Not for 255, which fuzzers favour and would make most calls invalid.
    bool one_in(uint32_t many) { return uint8_t(byte() - 1) < 256 / many; }

    template <class T>
    T pick(std::initializer_list<T> values) {
        return values.begin()[below(values.size())];
    }

    template <class T>
    T& among(std::vector<T>& values) {
        return values[below(values.size())];
    }

    // Each bit of `mask` is set once in so many times.
    uint32_t bits(uint32_t mask, uint32_t many) {
        uint32_t value = 0;
        for (uint32_t bit = 1; bit != 0 && bit <= mask; bit <<= 1) value |= (mask & bit) && one_in(many) ? bit : 0;
        return value;
    }

    // From -1 to 1.
    float unit() { return float(int8_t(byte())) / 128; }

    uint32_t wild_word() {
        if (one_in(2)) return byte();
        if (one_in(4)) return word();
        return pick({0u, 1u, 256u, 257u, 512u, 513u, 1536u, 1539u, 65535u, 65536u, 1u << 24, 1u << 31, ~0u / 3, ~0u - 3,
                     ~0u - 1, ~0u});
    }

    float wild_float() {
        if (one_in(4)) return unit() * 4;
        if (one_in(4)) {
            float value;
            uint32_t raw = word();
            std::memcpy(&value, &raw, sizeof value);
            return value;
        }
        return pick<float>({0, -0.0f, 1, -1, 1e-45f, FLT_MIN, 1e-20f, 1e6f, 1e12f, -1e12f, 2e12f, 1e18f, FLT_MAX,
                            INFINITY, -INFINITY, NAN});
    }

    Input fork() { return Input(word(2) + 1); }

private:
    const uint8_t *next = nullptr, *end = nullptr;
    uint64_t state = 0;
};
