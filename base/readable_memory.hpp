// Copying an object whose size is unknown.
#pragma once

#include <cstddef>

namespace hone::base {

// No larger than the smallest page.
inline constexpr std::size_t readable_copy_size = 4096;

// Copies that many bytes, or as many of them as come before unreadable memory. False if it could copy none.
[[nodiscard]] bool copy_readable(const void* from, void* to);

}  // namespace hone::base
