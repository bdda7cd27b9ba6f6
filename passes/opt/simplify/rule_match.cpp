// Matches one rule against one instruction, and builds its replacement.
#include <cmath>

#include "passes/opt/simplify/rule_table.hpp"

namespace hone::passes {
namespace {

using namespace ir;
using rules::rule_table;
using rules::term_table;

constexpr std::uint32_t max_operands = 3;
static_assert(std::ranges::all_of(term_table, [](const Term& term) { return term.operands <= max_operands; }));

class Match {
 public:
  Match(Rewriter& rewriter, const Rule& rule, Instruction root) : rewriter_(rewriter), rule_(rule), root_(root) {}

  bool find() {
    const Pending whole{&term_table[rule_.pattern], root_, nullptr};
    return match(&whole);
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
  // A list of the terms that have yet to match their values.
  struct Pending {
    const Term* term = nullptr;
    Value value;
    const Pending* rest = nullptr;
  };

  static std::uint64_t literal_bits(const Term& term, std::uint32_t width) {
    return term.kind == TermKind::real ? encode_float(term.value, width)
                                       : static_cast<std::uint64_t>(term.value) & low_bits(width);
  }

  Type first_variable_type(const Term& term) {
    const Term* variable = &term;
    while (!variable->is_variable()) ++variable;
    return rewriter_.module[bound_[variable->value]].type();
  }

  [[nodiscard]] bool has_one_shape() const {
    const std::uint32_t components = root_.type().components();
    std::uint32_t width = 0;
    return std::ranges::all_of(matched_, [&](Value value) {
      const Type type = value.type();
      if (type.components() != components) return false;
      if (type.scalar().is_bool()) return true;
      if (!width) width = type.width();
      return type.width() == width && (type.scalar().is_int() || type.scalar().is_float());
    });
  }

  // Matches the whole list or, leaving nothing bound, fails. A failure further on can so try the other order of a
  // commutative operation's operands.
  bool match(const Pending* pending) {
    if (!pending) return has_one_shape() && holds();
    const auto& [term, value, rest] = *pending;
    matched_.push_back(value);
    const bool found = term->is_operation()  ? match_operation(*term, value, rest)
                       : term->is_variable() ? match_variable(*term, value, rest)
                                             : is_literal(*term, value) && match(rest);
    matched_.pop_back();
    return found;
  }

  bool match_variable(const Term& term, Value value, const Pending* rest) {
    Id& bound = bound_[term.value];
    if (bound) return bound == value.id() && match(rest);
    if (term.kind == TermKind::constant && !value.is_constant()) return false;
    bound = value.id();
    if (match(rest)) return true;
    bound = 0;
    return false;
  }

  static bool is_literal(const Term& term, Value value) {
    const auto bits = value.splat_bits();
    if (!bits) return false;
    const Type scalar = value.type().scalar();
    const bool is_kind = term.kind == TermKind::real      ? scalar.is_float()
                         : term.kind == TermKind::integer ? scalar.is_int()
                                                          : scalar.is_bool();
    return is_kind && *bits == literal_bits(term, scalar.width());
  }

  bool match_operation(const Term& term, Value value, const Pending* rest) {
    if (!value.is(term.op) || (rule_.is_inexact && is_exact(value))) return false;
    if (value != root_ && !is_transparent(value, root_)) return false;
    if (term.kind == TermKind::unshared_operation && !rewriter_.may_absorb(value, root_)) return false;
    std::array<Pending, max_operands> operands;
    for (std::uint32_t i = 0; i < term.operands; ++i)
      operands[i] = {&term.operand(i), value.operand(i), i + 1 < term.operands ? &operands[i + 1] : rest};
    if (match(operands.data())) return true;
    if (!has_trait(term.op, trait::commutative)) return false;
    std::swap(operands[0].value, operands[1].value);
    return match(operands.data());
  }

  bool holds() {
    if (!rule_.condition) return true;
    const std::optional<Lanes> first = lanes_of(rewriter_.module[bound_[rule_.arguments[0]]]);
    const std::optional<Lanes> second = lanes_of(rewriter_.module[bound_[rule_.arguments[1]]]);
    if (!first || !second) return false;
    for (std::uint32_t lane = 0; lane < first->count; ++lane)
      if (!rule_.condition({(*first)[lane], (*second)[lane], first->width, narrowest_width(root_)})) return false;
    return true;
  }

  Rewriter& rewriter_;
  const Rule& rule_;
  Instruction root_;
  std::array<Id, rule_variables.size()> bound_{};
  SmallVector<Value, 16> matched_;
};

}  // namespace

bool moderate(Arguments x) {
  const double limit = x.narrowest == 16 ? 0x1p4 : 0x1p12;
  return std::ranges::all_of(std::array{x.first, x.second}, [&](std::uint64_t bits) {
    const double magnitude = std::fabs(decode_float(bits, x.width));
    return magnitude <= limit && magnitude >= 1 / limit;
  });
}

std::span<const Term> rule_terms() { return term_table; }
std::span<const Rule> algebraic_rules() { return rule_table; }

Value apply_rule(Rewriter& rewriter, const Rule& rule, Instruction instruction) {
  // Another capability may imply a narrow type's arithmetic. Nothing folds there, which the rules count on.
  if (!instruction.type().is_plain_data()) return {};
  if (rule.assumes_finite && rewriter.module.float_rules.tests_finiteness) return {};
  if (rule.needs_range && narrowest_width(instruction) < 32) return {};
  Match match(rewriter, rule, instruction);
  return match.find() ? match.build(term_table[rule.replacement], instruction.type()) : Value();
}

}  // namespace hone::passes
