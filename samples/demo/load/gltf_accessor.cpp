#include "load/gltf_accessor.h"

#include <algorithm>
#include <cstring>

namespace {

template <typename Component>
double read_as(const unsigned char* bytes, int index, bool normalized) {
    Component value;
    std::memcpy(&value, bytes + index * sizeof value, sizeof value);
    if (std::is_floating_point_v<Component> || !normalized) return value;
    return std::max(double(value) / std::numeric_limits<Component>::max(), -1.0);
}

double read(const unsigned char* bytes, int index, int component_type, bool normalized) {
    switch (component_type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return read_as<int8_t>(bytes, index, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return read_as<uint8_t>(bytes, index, normalized);
    case TINYGLTF_COMPONENT_TYPE_SHORT: return read_as<int16_t>(bytes, index, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return read_as<uint16_t>(bytes, index, normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return read_as<uint32_t>(bytes, index, normalized);
    default: return read_as<float>(bytes, index, normalized);
    }
}

size_t size_of_component(int component_type, const std::string& name) {
    const int size = tinygltf::GetComponentSizeInBytes(component_type);
    if (size < 1 || size > 4 || component_type == TINYGLTF_COMPONENT_TYPE_INT)
        fail(name, " has componentType ", component_type, ", which glTF does not define");
    return size;
}

bool is_unsigned(int component_type) {
    return component_type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE ||
           component_type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT ||
           component_type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
}

/// The `length` bytes at `offset` in a buffer view. The comparisons are written so that no sum can wrap.
const unsigned char* bytes_in(const tinygltf::Model& model, int view_index, size_t offset, size_t length,
                              const std::string& name) {
    const tinygltf::BufferView& view = follow(model.bufferViews, view_index, name, "bufferView");
    const auto& buffer = follow(model.buffers, view.buffer, join("bufferView ", view_index), "buffer").data;
    if (view.byteOffset > buffer.size() || view.byteLength > buffer.size() - view.byteOffset)
        fail("bufferView ", view_index, " is out of range: it needs ", view.byteLength, " bytes at offset ",
             view.byteOffset, " of buffer ", view.buffer, ", which has ", buffer.size());
    if (offset > view.byteLength || length > view.byteLength - offset)
        fail(name, " is out of range: it needs ", length, " bytes at offset ", offset, " of bufferView ", view_index,
             ", which has ", view.byteLength);
    return buffer.data() + view.byteOffset + offset;
}

} // namespace

Accessor::Accessor(const tinygltf::Model& model, int index, const std::string& referrer,
                   std::initializer_list<int> types) {
    const tinygltf::Accessor& accessor = follow(model.accessors, index, referrer, "accessor");
    const std::string name = join("accessor ", index, " (", referrer, ")");
    if (std::find(types.begin(), types.end(), accessor.type) == types.end())
        fail(name, " has the wrong type: it needs ", tinygltf::GetNumComponentsInType(*types.begin()),
             " components an element");

    // A count with no data behind it costs the file nothing, so it needs a limit of its own.
    const size_t limit = accessor.bufferView < 0 ? 1u << 24 : UINT32_MAX;
    if (accessor.count > limit) fail(name, " has a count of ", accessor.count, "; the limit is ", limit);
    size_ = accessor.count;
    component_type_ = accessor.componentType;
    component_count_ = tinygltf::GetNumComponentsInType(accessor.type);
    normalized_ = accessor.normalized;
    const size_t element_size = size_of_component(component_type_, name) * component_count_;

    if (accessor.bufferView >= 0 && size_ > 0) {
        stride_ = follow(model.bufferViews, accessor.bufferView, name, "bufferView").byteStride;
        if (stride_ == 0) stride_ = element_size;
        if (stride_ < element_size) fail(name, " has elements of ", element_size, " bytes but a stride of ", stride_);
        data_ = bytes_in(model, accessor.bufferView, accessor.byteOffset, (size_ - 1) * stride_ + element_size, name);
    }

    if (const auto& sparse = accessor.sparse; sparse.isSparse) {
        if (sparse.count < 0 || size_t(sparse.count) > size_)
            fail(name, " has ", sparse.count, " sparse elements among ", size_);
        const int index_type = sparse.indices.componentType;
        if (!is_unsigned(index_type)) fail(name, " has sparse indices that are not unsigned integers");
        const auto* indices = bytes_in(model, sparse.indices.bufferView, sparse.indices.byteOffset,
                                       sparse.count * size_of_component(index_type, name), name);
        const auto* values =
            bytes_in(model, sparse.values.bufferView, sparse.values.byteOffset, sparse.count * element_size, name);
        for (int i = 0; i < sparse.count; i++) {
            const auto element = size_t(read(indices, i, index_type, false));
            if (element >= size_) fail(name, ": sparse index ", element, " is out of range for ", size_, " elements");
            sparse_[element] = values + i * element_size;
        }
    }
}

bool Accessor::holds_unsigned_integers() const { return is_unsigned(component_type_) && !normalized_; }

glm::dvec4 Accessor::operator[](size_t element) const {
    const unsigned char* bytes = data_ ? data_ + element * stride_ : nullptr;
    if (const auto replaced = sparse_.find(element); replaced != sparse_.end()) bytes = replaced->second;

    glm::dvec4 value(0);
    for (int i = 0; bytes && i < component_count_; i++) value[i] = read(bytes, i, component_type_, normalized_);
    return value;
}
