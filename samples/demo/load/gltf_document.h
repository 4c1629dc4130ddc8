// glTF is read straight from nlohmann/json's tree, whose errors give the path of a missing or mistyped value.
// docs/demo.md says why no glTF library parses it.
#pragma once

#include "text.h"

#define JSON_DIAGNOSTICS 1
#include <nlohmann/json.hpp>

#include <list>

using Json = nlohmann::json;

/// Throws a message that starts with the path of `value`, as the library's own do.
template <typename... Pieces>
[[noreturn]] void refuse(const Json& value, const Pieces&... pieces) {
    throw Json::other_error::create(501, printable(join(pieces...)), &value);
}

/// `object[key]`, or null, which has no members and no items.
const Json& member(const Json& object, const char* key);
/// `object[key]` as an index, a count or a size, or 0 if it is absent.
size_t whole_or_zero(const Json& object, const char* key);
size_t whole(const Json& number);

/// A glTF or GLB file and its buffers. It must not outlive `bytes`.
class Gltf {
public:
    Gltf(std::string_view bytes, const std::string& directory);
    Gltf(const Gltf&) = delete;

    /// One of the lists at the top of the file, such as "nodes".
    const Json& operator[](const char* list) const { return member(root_, list); }
    /// `reference` as an index of an object in `list`.
    size_t index(const char* list, const Json& reference) const;
    const Json& item(const char* list, const Json& reference) const { return (*this)[list][index(list, reference)]; }
    std::string_view bytes_of(const Json& buffer_view) const;

private:
    Json root_;
    std::list<std::string> storage_;
    std::vector<std::string_view> buffers_;
};
