// The scalar types, and their values as people write them.
#pragma once

#include <cstdint>

#include "hone/core.hpp"

namespace hone::spirv {

struct ScalarType {
  enum Kind : std::uint8_t { boolean, unsigned_integer, signed_integer, floating, other };

  Kind kind = other;
  std::uint32_t width = 32;  // in bits

  bool operator==(const ScalarType&) const = default;
};

// The bits that a constant of this type gets. Throws std::invalid_argument where the value is none of the type's.
std::uint64_t specialization_bits(const Specialization& wanted, ScalarType type);

}  // namespace hone::spirv
