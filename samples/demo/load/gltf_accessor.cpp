#include "load/gltf_accessor.h"

#include <tiny_gltf.h>

#include <algorithm>
#include <cstring>

namespace {

template <typename Number>
double read(const char* bytes, bool normalized) {
    Number value;
    std::memcpy(&value, bytes, sizeof value);
    if (std::is_floating_point_v<Number> || !normalized) return value;
    return std::max(double(value) / std::numeric_limits<Number>::max(), -1.0);
}

template <typename Number>
constexpr Accessor::Component component{sizeof(Number), std::is_unsigned_v<Number>, read<Number>};

Accessor::Component component_of(const Json& type) {
    switch (whole(type)) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return component<int8_t>;
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return component<uint8_t>;
    case TINYGLTF_COMPONENT_TYPE_SHORT: return component<int16_t>;
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return component<uint16_t>;
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return component<uint32_t>;
    case TINYGLTF_COMPONENT_TYPE_FLOAT: return component<float>;
    default: refuse(type, "is ", type, ", which glTF does not define");
    }
}

/// The first of `count` elements at the bufferView and byteOffset of `holder`. No product can wrap.
const char* elements_of(const Gltf& gltf, const Json& holder, size_t count, size_t size, size_t stride) {
    if (count == 0) return nullptr;
    const std::string_view bytes = gltf.bytes_of(gltf.item("bufferViews", holder.at("bufferView")));
    const size_t offset = whole_or_zero(holder, "byteOffset");
    if (offset + size > bytes.size() || count - 1 > (bytes.size() - offset - size) / stride)
        refuse(holder, "is out of range: it needs ", count, " elements, ", stride, " bytes apart, at offset ", offset,
               " of a bufferView of ", bytes.size());
    return bytes.data() + offset;
}

} // namespace

Accessor::Accessor(const Gltf& gltf, const Json& reference, std::initializer_list<std::string> types) {
    const Json& accessor = gltf.item("accessors", reference);
    const std::string type = accessor.at("type");
    if (std::find(types.begin(), types.end(), type) == types.end())
        refuse(reference, "has an accessor of the wrong type: it needs ", *types.begin(), ", not ", type);
    component_ = component_of(accessor.at("componentType"));
    component_count_ = type == "SCALAR" ? 1 : type == "VEC3" ? 3 : 4;
    normalized_ = accessor.value("normalized", false);
    size_ = whole(accessor.at("count"));
    const size_t element_size = component_.size * component_count_;

    if (!accessor.contains("bufferView")) {
        // A count with no data behind it costs the file nothing, so it needs a limit of its own.
        constexpr size_t limit = 1 << 24;
        if (size_ > limit) refuse(accessor, "has a count of ", size_, " and no bufferView; the limit is ", limit);
    } else if (size_ > 0) {
        stride_ = whole_or_zero(gltf.item("bufferViews", accessor["bufferView"]), "byteStride");
        if (stride_ == 0) stride_ = element_size;
        if (stride_ < element_size) refuse(accessor, "has elements of ", element_size, " bytes, ", stride_, " apart");
        data_ = elements_of(gltf, accessor, size_, element_size, stride_);
    }

    if (!accessor.contains("sparse")) return;
    const Json& sparse = accessor["sparse"];
    const size_t count = whole(sparse.at("count"));
    const Component index = component_of(sparse.at("indices").at("componentType"));
    if (!index.is_unsigned) refuse(sparse, "has indices that are not unsigned integers");
    const char* indices = elements_of(gltf, sparse.at("indices"), count, index.size, index.size);
    const char* values = elements_of(gltf, sparse.at("values"), count, element_size, element_size);
    for (size_t i = 0; i < count; i++) {
        const auto element = size_t(index.read(indices + i * index.size, false));
        if (element >= size_) refuse(sparse, "index ", element, " is out of range for ", size_, " elements");
        sparse_[element] = values + i * element_size;
    }
}

glm::dvec4 Accessor::operator[](size_t element) const {
    const char* bytes = data_ ? data_ + element * stride_ : nullptr;
    if (const auto replaced = sparse_.find(element); replaced != sparse_.end()) bytes = replaced->second;

    glm::dvec4 value(0);
    for (int i = 0; bytes && i < component_count_; i++)
        value[i] = component_.read(bytes + i * component_.size, normalized_);
    return value;
}
