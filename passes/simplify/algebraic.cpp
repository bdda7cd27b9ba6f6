// Matches algebraic.rules.
#include "passes/simplify/algebraic.hpp"

#include <bit>
#include <cmath>

#include "ir/fold.hpp"

namespace hone::passes {
namespace {

using namespace ir;

bool power_of_two(std::uint64_t a, std::uint64_t, std::uint32_t) { return std::has_single_bit(a); }
bool unsigned_order(std::uint64_t a, std::uint64_t b, std::uint32_t) { return a <= b; }
bool signed_order(std::uint64_t a, std::uint64_t b, std::uint32_t width) {
  return sign_extend(a, width) <= sign_extend(b, width);
}
bool float_order(std::uint64_t a, std::uint64_t b, std::uint32_t width) {
  return decode_float(a, width) <= decode_float(b, width);
}
bool shift_in_range(std::uint64_t a, std::uint64_t, std::uint32_t width) { return a < width; }
bool shifts_add_up(std::uint64_t a, std::uint64_t b, std::uint32_t width) { return a < width && b < width - a; }
bool is_bit_at(std::uint64_t bit, std::uint64_t position, std::uint32_t width) {
  return position < width && bit == 1ULL << position;
}
bool keeps_shifted_bits(std::uint64_t mask, std::uint64_t shift, std::uint32_t width) {
  return shift < width && (low_bits(width) >> shift & ~mask) == 0;
}

#include "passes/algebraic_rules.inc"

// What an instruction's operands must be for a rule to be worth trying: an opcode, Constant for any constant, or Nop.
constexpr Op key_of(const Term& term) {
  return term.is_operation() ? term.op : term.kind == TermKind::variable ? Op::Nop : Op::Constant;
}

struct RuleIndex {
  std::array<std::uint16_t, opcode_count> first{};                  // one more than the index
  std::array<std::array<Op, 3>, std::size(rule_table) + 1> keys{};  // of the root and its first two operands
};

constexpr RuleIndex rule_index = [] {
  RuleIndex index;
  for (std::size_t i = std::size(rule_table); i-- > 0;) {
    const Term& root = term_table[rule_table[i].pattern];
    index.first[static_cast<std::size_t>(root.op)] = static_cast<std::uint16_t>(i + 1);
    index.keys[i] = {root.op, key_of(root.operand(0)), root.operands > 1 ? key_of(root.operand(1)) : Op::Nop};
  }
  return index;
}();

bool is_comparison(Op op) { return op >= Op::IEqual && op <= Op::FUnordGreaterThanEqual; }

class Match {
 public:
  Match(Rewriter& rewriter, const Rule& rule, Instruction root) : rewriter_(rewriter), rule_(rule), root_(root) {}

  // Each bit of flips_ swaps the operands of one commutative operation.
  bool find() {
    const Term& pattern = term_table[rule_.pattern];
    std::uint32_t commutative = 0;
    for (const Term& term : std::span(&pattern, pattern.size)) commutative += has_trait(term.op, trait::commutative);
    for (std::uint32_t flips = 0; flips < 1U << commutative; ++flips) {
      bound_.fill(0);
      width_ = 0;
      flips_ = flips;
      if (match(pattern, root_) && holds()) return true;
    }
    return false;
  }

  Value build(const Term& term, Type type) {
    Module& module = rewriter_.module;
    if (term.is_variable()) return rewriter_.builder.bitcast(type, module[bound_[term.value]]);
    if (!term.is_operation()) return module.constant(type, literal_bits(term, type.width()));
    Values operands;
    for (std::uint32_t i = 0; i < term.operands; ++i) {
      const Term& operand = term.operand(i);
      Type wanted = type;
      if (is_comparison(term.op) || (term.op == Op::Select && i == 0)) wanted = first_variable_type(term);
      // Integer operations but these take operands of either signedness.
      if (operand.is_variable() && term.op != Op::Select && term.op != Op::UDiv && term.op != Op::UMod)
        wanted = module[bound_[operand.value]].type();
      operands.push_back(build(operand, wanted));
    }
    return rewriter_.builder.compute(term.op, type, operands);
  }

 private:
  static std::uint64_t literal_bits(const Term& term, std::uint32_t width) {
    return term.kind == TermKind::real ? encode_float(term.value, width)
                                       : static_cast<std::uint64_t>(term.value) & low_bits(width);
  }

  Type first_variable_type(const Term& term) {
    const Term* variable = &term;
    while (!variable->is_variable()) ++variable;
    return rewriter_.module[bound_[variable->value]].type();
  }

  bool has_rule_shape(Type type) {
    if (type.components() != root_.type().components()) return false;
    if (type.scalar().is_bool()) return true;
    if (!width_) width_ = type.width();
    return type.width() == width_ && (type.scalar().is_int() || type.scalar().is_float());
  }

  bool match(const Term& term, Value value) {
    if (term.is_operation()) return match_operation(term, value);
    if (term.is_variable()) {
      Id& bound = bound_[term.value];
      if (bound) return bound == value.id();
      bound = value.id();
      return (term.kind == TermKind::variable || value.is_constant()) && has_rule_shape(value.type());
    }
    const auto bits = value.splat_bits();
    if (!bits) return false;
    const Type scalar = value.type().scalar();
    const bool is_kind = term.kind == TermKind::real      ? scalar.is_float()
                         : term.kind == TermKind::integer ? scalar.is_int()
                                                          : scalar.is_bool();
    return is_kind && *bits == literal_bits(term, scalar.width()) && has_rule_shape(value.type());
  }

  bool match_operation(const Term& term, Value value) {
    if (!value.is(term.op) || (rule_.is_inexact && is_exact(value)) || !has_rule_shape(value.type())) return false;
    if (value != root_ && !is_transparent(value, root_)) return false;
    if (term.kind == TermKind::unshared_operation && !rewriter_.has_one_use(value)) return false;
    std::uint32_t flip = 0;
    if (has_trait(term.op, trait::commutative)) {
      flip = flips_ & 1;
      flips_ >>= 1;
    }
    for (std::uint32_t i = 0; i < term.operands; ++i)
      if (!match(term.operand(i), value.operand(i ^ flip))) return false;
    return true;
  }

  bool holds() {
    if (!rule_.condition) return true;
    const std::optional<Lanes> first = lanes_of(rewriter_.module[bound_[rule_.arguments[0]]]);
    const std::optional<Lanes> second = lanes_of(rewriter_.module[bound_[rule_.arguments[1]]]);
    if (!first || !second) return false;
    for (std::uint32_t lane = 0; lane < first->count; ++lane)
      if (!rule_.condition((*first)[lane], (*second)[lane], first->width)) return false;
    return true;
  }

  Rewriter& rewriter_;
  const Rule& rule_;
  Instruction root_;
  std::array<Id, rule_variables.size()> bound_{};
  std::uint32_t width_ = 0;
  std::uint32_t flips_ = 0;
};

}  // namespace

bool moderate(std::uint64_t a, std::uint64_t b, std::uint32_t width) {
  const double limit = width == 16 ? 0x1p4 : 0x1p12;
  return std::ranges::all_of(std::array{a, b}, [&](std::uint64_t bits) {
    const double magnitude = std::fabs(decode_float(bits, width));
    return magnitude <= limit && magnitude >= 1 / limit;
  });
}

std::span<const Term> rule_terms() { return term_table; }
std::span<const Rule> algebraic_rules() { return rule_table; }

Value apply_rule(Rewriter& rewriter, const Rule& rule, Instruction instruction) {
  Match match(rewriter, rule, instruction);
  return match.find() ? match.build(term_table[rule.replacement], instruction.type()) : Value();
}

Value apply_algebraic_rules(Rewriter& rewriter, Instruction instruction) {
  const Op op = instruction.op();
  std::size_t at = rule_index.first[static_cast<std::size_t>(op)];
  if (at-- == 0) return {};
  const Value left = instruction.operand(0);
  const Value right = instruction.operand(instruction.operand_count() > 1 ? 1 : 0);
  const Op first = left.is_constant() ? Op::Constant : left.op();
  const Op second = right.is_constant() ? Op::Constant : right.op();
  const bool commutes = has_trait(op, trait::commutative);
  for (; rule_index.keys[at][0] == op; ++at) {
    const std::array<Op, 3>& keys = rule_index.keys[at];
    const auto fits = [&](Op a, Op b) {
      return (keys[1] == Op::Nop || keys[1] == a) && (keys[2] == Op::Nop || keys[2] == b);
    };
    if (!fits(first, second) && !(commutes && fits(second, first))) continue;
    // A rule on two bare variables that are the same one is common enough to rule out here.
    const Term& root = term_table[rule_table[at].pattern];
    if (root.size == 3 && keys[1] == Op::Nop && keys[2] == Op::Nop && left != right) continue;
    if (const Value replacement = apply_rule(rewriter, rule_table[at], instruction)) return replacement;
  }
  return {};
}

}  // namespace hone::passes
