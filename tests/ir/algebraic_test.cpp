// Every rule of passes/opt/simplify/algebraic.rules fires, and its two sides agree.
#include <cmath>
#include <map>
#include <random>

#include "ir/fold/fold.hpp"
#include "tests/ir/fixture.hpp"
#include "tests/ir/rule_model.hpp"

namespace hone::ir::test {
namespace {

using passes::Rule;
using passes::Term;
using passes::TermKind;

std::span<const Term> pattern_of(const Rule& rule) {
  const Term& root = passes::rule_terms()[rule.pattern];
  return {&root, root.size};
}

bool is_bool_variable(int number) { return number == 3 || number == 4; }
bool is_float_rule(const Rule& rule) {
  return std::ranges::any_of(pattern_of(rule), [](const Term& term) { return term.is_variable() && term.value > 4; });
}

// One instance of a rule's pattern in a function, with a value chosen for each variable.
class Instance {
 public:
  Instance(const Rule& rule, Word width, Word components, std::mt19937_64& random)
      : rule_(rule), random_(random), rewriter_(module_) {
    module_.capabilities = {Capability::Int8, Capability::Int16, Capability::Float16};
    number_ = module_.vector_type(is_float_rule(rule) ? module_.float_type(width) : module_.int_type(width, false),
                                  components);
    boolean_ = module_.vector_type(module_.bool_type(), components);
    rewriter_.builder.cursor = Cursor::after_block(module_.add_block(Function(module_.create(Op::Function))));
    root_ = build(pattern_of(rule)[0]);
  }

  // Gives whether the rule fired.
  bool check() {
    const Value replacement = passes::apply_rule(rewriter_, rule_, root_);
    if (!replacement) return false;
    EXPECT_TRUE(passes::apply_algebraic_rules(rewriter_, root_)) << "the index of rules misses it";
    EXPECT_TRUE(replacement.type() == root_.type());
    const std::optional<Lanes> before = compute(root_);
    const std::optional<Lanes> after = compute(replacement);
    if (!before) return true;
    EXPECT_TRUE(after) << "the replacement is undefined";
    for (Word i = 0; after && i < before->count; ++i) {
      if (!rule_.is_inexact) {
        EXPECT_EQ((*before)[i], (*after)[i]);
        continue;
      }
      // Two roundings, at the size of the largest intermediate value.
      const double unit = before->width == 16 ? 0x1p-10 : before->width == 32 ? 0x1p-23 : 0x1p-52;
      EXPECT_NEAR(decode_float((*before)[i], before->width), decode_float((*after)[i], before->width),
                  4 * unit * largest_);
    }
    return true;
  }

  bool fires_when_precise() {
    root_.set_flags(flag::no_contraction);
    return static_cast<bool>(passes::apply_rule(rewriter_, rule_, root_));
  }

 private:
  std::uint64_t choose(Type scalar) {
    const Word width = scalar.width();
    if (scalar.is_bool()) return random_();
    if (scalar.is_float()) {
      constexpr std::array edges{0.0, -0.0, 1.0, -1.0, 0.5, 2.0};
      const double any = static_cast<double>(static_cast<int>(random_() % 2001) - 1000) / 97;
      const double value = random_() % 4 ? any : edges[random_() % edges.size()];
      return encode_float(rule_.is_inexact && value == 0 ? 3 : value, width);
    }
    const std::uint64_t bit = 1ULL << random_() % width;
    const std::array<std::uint64_t, 8> choices{
        random_(), random_(), random_() % 4, random_() % width, bit, 1ULL << random_() % 4, bit - 1, 0 - bit};
    return choices[random_() % choices.size()];
  }

  Value build(const Term& term) {
    if (term.is_variable()) {
      Value& variable = variables_[term.value];
      if (variable) return variable;
      const Type type = is_bool_variable(term.value) ? boolean_ : number_;
      const Value value = module_.constant(type, choose(type.scalar()));
      variable = term.kind == TermKind::constant ? value : module_.create(Op::FunctionParameter, type);
      values_[variable.id()] = value;
      return variable;
    }
    if (term.kind == TermKind::boolean) return module_.constant(boolean_, term.value);
    if (!term.is_operation())
      return module_.constant(number_,
                              term.kind == TermKind::real ? encode_float(term.value, number_.width()) : term.value);
    Values operands;
    for (std::uint32_t i = 0; i < term.operands; ++i) operands.push_back(build(term.operand(i)));
    if (has_trait(term.op, trait::commutative) && random_() % 2) std::swap(operands[0], operands[1]);
    return rewriter_.builder.emit(term.op, is_comparison(term.op) ? boolean_ : operands.back().type(),
                                  Operands::of(operands));
  }

  std::optional<Lanes> compute(Value value) {
    std::optional<Lanes> result = lanes_of(value.is(Op::FunctionParameter) ? values_[value.id()] : value);
    if (!result) {
      std::vector<Lanes> operands;
      value.for_each_operand([&](Value operand) {
        if (const std::optional<Lanes> lanes = compute(operand)) operands.push_back(*lanes);
      });
      result = evaluate(value.op(), value.type(), operands);
    }
    if (result && value.type().scalar().is_float())
      largest_ = std::max(largest_, std::fabs(decode_float((*result)[0], result->width)));
    return result;
  }

  const Rule& rule_;
  std::mt19937_64& random_;
  Module module_;
  passes::Rewriter rewriter_;
  Type number_;
  Type boolean_;
  std::array<Value, passes::rule_variables.size()> variables_;
  std::map<Id, Value> values_;
  Value root_;
  double largest_ = 0;
};

TEST(AlgebraicRules, FireAndAgreeAtEveryWidth) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  for (const Rule& rule : passes::algebraic_rules()) {
    SCOPED_TRACE(rule.text);
    for (const Word width : {8, 16, 32, 64}) {
      if (width == 8 && is_float_rule(rule)) continue;
      constexpr int wanted = 24;
      int fired = 0;
      for (int attempt = 0; attempt < 100 * wanted && fired < wanted; ++attempt)
        fired += Instance(rule, width, attempt % 2 ? 3 : 1, random).check();
      EXPECT_EQ(fired, rule.needs_range && width == 16 ? 0 : wanted) << "at width " << width;
    }
  }
}

TEST(AlgebraicRules, AgreeForAllValuesAt8Bits) {
  for (const Rule& rule : passes::algebraic_rules())
    EXPECT_EQ(is_float_rule(rule) ? "" : counterexample_at_8_bits(rule), "") << rule.text;
}

TEST(AlgebraicRules, WouldNotAgreeWithoutTheirConditions) {
  for (Rule rule : passes::algebraic_rules()) {
    if (!rule.condition || pattern_of(rule)[0].op != Op::BitwiseAnd) continue;
    rule.condition = nullptr;
    EXPECT_NE(counterexample_at_8_bits(rule), "") << rule.text;
  }
}

TEST(AlgebraicRules, LeavePreciseOperationsAloneUnlessExact) {
  std::mt19937_64 random(2);  // NOLINT(bugprone-random-generator-seed): a failure must repeat
  for (const Rule& rule : passes::algebraic_rules())
    EXPECT_FALSE(rule.is_inexact && Instance(rule, 32, 1, random).fires_when_precise()) << rule.text;
}

}  // namespace
}  // namespace hone::ir::test
