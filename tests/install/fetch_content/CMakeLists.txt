cmake_minimum_required(VERSION 3.18)
project(engine C CXX)
set(CMAKE_CXX_STANDARD 17)

set(CULLIS_WGPU OFF)     # the engine has a Vulkan device
set(CULLIS_BUILDER OFF)  # and builds its own meshlets
include(FetchContent)
FetchContent_Declare(cullis GIT_REPOSITORY ${CULLIS_URL} GIT_TAG main)
FetchContent_MakeAvailable(cullis)

find_package(Vulkan REQUIRED)
add_executable(engine main.cpp cpp/vulkan.cpp cpp/support/world.cpp
  c/support/basics.c c/support/check.c c/support/vulkan/host.c)
target_link_libraries(engine PRIVATE cullis::static Vulkan::Vulkan)
