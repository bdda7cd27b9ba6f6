// Regroups products of floats so that scalars are multiplied with each other before they meet a vector. Vulkan allows
// that unless an operation is precise.
//
//   color * shadow * 0.5           =>    color * (shadow * 0.5)
//   dot(normalize(v), r)           =>    dot(v, r) * inversesqrt(dot(v, v))
#include <numbers>
#include <utility>

#include "ir/pass.hpp"
#include "passes/opt/simplify/rules.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

// Not the algorithm for ranges, whose result Clang 14 cannot compile with GCC's library.
template <class Factors>
void constants_first(Factors& factors) {
  std::stable_partition(factors.begin(), factors.end(), [](ir::Value factor) { return factor.is_constant(); });
}

using namespace ir;

constexpr std::size_t max_factors = 12;

// With fewer bits, a product in another order overflows too soon.
bool may_regroup(Instruction operation) {
  return operation.type().scalar().is_float() && narrowest_width(operation) >= 32 && !is_exact(operation) &&
         !is_opaque(operation);
}

// For these, the last bit of an operand can decide between two quite different results.
bool has_steps(Instruction user) {
  switch (user.op()) {
    case Op::GlslFloor:
    case Op::GlslCeil:
    case Op::GlslTrunc:
    case Op::GlslRound:
    case Op::GlslRoundEven:
    case Op::GlslFract:
    case Op::GlslModfStruct:
    case Op::FMod:
    case Op::FRem:
    case Op::ConvertFToS:
    case Op::ConvertFToU:
    case Op::Bitcast:
    case Op::FOrdEqual:
    case Op::FUnordEqual:
    case Op::FOrdNotEqual:
    case Op::FUnordNotEqual: return true;
    default: return false;
  }
}

// The scalar that all of a vector's components are; null if there is none at hand.
Value repeated_part(Value vector) {
  return vector.splat_bits() ? vector.module().constant_element(vector, 0) : repeated_scalar(vector);
}

// The factors of one product, and of the products in it that nothing else uses.
class Product {
 public:
  Product(Instruction root, const IdMap<std::uint32_t>& uses) : root_(root), uses_(uses) {
    if (root.is(Op::Dot))
      root.for_each_operand([&](Value side) { add(side); });
    else
      take_apart(root);
  }

  // Null unless that takes fewer multiplications.
  Value regroup() {
    const std::size_t scalars = scalars_.size() + divisors_.size() + normalized_.size();
    if (scalars < (root_.is(Op::Dot) ? 1U : 2U) || vectors_.size() < (root_.is(Op::Dot) ? 2U : 1U) ||
        has_extreme_constant())
      return {};
    Builder builder = Builder::replacing(root_);
    const auto times = [&](Value a, Value b) { return a ? builder.binary(Op::FMul, a, b) : b; };
    Value scalar;
    constants_first(scalars_);
    for (const Value factor : scalars_) scalar = times(scalar, factor);
    for (const Value vector : normalized_)
      scalar = times(scalar, builder.unary(Op::GlslInverseSqrt,
                                           builder.compute(Op::Dot, vector.type().scalar(), {vector, vector})));
    Value vector;
    constants_first(vectors_);
    for (std::size_t i = 0; i + root_.is(Op::Dot) < vectors_.size(); ++i) vector = times(vector, vectors_[i]);
    if (root_.is(Op::Dot)) scalar = times(scalar, builder.compute(Op::Dot, root_.type(), {vector, vectors_.back()}));
    for (const Value divisor : divisors_)
      scalar = builder.binary(
          Op::FDiv, scalar ? scalar : builder.module.constant(divisor.type(), encode_float(1, divisor.type().width())),
          divisor);
    if (is_negated_) scalar = builder.unary(Op::FNegate, scalar);
    if (root_.is(Op::Dot)) return scalar;
    const Value result = builder.compute(Op::VectorTimesScalar, root_.type(), {vector, scalar});
    return root_.is(Op::GlslExp) ? builder.unary(Op::GlslExp2, result) : result;
  }

  Values inner;  // the operations that the regrouped product does without

 private:
  void add(Value factor) {
    if (const Value scalar = repeated_part(factor)) return scalars_.push_back(scalar);
    const bool is_own =
        uses_.get(factor) == 1 && factor.block() == root_.block() && inner.size() < max_factors && may_regroup(factor);
    if (is_own && take_apart(factor)) return inner.push_back(factor);
    vectors_.push_back(factor);
  }

  bool take_apart(Value product) {
    if (++depth_ > max_factors) return false;
    switch (product.op()) {
      case Op::VectorTimesScalar:
        add(Scale(product).scaled());
        scalars_.push_back(Scale(product).factor());
        return true;
      case Op::FMul: product.for_each_operand([&](Value factor) { add(factor); }); return true;
      case Op::FDiv: {
        const Value divisor = repeated_part(Binary(product).right());
        if (!divisor) return false;
        add(Binary(product).left());
        divisors_.push_back(divisor);
        return true;
      }
      case Op::GlslExp:
        if (product != root_) return false;
        add(Unary(product).source());
        scalars_.push_back(product.module().constant(product.type().scalar(),
                                                     encode_float(std::numbers::log2e, product.type().width())));
        return true;
      case Op::FNegate:
        add(Unary(product).source());
        is_negated_ = !is_negated_;
        return true;
      case Op::GlslNormalize:
        vectors_.push_back(Unary(product).source());
        normalized_.push_back(Unary(product).source());
        return true;
      default: return false;
    }
  }

  // Such a factor is there to keep something in range, or to push it out.
  [[nodiscard]] bool has_extreme_constant() const {
    const auto is_extreme = [](Value factor) {
      const std::uint32_t width = factor.type().width();
      const auto bits = factor.bits();
      return bits && !moderate({*bits, *bits, width, width});
    };
    return std::ranges::any_of(scalars_, is_extreme) || std::ranges::any_of(divisors_, is_extreme);
  }

  Instruction root_;
  const IdMap<std::uint32_t>& uses_;
  Values vectors_;
  Values scalars_;
  Values divisors_;
  Values normalized_;
  std::size_t depth_ = 0;
  bool is_negated_ = false;
};

bool is_product(Instruction instruction) {
  const Op op = instruction.op();
  return op == Op::Dot || ((op == Op::VectorTimesScalar || op == Op::FMul || op == Op::FDiv || op == Op::GlslExp) &&
                           instruction.type().is_vector());
}

// Backwards, so that the outermost product comes first and it is known what each value leads to.
bool regroup_products(Function function, IdMap<std::uint32_t>& uses, IdMap<bool>& is_kept) {
  bool has_counted = false;
  bool progress = false;
  const std::span<const Block> blocks = block_order(function).blocks();
  for (std::size_t i = blocks.size(); i-- > 0;) {
    for (Instruction previous = blocks[i].terminator(); previous;) {
      const Instruction instruction = std::exchange(previous, previous.previous());
      const bool samples = class_of(instruction.op()) == spirv::OpcodeClass::image;
      if (samples || has_steps(instruction) || is_kept.get(instruction)) {
        instruction.for_each_operand([&](Value operand) { is_kept[operand] = !operand.type().scalar().is_bool(); });
        continue;
      }
      if (!is_product(instruction) || !may_regroup(instruction)) continue;
      if (!std::exchange(has_counted, true)) count_uses(function, uses);
      Product product(instruction, uses);
      const Value regrouped = product.regroup();
      if (!regrouped) continue;
      instruction.replace_with(regrouped);
      for (const Value operation : product.inner) {
        if (previous == operation) previous = previous.previous();
        operation.erase();
      }
      progress = true;
    }
  }
  return progress;
}

}  // namespace

bool opt_reassociate(Module& module) {
  if (module.float_rules.exact) return false;
  IdMap<std::uint32_t> uses;
  IdMap<bool> is_kept(module);
  return for_each_function(module, Preserves::control_flow,
                           [&](Function function) { return regroup_products(function, uses, is_kept); });
}

}  // namespace hone::passes
