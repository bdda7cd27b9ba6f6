// The types of random GLSL, and the declarations that its programs share.
#pragma once

#include <cstdint>
#include <string>

#include "tests/random/choices.hpp"
#include "tests/random/glsl_flavor.hpp"

namespace hone::random {

enum class Base { i8, u8, i16, u16, i32, u32, i64, u64, f32, boolean, inner, outer, array, matrix };

struct Type {
  Base base = Base::i32;
  std::uint32_t size = 1;

  bool operator==(const Type&) const = default;
  [[nodiscard]] bool is_integer() const { return base <= Base::u64; }
  [[nodiscard]] bool is_signed() const { return static_cast<int>(base) % 2 == 0; }
  [[nodiscard]] bool is_aggregate() const { return base >= Base::inner; }
  [[nodiscard]] std::uint32_t width() const { return 8U << static_cast<int>(base) / 2; }

  [[nodiscard]] std::string name() const;
  // The name as part of an identifier.
  [[nodiscard]] std::string tag() const { return base == Base::array ? "array" : name(); }
  // A value made from one integer.
  [[nodiscard]] std::string splat(const std::string& integer) const;
  // A uint that depends on all of `value`, which it evaluates once.
  [[nodiscard]] std::string digest(const std::string& value) const;
};

// Favours the values at which arithmetic changes its behaviour.
std::string constant(Chooser& choose, Type type);

// A whole shader: the declarations that `code` needs, then `code`, indented.
std::string with_declarations(const std::string& code, const Flavor& flavor);

}  // namespace hone::random
