#include "base/readable_memory.hpp"

#include <cstdint>

#include "base/windows/system.hpp"

namespace hone::base {

bool copy_readable(const void* from, void* to) {
  const auto copy = [&](std::size_t size) { return ReadProcessMemory(GetCurrentProcess(), from, to, size, nullptr); };
  const std::size_t in_first_page = readable_copy_size - reinterpret_cast<std::uintptr_t>(from) % readable_copy_size;
  return copy(readable_copy_size) || copy(in_first_page);
}

}  // namespace hone::base
