// The classes of 64-bit operations that can be lowered each alone.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hone::passes::int64 {

using Classes = std::uint32_t;
namespace op_class {
enum : Classes {
  add = 1 << 0,
  neg = 1 << 1,
  abs = 1 << 2,
  sign = 1 << 3,
  mul = 1 << 4,
  mul_high = 1 << 5,
  divmod = 1 << 6,
  logic = 1 << 7,
  shift = 1 << 8,
  bit_count = 1 << 9,
  find_bit = 1 << 10,
  bit_field = 1 << 11,
  compare = 1 << 12,
  minmax = 1 << 13,
  select = 1 << 14,
  dot = 1 << 15,
  convert = 1 << 16,
  subgroup_shuffle = 1 << 17,
  subgroup_vote = 1 << 18,
  subgroup_scan = 1 << 19,
  plumbing = 1 << 20,  // all else that has a 64-bit operand or result, which changes only if the type goes
  all = ~0U,
};
}  // namespace op_class

// "int64", then each class.
std::vector<std::string_view> class_names();
// Names outside that list are ignored.
Classes classes_named(std::span<const std::string> names);

}  // namespace hone::passes::int64
