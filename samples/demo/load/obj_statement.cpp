#include "load/obj_statement.h"

#include "load/formats.h"

#include <algorithm>

namespace {

constexpr const char* blanks = " \t";

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string_view take_line(std::string_view& text) {
    const size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const std::string_view line = text.substr(0, end);
    text.remove_prefix(std::min(text.size(), end + (text.substr(end, 2) == "\r\n" ? 2 : 1)));
    return trimmed(without_byte_order_mark(line)); // files that were joined have one at each seam
}

std::string_view take_word(std::string_view& line) {
    const std::string_view word = line.substr(0, line.find_first_of(blanks));
    line = trimmed(line.substr(word.size()));
    return word;
}

} // namespace

std::string name_in(std::string_view rest) {
    for (std::string_view after = trimmed(rest); !after.empty();)
        if (const auto word = take_word(after); word == "#") rest = rest.substr(0, word.data() - rest.data());
    return std::string(trimmed(rest));
}

Statement take_statement(std::string_view& text, size_t& line) {
    Statement statement{line++};
    std::string_view rest = take_line(text), after_keyword = rest;
    // A backslash that ends a name is part of it, and must not swallow the next line.
    const std::string first = lower_case(take_word(after_keyword));
    if (first == "o" || first == "g" || first == "usemtl" || first == "mtllib")
        return {statement.line, first, {name_in(after_keyword)}};

    for (;; rest = take_line(text), line++) {
        rest = trimmed(rest.substr(0, rest.find('#')));
        const bool continued = !rest.empty() && rest.back() == '\\';
        rest.remove_suffix(continued);
        if (statement.keyword.empty()) statement.keyword = lower_case(take_word(rest));
        while (!rest.empty()) statement.words.emplace_back(take_word(rest));
        if (!continued) return statement;
    }
}
