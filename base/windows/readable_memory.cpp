#include "base/readable_memory.hpp"

#include <cstdint>
#include <cstring>

#include "base/windows/system.hpp"

namespace hone::base {
namespace {

bool is_readable(const char* place) {
  MEMORY_BASIC_INFORMATION page{};
  return VirtualQuery(place, &page, sizeof page) != 0 && page.State == MEM_COMMIT &&
         (page.Protect & (PAGE_NOACCESS | PAGE_GUARD | PAGE_EXECUTE)) == 0;
}

}  // namespace

bool copy_readable(const void* from, void* to) {
  const auto* start = static_cast<const char*>(from);
  if (!is_readable(start)) return false;
  const std::size_t in_first_page = readable_copy_size - reinterpret_cast<std::uintptr_t>(from) % readable_copy_size;
  std::memcpy(to, from, is_readable(start + readable_copy_size - 1) ? readable_copy_size : in_first_page);
  return true;
}

}  // namespace hone::base
