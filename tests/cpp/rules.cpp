// What the types allow and refuse. It is only compiled, as C++17 and as C++20.
#include <array>
#include <vector>
#if __cplusplus >= 202002L
#include <span>
#endif

// The headers of Windows and X11 define these.
#define min(a, b) ?
#define max(a, b) ?
#define near
#define far
#define None 0L
#define Always 2
#define Success 0
#define Status int
#define Bool int
#include <cullis.hpp>

using namespace cullis;

template <class Field, class Value>
constexpr bool takes = std::is_convertible_v<Value, Field>;

template <class T>
constexpr bool is_owner = sizeof(T) == sizeof(void*) && !std::is_copy_constructible_v<T> &&
                          !std::is_copy_assignable_v<T> && std::is_nothrow_move_constructible_v<T> &&
                          std::is_nothrow_move_assignable_v<T>;
static_assert(is_owner<Context> && is_owner<Scene> && is_owner<View> && is_owner<BuiltMeshlets>);
static_assert(!takes<Scene, cullis_scene*>);

// Ids and flags are not numbers, nor each other.
static_assert(!takes<Mesh, Instance> && !takes<Mesh, uint64_t> && !takes<uint32_t, Instance>);
static_assert(!takes<decltype(Cull::flags), OutputFlags> && !takes<decltype(Cull::flags), int>);
template <class A, class B, class = void>
constexpr bool combine = false;
template <class A, class B>
constexpr bool combine<A, B, std::void_t<decltype(A() | B())>> = true;
static_assert(combine<CullFlags, CullFlags> && !combine<CullFlags, OutputFlags> && !combine<Form, Form>);
constexpr CullFlags both = CullFlags::Freeze | when(true, CullFlags::Weigh) | when(false, CullFlags::KeepAll);
static_assert(uint32_t(both) == (CULLIS_CULL_FREEZE | CULLIS_CULL_WEIGH));
static_assert((both & ~CullFlags::Freeze) == CullFlags::Weigh && has(both, both) && !has(CullFlags::Weigh, both));

// Nothing borrows from a temporary.
static_assert(takes<Span<const Output>, std::vector<Output>&> && !takes<Span<const Output>, std::vector<Output>>);
static_assert(takes<Span<const Output>, Output&> && !takes<Span<const Output>, Output>);
static_assert(takes<Span<const Output>, Span<Output>> && !takes<Span<Output>, const std::vector<Output>&>);
using ViewField = decltype(Cull::view);
static_assert(takes<ViewField, const View&> && takes<ViewField, View&> && takes<ViewField, cullis_view*>);
static_assert(!takes<ViewField, View> && !takes<ViewField, const View> && !takes<ViewField, Scene&>);
static_assert(takes<Strided<Part>, Part (&)[2]> && !takes<Strided<Part>, std::array<Part, 2>>);
static_assert(takes<Array<Mesh>, std::vector<Mesh>&> && !takes<Array<Mesh>, std::vector<Mesh>>);

// Bulk data is of the right type, or is the host's own of the right size.
struct Float3 {
    float x, y, z;
};
struct Double3 {
    double x, y, z;
};
using Translations = decltype(InstanceData::translations);
static_assert(takes<Translations, std::vector<Double3>&> && !takes<Translations, std::vector<Float3>&>);
static_assert(takes<Translations, std::vector<double>&> && !takes<Translations, std::vector<float>&>);
static_assert(takes<Translations, Strided<double[3]>> && !takes<Translations, Strided<int64_t[3]>>);
static_assert(!takes<Translations, std::vector<std::vector<double>>&>);
static_assert(!takes<Array<Mesh>, Repeated<Instance>> && !takes<Array<Mesh>, std::vector<uint64_t>&>);
using Matrices = decltype(InstanceData::transforms);
static_assert(takes<Matrices, std::vector<std::array<Float3, 4>>&> && takes<Matrices, std::vector<float>&>);
static_assert(!takes<Matrices, std::vector<std::array<double, 16>>&>);
static_assert(takes<decltype(Camera::origin), Double3> && !takes<decltype(Camera::origin), Float3>);
static_assert(takes<decltype(Camera::view), float (&)[4][4]> && !takes<decltype(Camera::view), std::array<int, 16>>);

static_assert(None == 0 && uint32_t(StepKind{}) == CULLIS_STEP_KIND_NONE);
static_assert(!Handle(nullptr) && !Handle(0) && Handle(7));
static_assert(Cull().size == sizeof(cullis_cull) && BufferRange().size == 0);

#if __cplusplus >= 202002L
static_assert(takes<Span<const Output>, std::span<Output>> && takes<Array<Mesh>, std::span<const Mesh>>);

Result<> move_crates(const Scene& scene, Instances crates, std::span<const Double3> positions) {
    return scene.patch_instances(crates, {.translations = positions});
}
#endif

#ifdef DISCARD
void discard(const Scene& scene) {
    scene.commit();
    scene.layout();
}
#endif
