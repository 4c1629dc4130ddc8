#include "findings.hpp"

const std::vector<Finding> FINDINGS = {};
