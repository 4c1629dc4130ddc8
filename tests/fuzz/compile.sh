# shellcheck shell=bash
# Source this file from the project's root.
#
#   harness                   the sources that both the seeded driver and the fuzzers have
#   compile COMPILER FLAG...  compiles the sources named on its input as one unit, which is quicker

harness() {
    printf '%s\n' tests/fuzz/*.cpp tests/fuzz/calls/*.cpp | grep -vE '/(driver|libfuzzer|own_device)\.cpp$'
}

compile() {
    sed 's/.*/#include "&"/' | "$1" -std=c++17 -Wall -Wextra -Wpedantic -Werror -I. -Iinclude -x c++ - -x none "${@:2}"
}
