// The library on a host's threads: with small stacks, and in any floating-point environment.
#include "support/tour.h"

void before_test(void) {}

void after_test(void) {}

int main(void) {
    float_tests();
    stack_tests();
    return 0;
}
