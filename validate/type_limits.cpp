#include "validate/type_limits.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "spirv/binary.hpp"

namespace hone::validation {
namespace {

enum Opcode : std::uint32_t {
  op_type_array = 28,
  op_type_runtime_array = 29,
  op_type_struct = 30,
  op_type_pointer = 32,
  op_type_forward_pointer = 39,
};

constexpr std::uint64_t max_parts = 1 << 22;

struct Extent {
  std::uint32_t depth = 0;
  std::uint64_t parts = 1;  // an array's element counts once
};

}  // namespace

std::optional<std::string> exceeded_type_limit(std::span<const std::uint32_t> spirv) {
  std::unordered_map<std::uint32_t, Extent> extents;
  std::unordered_set<std::uint32_t> forward_pointers;  // SPIRV-Tools does not follow these
  for (std::size_t at = spirv::header_words, length = 0; at < spirv.size(); at += length) {
    length = spirv[at] >> 16;
    const std::uint32_t opcode = spirv[at] & 0xffff;
    if (length == 0 || length > spirv.size() - at) break;
    if (length < 3) continue;
    const std::uint32_t id = spirv[at + 1];
    if (opcode == op_type_forward_pointer) forward_pointers.insert(id);
    const bool has_parts = opcode == op_type_array || opcode == op_type_runtime_array || opcode == op_type_struct ||
                           opcode == op_type_pointer;
    if (!has_parts || forward_pointers.contains(id)) continue;
    const std::size_t first = opcode == op_type_pointer ? 3 : 2;
    Extent whole;
    for (const std::uint32_t part : spirv.subspan(at + first, length - first)) {
      const auto found = extents.find(part);
      const Extent extent = found == extents.end() ? Extent() : found->second;
      whole = {std::max(whole.depth, extent.depth + 1), whole.parts + extent.parts};
    }
    if (whole.depth > spirv::max_nesting) return "types nest deeper than " + std::to_string(spirv::max_nesting);
    if (whole.parts > max_parts) return "a type unfolds to more than " + std::to_string(max_parts) + " parts";
    extents[id] = whole;
  }
  return std::nullopt;
}

}  // namespace hone::validation
