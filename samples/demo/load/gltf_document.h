#pragma once

#include "text.h"

#include <tiny_gltf.h>

#include <string_view>

/// Parses glTF or GLB, whichever `bytes` is, and reads its buffers. Images, skins and animations are left out.
tinygltf::Model parse_gltf(std::string_view bytes, const std::string& directory);

/// `items[index]`, or a message that says who referred to what.
template <typename Item>
const Item& follow(const std::vector<Item>& items, int index, std::string_view referrer, const char* kind) {
    if (index < 0 || size_t(index) >= items.size())
        fail(referrer, " refers to ", kind, " ", index, ", which is out of range: the file has ", items.size());
    return items[index];
}
