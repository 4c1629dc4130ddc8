// Messages for people.
#pragma once

#include <cstdint>
#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

template <typename... Pieces>
std::string join(const Pieces&... pieces) {
    std::ostringstream text;
    (text << ... << pieces);
    return text.str();
}

inline std::string hex_digits(unsigned char byte) {
    constexpr const char* digits = "0123456789abcdef";
    return {digits[byte >> 4], digits[byte & 15]};
}

/// `text` as one line of UTF-8 that a terminal only shows. Each byte of a control character, of an invisible one or of
/// invalid UTF-8 becomes \xNN. A second pass changes nothing, so a message can quote another.
inline std::string printable(std::string_view text) {
    constexpr char32_t hidden[][2] = {{0, 0x1f},        {0x7f, 0xa0},     {0x200b, 0x200b}, {0x200e, 0x200f},
                                      {0x2028, 0x202e}, {0x2066, 0x2069}, {0xd800, 0xdfff}, {0xfeff, 0xfeff}};
    const auto& utf8 = std::use_facet<std::codecvt<char32_t, char, std::mbstate_t>>(std::locale::classic());
    std::string shown;
    for (const char *at = text.data(), *end = at + text.size(), *next; at != end; at = next) {
        std::mbstate_t state{};
        char32_t letter = 0, *decoded = &letter;
        utf8.in(state, at, end, next, &letter, &letter + 1, decoded);
        bool is_plain = decoded != &letter;
        for (const auto& [first, last] : hidden) is_plain &= letter < first || letter > last;
        if (!is_plain) next = at + 1;
        shown += is_plain ? std::string(at, next) : "\\x" + hex_digits(*at);
    }
    return shown;
}

/// Ends the run with a message, which `main` prints.
template <typename... Pieces>
[[noreturn]] void fail(const Pieces&... pieces) {
    throw std::runtime_error(printable(join(pieces...))); // here, since `what` would end at a null character
}

/// 1234567 as "1,234,567".
inline std::string with_commas(uint64_t number) {
    std::string text = std::to_string(number);
    for (size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, ",");
    return text;
}
