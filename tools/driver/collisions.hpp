// Outputs that would destroy an input, or each other.
#pragma once

#include <span>
#include <string>

#include "tools/driver/job.hpp"

namespace hone::tools {

// Throws UsageError.
void refuse_collisions(std::span<const Job> jobs);

// For two outputs of one command. Throws UsageError.
void refuse_one_file_for_two(const std::string& output, const std::string& other);

// For the inputs that are no job's own, such as includes. Throws UsageError.
void refuse_overwriting(std::span<const std::string> inputs, const std::string& output);

}  // namespace hone::tools
