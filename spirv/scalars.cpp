#include "spirv/scalars.hpp"

#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <stdexcept>

#include "spirv/floats.hpp"

namespace hone::spirv {
namespace {

template <class Number, class... Format>
std::optional<Number> parse_whole(std::string_view text, Format... format) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, format...);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

// libc++ lacks from_chars for floats. strtod follows the locale's decimal point, so it gets a number that has none.
std::optional<double> parse_real(std::string_view text, std::uint32_t width) {
  const double sign = text.starts_with('-') ? -1 : 1;
  std::string digits(text.substr(sign < 0));
  for (char& letter : digits) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  if (digits == "inf" || digits == "infinity") return sign * std::numeric_limits<double>::infinity();
  if (digits == "nan" || (digits.starts_with("nan(") && digits.ends_with(')')))
    return std::copysign(std::numeric_limits<double>::quiet_NaN(), sign);

  std::int64_t exponent = 0;
  if (const std::size_t mark = digits.find('e'); mark != std::string::npos) {
    const bool has_plus = digits[mark + 1] == '+' && digits[mark + 2] != '-';
    const auto written = parse_whole<std::int32_t>(std::string_view(digits).substr(mark + 1 + has_plus));
    if (!written) return {};
    exponent = *written;
    digits.erase(mark);
  }
  if (const std::size_t point = digits.find('.'); point != std::string::npos)
    exponent -= static_cast<std::int64_t>(digits.erase(point, 1).size() - point);
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string::npos) return {};

  const std::string plain = digits + "e" + std::to_string(exponent);
  const double size = width == 32 ? std::strtof(plain.c_str(), nullptr) : std::strtod(plain.c_str(), nullptr);
  const bool is_out_of_range = std::isinf(size) || (size == 0 && digits.find_first_not_of('0') != std::string::npos);
  return is_out_of_range ? std::nullopt : std::optional(sign * size);
}

// A hexadecimal number gives the bits themselves, for any type.
std::optional<std::uint64_t> parse_value(std::string_view text, ScalarType type) {
  const bool is_bool = type.kind == ScalarType::boolean;
  if (is_bool && (text == "true" || text == "false")) return text == "true";
  if (type.width == 0 || type.width > 64) return {};
  const std::uint32_t unused_bits = is_bool ? 63 : 64 - type.width;
  if (text.starts_with('+')) text.remove_prefix(1);
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  if (is_hex || is_bool || type.kind == ScalarType::unsigned_integer) {
    const auto bits = parse_whole<std::uint64_t>(text.substr(is_hex ? 2 : 0), is_hex ? 16 : 10);
    return bits && *bits <= ~std::uint64_t{0} >> unused_bits ? bits : std::nullopt;
  }
  if (type.kind == ScalarType::signed_integer) {
    const auto number = parse_whole<std::int64_t>(text);
    return number && *number << unused_bits >> unused_bits == *number ? std::optional<std::uint64_t>(*number)
                                                                      : std::nullopt;
  }
  const std::optional<double> number = parse_real(text, type.width);
  if (!number || type.kind != ScalarType::floating) return {};
  const std::uint64_t bits = encode_float(*number, type.width);
  return std::isinf(decode_float(bits, type.width)) == std::isinf(*number) ? std::optional(bits) : std::nullopt;
}

std::string describe(ScalarType type) {
  if (type.kind == ScalarType::boolean) return "a bool";
  const char* kind = type.kind == ScalarType::signed_integer     ? "-bit signed integer"
                     : type.kind == ScalarType::unsigned_integer ? "-bit unsigned integer"
                                                                 : "-bit float";
  return (type.width == 8 ? "an " : "a ") + std::to_string(type.width) + kind;
}

}  // namespace

std::uint64_t specialization_bits(const Specialization& wanted, ScalarType type) {
  if (const auto* bits = std::get_if<std::uint64_t>(&wanted.value)) {
    return type.kind == ScalarType::boolean ? *bits != 0 : *bits;
  }
  const auto& text = std::get<std::string>(wanted.value);
  if (const auto bits = parse_value(text, type)) return *bits;
  throw std::invalid_argument("specialization constant " + std::to_string(wanted.id) + " is " + describe(type) +
                              ", which '" + text + "' is not");
}

}  // namespace hone::spirv
