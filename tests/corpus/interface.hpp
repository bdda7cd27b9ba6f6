#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>

namespace hone::test {

// What an application can see of a module, read without Hone: entry points and their modes, interface variables and
// specialization constants, each with its names, decorations and type, and free of ids.
std::multiset<std::string> describe_interface(std::span<const std::uint32_t> spirv);

}  // namespace hone::test
