// The flags of the commands that use a device from worker processes.
#pragma once

#include <chrono>
#include <cstdint>

#include "tools/cli/arguments.hpp"

namespace hone::tools {

std::uint32_t default_workers();

// Consumes the next argument if it is -j or --timeout.
bool parse_worker_flag(Arguments& arguments, std::uint32_t& workers, std::chrono::duration<double>& timeout);

}  // namespace hone::tools
