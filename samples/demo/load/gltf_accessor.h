#pragma once

#include "load/gltf_document.h"

#include <glm/glm.hpp>

#include <unordered_map>

/// A glTF accessor, whether interleaved, quantized or sparse. Its ranges are checked once, on construction.
class Accessor {
public:
    /// `types` lists the TINYGLTF_TYPE_ values that `referrer` can use.
    Accessor(const tinygltf::Model& model, int index, const std::string& referrer, std::initializer_list<int> types);

    size_t size() const { return size_; }
    bool holds_unsigned_integers() const;
    /// Components that the type lacks are 0.
    glm::dvec4 operator[](size_t element) const;

private:
    size_t size_ = 0, stride_ = 0;
    int component_type_ = 0, component_count_ = 0;
    bool normalized_ = false;
    /// Null if the accessor has no buffer view, which means zeros.
    const unsigned char* data_ = nullptr;
    std::unordered_map<size_t, const unsigned char*> sparse_;
};
