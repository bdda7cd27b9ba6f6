#include "tools/cli/worker_flags.hpp"

#include <algorithm>
#include <cstdlib>
#include <thread>

namespace hone::tools {

std::uint32_t default_workers() {
  // Each worker opens the device, which costs memory on the GPU too.
  constexpr std::uint32_t most = 8;
  return std::clamp(std::thread::hardware_concurrency(), 1U, most);
}

bool parse_worker_flag(Arguments& arguments, std::uint32_t& workers, std::chrono::duration<double>& timeout) {
  if (const auto count = arguments.joined_value("-j")) {
    workers = parse_number(*count, "-j");
    if (workers == 0) throw UsageError("-j needs at least 1 worker");
    return true;
  }
  const auto text = arguments.value("--timeout");
  if (!text) return false;
  char* end = nullptr;
  const double seconds = std::strtod(text->c_str(), &end);
  if (*end != '\0' || !(seconds > 0)) {
    throw UsageError("--timeout needs a number of seconds above zero, not '" + *text + "'");
  }
  timeout = std::chrono::duration<double>(seconds);
  return true;
}

}  // namespace hone::tools
