#include "spirv/grammar.hpp"

#include <algorithm>

namespace hone::spirv {
namespace {

struct EnumInfo {
  const char* name;
  TableRange enumerants;
};

}  // namespace

#include "spirv/grammar_tables.inc"

std::span<const std::uint32_t> capability_list(TableRange range) {
  return {capability_table + range.first, range.count};
}

const char* enum_name(std::uint8_t enum_index) { return enum_table[enum_index].name; }

const Enumerant* find_enumerant(std::uint8_t enum_index, std::uint32_t value) {
  const TableRange range = enum_table[enum_index].enumerants;
  const std::span<const Enumerant> enumerants(enumerant_table + range.first, range.count);
  // Most enums count from 0 without gaps.
  if (value < enumerants.size() && enumerants[value].value == value) return &enumerants[value];
  const auto found = std::ranges::lower_bound(enumerants, value, {}, &Enumerant::value);
  return found != enumerants.end() && found->value == value ? &*found : nullptr;
}

std::uint32_t debug_literal_mask(bool is_opencl, std::uint32_t instruction) {
  using Masks = std::span<const std::uint32_t>;
  const Masks masks = is_opencl ? Masks(opencl_debug_masks) : Masks(early_debug_masks);
  return instruction < masks.size() ? masks[instruction] : 0;
}

}  // namespace hone::spirv
