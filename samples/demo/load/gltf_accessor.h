#pragma once

#include "load/gltf_document.h"

#include <glm/glm.hpp>

#include <optional>
#include <unordered_map>

/// A glTF accessor, whether interleaved, quantized or sparse. Its ranges are checked once, on construction.
class Accessor {
public:
    /// `types` lists those that `reference` can use, of SCALAR, VEC3 and VEC4.
    Accessor(const Gltf& gltf, const Json& reference, std::initializer_list<std::string> types);

    size_t size() const { return size_; }
    bool holds_unsigned_integers() const { return component_.is_unsigned && !normalized_; }
    /// Components that the type lacks are 0.
    glm::dvec4 operator[](size_t element) const;

    struct Component {
        size_t size;
        bool is_unsigned;
        double (*read)(const char* bytes, bool normalized);
    };

private:
    Component component_;
    size_t size_ = 0, stride_ = 0;
    int component_count_ = 0;
    bool normalized_ = false;
    /// Null if the accessor has no buffer view, which means zeros.
    const char* data_ = nullptr;
    std::unordered_map<size_t, const char*> sparse_;
};

/// The accessor that `object[key]` refers to, if it has that key.
inline std::optional<Accessor> accessor_at(const Gltf& gltf, const Json& object, const char* key,
                                           std::initializer_list<std::string> types) {
    return object.contains(key) ? std::optional(Accessor(gltf, object[key], types)) : std::nullopt;
}
