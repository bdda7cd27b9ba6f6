#include "validate/type_limits.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "spirv/instructions.hpp"

namespace hone::validation {
namespace {

using spirv::Op;

constexpr std::uint64_t max_parts = 1 << 22;

struct Extent {
  std::uint32_t depth = 0;
  std::uint64_t parts = 1;  // an array's element counts once
};

}  // namespace

std::optional<std::string> exceeded_type_limit(std::span<const std::uint32_t> spirv) {
  std::unordered_map<std::uint32_t, Extent> extents;
  std::unordered_set<std::uint32_t> forward_pointers;  // SPIRV-Tools does not follow these
  for (const spirv::RawInstruction in : spirv::Instructions(spirv)) {
    if (in.operands().size() < 2) continue;
    const Op op = in.op();
    const std::uint32_t id = in[0];
    if (op == Op::TypeForwardPointer) forward_pointers.insert(id);
    const bool has_parts =
        op == Op::TypeArray || op == Op::TypeRuntimeArray || op == Op::TypeStruct || op == Op::TypePointer;
    if (!has_parts || forward_pointers.contains(id)) continue;
    Extent whole;
    for (const std::uint32_t part : in.operands().subspan(op == Op::TypePointer ? 2 : 1)) {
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
