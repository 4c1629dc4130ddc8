#pragma once

#include <string>
#include <string_view>
#include <vector>

/// One line of an OBJ file, or several that backslashes join.
struct Statement {
    size_t line;
    /// In lower case. Empty for a blank line or a comment.
    std::string keyword;
    /// What follows the keyword. A name is one word, with its spaces.
    std::vector<std::string> words;
};

/// Removes the statement that `text` starts with, and advances `line` past it.
Statement take_statement(std::string_view& text, size_t& line);

/// The name in the rest of a line. A hash starts a comment only if it stands alone, as 3ds Max writes "Material #25".
std::string name_in(std::string_view rest);
