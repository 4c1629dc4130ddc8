// Direct3D 12 through the C ABI: a host's device, and the objects of the library's own.
#define COBJMACROS
#define INITGUID
#include "../support/basics.h"

#include <d3d12.h>

#define HR(call) EQUAL(call, S_OK)

static ID3D12Device* device;
static ID3D12CommandQueue* queue;
static ID3D12CommandAllocator* allocator;
static ID3D12GraphicsCommandList* list;
static cullis_context* context;
static cullis_scene* scene;
static cullis_camera camera;
static cullis_output output;
static cullis_depth wall;
static cullis_cull cull;

void before_test(void) {
    camera = basic_camera();
    output = (cullis_output){sizeof output, .form = CULLIS_FORM_VISIBILITY};
    wall = (cullis_depth){sizeof wall, .width = SIDE, SIDE, .format = CULLIS_FORMAT_D32};
    cull = (cullis_cull){sizeof cull, .cameras = &camera, &output, &wall};
}

void after_test(void) {
    cullis_view_destroy(cull.view), cullis_scene_destroy(scene), cullis_context_destroy(context);
    scene = NULL, context = NULL;
}

static void fill_scene(void) {
    cullis_mesh_desc desc = cube_desc();
    cullis_mesh cube;
    cullis_instance ids[4];
    OK(cullis_scene_create(context, &scene));
    OK(cullis_view_create(scene, NULL, &cull.view));
    OK(cullis_mesh_create(scene, &desc, &cube));
    add_four(scene, cube, ids);
}

static void begin_list(void) {
    const D3D12_COMMAND_LIST_TYPE type = D3D12_COMMAND_LIST_TYPE_DIRECT;
    HR(ID3D12Device_CreateCommandAllocator(device, type, &IID_ID3D12CommandAllocator, (void**)&allocator));
    HR(ID3D12Device_CreateCommandList(device, 0, type, allocator, NULL, &IID_ID3D12GraphicsCommandList, (void**)&list));
}

static void execute_and_wait(void) {
    ID3D12Fence* fence;
    HR(ID3D12Device_CreateFence(device, 0, 0, &IID_ID3D12Fence, (void**)&fence));
    HR(ID3D12GraphicsCommandList_Close(list));
    ID3D12CommandQueue_ExecuteCommandLists(queue, 1, (ID3D12CommandList**)&list);
    HR(ID3D12CommandQueue_Signal(queue, fence, 1));
    HR(ID3D12Fence_SetEventOnCompletion(fence, 1, NULL));
    ID3D12Fence_Release(fence), ID3D12GraphicsCommandList_Release(list), ID3D12CommandAllocator_Release(allocator);
}

static ID3D12Resource* resource(D3D12_RESOURCE_DESC desc, D3D12_HEAP_TYPE heap, D3D12_RESOURCE_STATES state) {
    ID3D12Resource* made;
    desc.DepthOrArraySize = desc.MipLevels = desc.SampleDesc.Count = 1;
    HR(ID3D12Device_CreateCommittedResource(device, &(D3D12_HEAP_PROPERTIES){.Type = heap}, 0, &desc, state, NULL,
                                            &IID_ID3D12Resource, (void**)&made));
    return made;
}

static ID3D12Resource* buffer(D3D12_HEAP_TYPE heap, D3D12_RESOURCE_FLAGS flags, D3D12_RESOURCE_STATES state) {
    return resource((D3D12_RESOURCE_DESC){D3D12_RESOURCE_DIMENSION_BUFFER, .Width = 256, 1,
                                          .Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR, flags},
                    heap, state);
}

static ID3D12Resource* output_buffer(void) {
    return buffer(D3D12_HEAP_TYPE_DEFAULT, D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS, D3D12_RESOURCE_STATE_COMMON);
}

static uint32_t first_word(ID3D12Resource* of) {
    ID3D12Resource* copy = buffer(D3D12_HEAP_TYPE_READBACK, 0, D3D12_RESOURCE_STATE_COPY_DEST);
    uint32_t* words;
    begin_list();
    ID3D12GraphicsCommandList_CopyBufferRegion(list, copy, 0, of, 0, 4);
    execute_and_wait();
    HR(ID3D12Resource_Map(copy, 0, NULL, (void**)&words));
    const uint32_t word = words[0];
    return ID3D12Resource_Release(copy), word;
}

static ID3D12DescriptorHeap* heap_of_one(D3D12_DESCRIPTOR_HEAP_TYPE type, D3D12_DESCRIPTOR_HEAP_FLAGS flags) {
    ID3D12DescriptorHeap* heap;
    const D3D12_DESCRIPTOR_HEAP_DESC desc = {type, 1, flags, 0};
    HR(ID3D12Device_CreateDescriptorHeap(device, &desc, &IID_ID3D12DescriptorHeap, (void**)&heap));
    return heap;
}

static D3D12_CPU_DESCRIPTOR_HANDLE start_of(ID3D12DescriptorHeap* heap) {
    D3D12_CPU_DESCRIPTOR_HANDLE start;
    return *heap->lpVtbl->GetCPUDescriptorHandleForHeapStart(heap, &start);
}

// A depth target that holds a wall 5 ahead, in a state that every shader can read.
static ID3D12Resource* wall_texture(void) {
    const D3D12_RESOURCE_DESC desc = {D3D12_RESOURCE_DIMENSION_TEXTURE2D, .Width = SIDE, SIDE,
                                      .Format = DXGI_FORMAT_R32_TYPELESS,
                                      .Flags = D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL};
    const D3D12_DEPTH_STENCIL_VIEW_DESC view = {DXGI_FORMAT_D32_FLOAT, .ViewDimension = D3D12_DSV_DIMENSION_TEXTURE2D};
    ID3D12Resource* texture = resource(desc, D3D12_HEAP_TYPE_DEFAULT, D3D12_RESOURCE_STATE_DEPTH_WRITE);
    ID3D12DescriptorHeap* heap = heap_of_one(D3D12_DESCRIPTOR_HEAP_TYPE_DSV, 0);
    const D3D12_RESOURCE_BARRIER to_read = {
        .Transition = {texture, 0, D3D12_RESOURCE_STATE_DEPTH_WRITE,
                       D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE | D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE}};
    ID3D12Device_CreateDepthStencilView(device, texture, &view, start_of(heap));
    begin_list();
    ID3D12GraphicsCommandList_ClearDepthStencilView(list, start_of(heap), D3D12_CLEAR_FLAG_DEPTH, DEPTH_AT(5), 0, 0, 0);
    ID3D12GraphicsCommandList_ResourceBarrier(list, 1, &to_read);
    execute_and_wait();
    return ID3D12DescriptorHeap_Release(heap), texture;
}

static void both_stages(void* command_list) {
    OK(cullis_frame_begin(context, &(cullis_frame){sizeof(cullis_frame), .latency = 1}));
    OK(cullis_cull_early(&cull, 1, command_list));
    OK(cullis_cull_late(&cull, 1, command_list));
    OK(cullis_frame_end(context));
}

static int live_heaps, heaps;

static int32_t allocate(void* user_data, const cullis_memory_request* request, cullis_allocation* allocation) {
    const D3D12_HEAP_DESC desc = {request->bytes, {.Type = request->memory_type}, request->alignment,
                                  D3D12_HEAP_FLAG_ALLOW_ONLY_BUFFERS};
    ID3D12Heap* heap;
    if (FAILED(ID3D12Device_CreateHeap((ID3D12Device*)user_data, &desc, &IID_ID3D12Heap, (void**)&heap))) return -1;
    *allocation = (cullis_allocation){.memory = (uintptr_t)heap};
    return live_heaps++, heaps++, 0;
}

static void release(void* user_data, const cullis_allocation* allocation) {
    (void)user_data;
    live_heaps -= ID3D12Heap_Release((ID3D12Heap*)(uintptr_t)allocation->memory) == 0;
}

static void a_host_culls_in_its_own_list_and_memory(void) {
    HR(D3D12CreateDevice(NULL, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, (void**)&device));
    HR(ID3D12Device_CreateCommandQueue(device, &(D3D12_COMMAND_QUEUE_DESC){0}, &IID_ID3D12CommandQueue,
                                       (void**)&queue));
    const cullis_d3d12 d3d12 = {sizeof d3d12, CULLIS_D3D12_MARKERS, device, 0, allocate, release, device};
    cullis_context_desc desc = {sizeof desc, .d3d12 = &d3d12};
    WITH(desc, replay = &(cullis_replay)CULLIS_INIT(cullis_replay), cullis_context_create(&desc, &context),
         INVALID_ARGUMENT, "both given");
    OK(cullis_context_create(&desc, &context));
    fill_scene();

    ID3D12Resource *bits = output_buffer(), *texture = wall_texture();
    ID3D12DescriptorHeap* views =
        heap_of_one(D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE);
    const D3D12_SHADER_RESOURCE_VIEW_DESC view = {DXGI_FORMAT_R32_FLOAT, D3D12_SRV_DIMENSION_TEXTURE2D,
                                                  D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING, .Texture2D.MipLevels = 1};
    ID3D12Device_CreateShaderResourceView(device, texture, &view, start_of(views));
    wall.image = views->lpVtbl->GetGPUDescriptorHandleForHeapStart(views, &(D3D12_GPU_DESCRIPTOR_HANDLE){0})->ptr;
    output.instances = (cullis_buffer_range){(uintptr_t)bits, 0, 4};
    for (int frame = 0; frame < 2; frame++) {
        begin_list();
        ID3D12GraphicsCommandList_SetDescriptorHeaps(list, 1, &views);
        both_stages(list);
        execute_and_wait();
        EQUAL(first_word(bits), frame ? SEEN : SEEN | OCCLUDED);
    }

    after_test(), cull.view = NULL;
    CHECK(heaps > 0 && live_heaps == 0);
    EQUAL(ID3D12Resource_Release(bits), 0);
    ID3D12Resource_Release(texture), ID3D12DescriptorHeap_Release(views), ID3D12CommandQueue_Release(queue);
    EQUAL(ID3D12Device_Release(device), 0);
}

static void the_own_device_shares_its_objects_and_takes_the_hosts(void) {
    cullis_device_objects objects = CULLIS_INIT(cullis_device_objects);
    const cullis_context_desc desc = {sizeof desc, .flags = CULLIS_CONTEXT_OWN_D3D12};
    OK(cullis_context_create(&desc, &context));
    OK(cullis_context_objects(context, &objects));
    device = objects.device, queue = objects.queue;
    fill_scene();

    ID3D12Resource *bits = output_buffer(), *texture = wall_texture();
    cullis_image_object image = {sizeof image, .object = texture, .width = SIDE, SIDE, .format = CULLIS_FORMAT_D32};
    void* object;
    OK(cullis_buffer_import_object(context, bits, 256, &output.instances));
    OK(cullis_image_import_object(context, &image, &wall));
    OK(cullis_buffer_object(context, output.instances.buffer, &object));
    CHECK(object == bits);
    for (int frame = 0; frame < 2; frame++) {
        both_stages(NULL);
        EQUAL(first_word(bits), frame ? SEEN : SEEN | OCCLUDED);
    }

    after_test(), cull.view = NULL;
    EQUAL(ID3D12Resource_Release(bits), 0);
    EQUAL(ID3D12Resource_Release(texture), 0);
}

int main(void) {
    RUN(a_host_culls_in_its_own_list_and_memory);
    RUN(the_own_device_shares_its_objects_and_takes_the_hosts);
    return 0;
}
