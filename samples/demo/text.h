// Messages for people.
#pragma once

#include <cstdint>
#include <sstream>
#include <stdexcept>
#include <string>

template <typename... Pieces>
std::string join(const Pieces&... pieces) {
    std::ostringstream text;
    (text << ... << pieces);
    return text.str();
}

/// Ends the run with a message, which `main` prints.
template <typename... Pieces>
[[noreturn]] void fail(const Pieces&... pieces) {
    throw std::runtime_error(join(pieces...));
}

/// 1234567 as "1,234,567".
inline std::string with_commas(uint64_t number) {
    std::string text = std::to_string(number);
    for (size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, ",");
    return text;
}
