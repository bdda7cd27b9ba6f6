// The tables that algebraic.rules is compiled into.
#pragma once

#include "passes/opt/simplify/rewriter.hpp"

namespace hone::passes {

enum class TermKind : std::uint8_t { operation, unshared_operation, variable, constant, integer, real, boolean };

// Terms are stored in preorder.
struct Term {
  TermKind kind;
  std::uint8_t operands;
  std::uint8_t size;  // terms in this subtree
  ir::Op op;
  std::int16_t value;  // a variable's number, or a literal

  [[nodiscard]] constexpr bool is_operation() const { return kind <= TermKind::unshared_operation; }
  [[nodiscard]] constexpr bool is_variable() const { return kind == TermKind::variable || kind == TermKind::constant; }
  [[nodiscard]] constexpr const Term& operand(std::uint32_t index) const {
    const Term* term = this + 1;
    while (index-- > 0) term += term->size;
    return *term;
  }
};

// Variables are numbered in this order.
constexpr std::string_view rule_variables = "abcpqxyz";

// The fewest bits that an operation may run in.
inline std::uint32_t narrowest_width(ir::Instruction operation) {
  const std::uint32_t width = operation.type().width();
  return operation.has_flag(ir::flag::relaxed_precision) ? std::min(width, 16U) : width;
}

// One component of each of the constants that a condition names.
struct Arguments {
  std::uint64_t first;
  std::uint64_t second;
  std::uint32_t width;
  std::uint32_t narrowest;  // of the operation that is rewritten
};
using Condition = bool (*)(Arguments);

struct Rule {
  std::uint16_t pattern;
  std::uint16_t replacement;
  bool is_inexact;
  bool assumes_finite;
  bool needs_range;
  // Must hold for each component of the two constants that `arguments` names.
  Condition condition;
  std::array<std::uint8_t, 2> arguments;
  const char* text;
};

// Holds for two floats that cannot overflow when combined, and are not the kind that is added to round a value.
bool moderate(Arguments x);

std::span<const Term> rule_terms();
std::span<const Rule> algebraic_rules();
ir::Value apply_rule(Rewriter& rewriter, const Rule& rule, ir::Instruction instruction);

}  // namespace hone::passes
