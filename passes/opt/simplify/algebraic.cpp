// Matches algebraic.rules.
#include "passes/opt/simplify/algebraic.hpp"

#include <bit>
#include <cmath>

#include "ir/fold/fold.hpp"

namespace hone::passes {
namespace {

using namespace ir;

bool power_of_two(Arguments x) { return std::has_single_bit(x.first); }
bool unsigned_order(Arguments x) { return x.first <= x.second; }
bool signed_order(Arguments x) { return sign_extend(x.first, x.width) <= sign_extend(x.second, x.width); }
bool float_order(Arguments x) { return decode_float(x.first, x.width) <= decode_float(x.second, x.width); }
bool shift_in_range(Arguments x) { return x.first < x.width; }
bool shifts_add_up(Arguments x) { return x.first < x.narrowest && x.second < x.narrowest - x.first; }
bool is_bit_at(Arguments x) { return x.second < x.width && x.first == 1ULL << x.second; }
bool keeps_shifted_bits(Arguments x) { return x.second < x.width && (low_bits(x.width) >> x.second & ~x.first) == 0; }

#include "passes/algebraic_rules.inc"

constexpr std::uint32_t max_terms = 16;
constexpr std::uint32_t max_flips = max_terms / 2;
static_assert(std::ranges::all_of(term_table, [](const Term& term) { return term.size <= max_terms; }));

// A sketch of an operand, which rules most rules out before they are matched. A pattern's sketch has the bits that a
// value's must have.
using Sketch = std::uint64_t;
constexpr Sketch is_constant = 1;
constexpr Sketch has_constant_operand = 2;
constexpr Sketch is_unshared = 4;
constexpr Sketch literal_sketch(int value) { return is_constant | (value >= -1 && value <= 1 ? 8 << (value + 1) : 0); }
constexpr Sketch operation_sketch(Op op) { return Sketch{64} << static_cast<unsigned>(op) % 57; }

constexpr Sketch sketch_of(const Term& term) {
  if (term.is_variable()) return term.kind == TermKind::constant ? is_constant : 0;
  if (!term.is_operation()) return literal_sketch(term.value);
  Sketch sketch = operation_sketch(term.op) | (term.kind == TermKind::unshared_operation ? is_unshared : 0);
  for (std::uint32_t i = 0; i < term.operands; ++i)
    if (sketch_of(term.operand(i)) & is_constant) sketch |= has_constant_operand;
  return sketch;
}

Sketch sketch_of(const Rewriter& rewriter, Value value) {
  if (!value.is_constant()) {
    Sketch sketch = operation_sketch(value.op()) | (rewriter.has_one_use(value) ? is_unshared : 0);
    if (has_trait(value.op(), trait::componentwise))
      value.for_each_operand([&](Value operand) { sketch |= operand.is_constant() ? has_constant_operand : 0; });
    return sketch;
  }
  const auto bits = value.splat_bits();
  if (!bits) return is_constant;
  const Type scalar = value.type().scalar();
  if (scalar.is_float()) {
    const double number = decode_float(*bits, scalar.width());
    return literal_sketch(number == 0 ? 0 : number == 1 ? 1 : number == -1 ? -1 : 2);
  }
  return literal_sketch(*bits <= 1 ? static_cast<int>(*bits) : *bits == low_bits(scalar.width()) ? -1 : 2);
}

struct RuleIndex {
  struct Entry {
    Op op = Op::Nop;
    bool repeats_operand = false;
    Sketch first = 0;
    Sketch second = 0;
  };
  std::array<std::uint16_t, opcode_count> first{};  // one more than the index
  std::array<Entry, std::size(rule_table) + 1> entries{};
};

constexpr RuleIndex rule_index = [] {
  RuleIndex index;
  for (std::size_t i = std::size(rule_table); i-- > 0;) {
    const Term& root = term_table[rule_table[i].pattern];
    const Term& left = root.operand(0);
    const Term& right = root.operand(root.operands > 1 ? 1 : 0);
    index.first[static_cast<std::size_t>(root.op)] = static_cast<std::uint16_t>(i + 1);
    index.entries[i] = {root.op, left.is_variable() && right.is_variable() && left.value == right.value,
                        sketch_of(left), sketch_of(right)};
  }
  return index;
}();

bool is_comparison(Op op) { return op >= Op::IEqual && op <= Op::FUnordGreaterThanEqual; }

class Match {
 public:
  Match(Rewriter& rewriter, const Rule& rule, Instruction root) : rewriter_(rewriter), rule_(rule), root_(root) {}

  // Each bit of flips_, from the top, swaps the operands of the next commutative operation met. A failure rules out
  // every setting of the bits that it did not reach.
  bool find() {
    for (flips_ = 0; flips_ < 1U << max_flips; flips_ = ((flips_ >> unread_flips_) + 1) << unread_flips_) {
      bound_.fill(0);
      matched_count_ = 0;
      unread_flips_ = max_flips;
      if (match(term_table[rule_.pattern], root_) && has_one_shape() && holds()) return true;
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

  [[nodiscard]] bool has_one_shape() const {
    const std::uint32_t components = root_.type().components();
    std::uint32_t width = 0;
    return std::ranges::all_of(std::span(matched_types_).first(matched_count_), [&](Id id) {
      const Type type(rewriter_.module[id]);
      if (type.components() != components) return false;
      if (type.scalar().is_bool()) return true;
      if (!width) width = type.width();
      return type.width() == width && (type.scalar().is_int() || type.scalar().is_float());
    });
  }

  bool match(const Term& term, Value value) {
    matched_types_[matched_count_++] = value.record().type;
    if (term.is_operation()) return match_operation(term, value);
    if (term.is_variable()) {
      Id& bound = bound_[term.value];
      if (bound) return bound == value.id();
      bound = value.id();
      return term.kind == TermKind::variable || value.is_constant();
    }
    const auto bits = value.splat_bits();
    if (!bits) return false;
    const Type scalar = value.type().scalar();
    const bool is_kind = term.kind == TermKind::real      ? scalar.is_float()
                         : term.kind == TermKind::integer ? scalar.is_int()
                                                          : scalar.is_bool();
    return is_kind && *bits == literal_bits(term, scalar.width());
  }

  bool match_operation(const Term& term, Value value) {
    if (!value.is(term.op) || (rule_.is_inexact && is_exact(value))) return false;
    if (value != root_ && !is_transparent(value, root_)) return false;
    if (term.kind == TermKind::unshared_operation && !rewriter_.has_one_use(value)) return false;
    const std::uint32_t flip = has_trait(term.op, trait::commutative) ? flips_ >> --unread_flips_ & 1 : 0;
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
      if (!rule_.condition({(*first)[lane], (*second)[lane], first->width, narrowest_width(root_)})) return false;
    return true;
  }

  Rewriter& rewriter_;
  const Rule& rule_;
  Instruction root_;
  std::array<Id, rule_variables.size()> bound_{};
  std::array<Id, max_terms> matched_types_;
  std::uint32_t matched_count_ = 0;
  std::uint32_t flips_ = 0;
  std::uint32_t unread_flips_ = 0;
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

Value apply_algebraic_rules(Rewriter& rewriter, Instruction instruction) {
  const Op op = instruction.op();
  std::size_t at = rule_index.first[static_cast<std::size_t>(op)];
  if (at-- == 0) return {};
  const Value left = instruction.operand(0);
  const Value right = instruction.operand(instruction.operand_count() > 1 ? 1 : 0);
  const Sketch first = sketch_of(rewriter, left);
  const Sketch second = left == right ? first : sketch_of(rewriter, right);
  const bool commutes = has_trait(op, trait::commutative);
  for (; rule_index.entries[at].op == op; ++at) {
    const RuleIndex::Entry& entry = rule_index.entries[at];
    const auto fits = [&](Sketch a, Sketch b) { return !((entry.first & ~a) | (entry.second & ~b)); };
    if ((!fits(first, second) && !(commutes && fits(second, first))) || (entry.repeats_operand && left != right))
      continue;
    if (const Value replacement = apply_rule(rewriter, rule_table[at], instruction)) return replacement;
  }
  return {};
}

}  // namespace hone::passes
