# The samples, and a program with deliberate faults, under the sanitizers. The library itself is not instrumented, but
# its allocations, its frees and its calls of memcpy are watched.
cmake_minimum_required(VERSION 3.18)
project(cullis_sanitized C CXX)

set(samples "${CMAKE_CURRENT_SOURCE_DIR}/../../samples")
set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
add_compile_options(${sanitizers} -g1 -fno-omit-frame-pointer -Wall -Wextra -Wpedantic -Werror)
add_link_options(${sanitizers})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)

add_library(keep_loaded OBJECT keep_loaded.c)
add_subdirectory("${samples}/demo" demo)
target_link_libraries(cullis-demo PRIVATE keep_loaded)
# These two are for the time that the build takes.
target_compile_options(host PUBLIC -O0)
target_precompile_headers(host PRIVATE
  <algorithm> <filesystem> <functional> <iostream> <memory> <optional> <sstream> <vector> <glm/glm.hpp>)

find_package(Vulkan REQUIRED)
function(add_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE keep_loaded cullis::cullis Vulkan::Vulkan m)
endfunction()
file(GLOB replay_sources CONFIGURE_DEPENDS "${samples}/replay/*.c")
add_program(minimal-c "${samples}/minimal/main.c")
add_program(minimal-cpp "${samples}/minimal/main.cpp")
add_program(replay ${replay_sources})
add_program(faults faults.c "${samples}/replay/fail.c" "${samples}/replay/gpu.c")
target_link_libraries(faults PRIVATE pthread)
