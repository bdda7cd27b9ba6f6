// Folds float operations. They are computed in double precision and rounded once, which is correct rounding for
// the basic operations at 16 and 32 bits too. A NaN result is not folded: its bits are the device's choice.
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

#include "ir/fold/elementary.hpp"
#include "ir/fold/fold.hpp"

namespace hone::ir {
namespace {

constexpr double undefined = std::numeric_limits<double>::quiet_NaN();
using Vector = std::array<double, Lanes::capacity>;

bool is_denormal(double value, std::uint32_t width) {
  return value != 0 && std::fabs(value) < std::ldexp(1.0, width == 16 ? -14 : width == 32 ? -126 : -1022);
}

// Of the matrix made of the rows and columns whose bits are set.
double determinant(const Vector& matrix, std::uint32_t size, std::uint32_t columns, std::uint32_t rows) {
  if (columns == 0) return 1;
  const int column = std::countr_zero(columns);
  double sum = 0;
  double sign = 1;
  for (std::uint32_t row = 0; row < size; ++row) {
    if (!(rows >> row & 1)) continue;
    sum += sign * matrix[column * size + row] * determinant(matrix, size, columns & (columns - 1), rows & ~(1U << row));
    sign = -sign;
  }
  return sum;
}

class FloatFolder {
 public:
  FloatFolder(Op op, std::span<const Lanes> operands, FloatRules rules, Flags flags, Lanes& result)
      : op_(op), operands_(operands), rules_(rules), flags_(flags), result_(result) {}

  bool run() {
    if (!has_trait(op_, trait::componentwise)) return whole() && ok_;
    for (std::uint32_t lane = 0; lane < result_.count && ok_; ++lane) component(lane);
    return ok_;
  }

 private:
  double input(std::size_t operand, std::uint32_t lane) {
    return checked(decode_float(operands_[operand][lane], operands_[operand].width), operands_[operand].width);
  }
  Vector inputs(std::size_t operand) {
    Vector values{};
    for (std::uint32_t lane = 0; lane < operands_[operand].count; ++lane) values[lane] = input(operand, lane);
    return values;
  }
  double checked(double value, std::uint32_t width) {
    ok_ &= rules_.fold_denormals || !is_denormal(value, width);
    // The device may round the operands and the result of a relaxed operation to 16 bits.
    if (!rules_.fold_inexact && (flags_ & flag::relaxed_precision))
      ok_ &= decode_float(encode_float(value, 16), 16) == value;
    return value;
  }
  std::uint64_t rounded(double value, std::uint32_t width, bool is_exact) {
    const std::uint64_t bits = encode_float(checked(value, width), width);
    ok_ &= !std::isnan(value) && (rules_.fold_inexact || (is_exact && decode_float(bits, width) == value));
    return bits;
  }
  // For what Vulkan defines to the bit. `is_exact` says that nothing was lost in computing `value`.
  void correct(std::uint32_t lane, double value, bool is_exact = true) {
    result_.bits[lane] = rounded(value, result_.width, is_exact);
  }
  // For what a device may compute in its own way, except where the result `is_exact`.
  void approximate(std::uint32_t lane, double value, bool is_exact = false) {
    ok_ &= is_exact || !rules_.keeps_exact(op_, flags_);
    correct(lane, value, is_exact);
  }
  void sum(std::uint32_t lane, double a, double b) { correct(lane, a + b, (a + b) - a == b && (a + b) - b == a); }
  void product(std::uint32_t lane, double a, double b) {
    const bool shows_error = a == 0 || b == 0 || std::fabs(a * b) >= 0x1p-969;  // below that, the error underflows
    correct(lane, a * b, shows_error && elementary::fma(a, b, -(a * b), result_.width) == 0);
  }

  template <class Integer>
  void from_integer(std::uint32_t lane, Integer value) {
    // Straight to the target, since going through double would round twice.
    const double near = result_.width == 32 ? static_cast<float>(value) : static_cast<double>(value);
    correct(lane, near, std::fabs(near) < 0x1p53 && static_cast<Integer>(near) == value);
  }

  void to_integer(std::uint32_t lane, double value, bool is_signed) {
    const double whole = std::trunc(value);
    const double limit = std::ldexp(1.0, static_cast<int>(result_.width) - is_signed);
    ok_ &= whole < limit && whole >= (is_signed ? -limit : 0);
    if (!ok_) return;
    const auto bits =
        is_signed ? static_cast<std::uint64_t>(static_cast<std::int64_t>(whole)) : static_cast<std::uint64_t>(whole);
    result_.bits[lane] = bits & low_bits(result_.width);
  }

  [[nodiscard]] std::optional<bool> compare(double a, double b) const {
    switch (op_) {
      case Op::IsNan: return std::isnan(a);
      case Op::IsInf: return std::isinf(a);
      case Op::FOrdEqual: return a == b;
      case Op::FUnordEqual: return !(a < b || a > b);
      case Op::FOrdNotEqual: return a < b || a > b;
      case Op::FUnordNotEqual: return a != b;
      case Op::FOrdLessThan: return a < b;
      case Op::FUnordLessThan: return !(a >= b);
      case Op::FOrdGreaterThan: return a > b;
      case Op::FUnordGreaterThan: return !(a <= b);
      case Op::FOrdLessThanEqual: return a <= b;
      case Op::FUnordLessThanEqual: return !(a > b);
      case Op::FOrdGreaterThanEqual: return a >= b;
      case Op::FUnordGreaterThanEqual: return !(a < b);
      default: return {};
    }
  }

  [[nodiscard]] double transcendental(double a, double b, double c) const {
    switch (op_) {
      case Op::FRem: return std::fmod(a, b);
      case Op::FMod: {
        const double remainder = std::fmod(a, b);
        return remainder == 0 ? 0.0 : (remainder < 0) != (b < 0) ? remainder + b : remainder;
      }
      case Op::GlslRadians: return a * (std::numbers::pi / 180);
      case Op::GlslDegrees: return a * (180 / std::numbers::pi);
      case Op::GlslSin: return elementary::sin(a);
      case Op::GlslCos: return elementary::cos(a);
      case Op::GlslTan: return elementary::tan(a);
      case Op::GlslAsin: return elementary::asin(a);
      case Op::GlslAcos: return elementary::acos(a);
      case Op::GlslAtan: return elementary::atan(a);
      case Op::GlslSinh: return elementary::sinh(a);
      case Op::GlslCosh: return elementary::cosh(a);
      case Op::GlslTanh: return elementary::tanh(a);
      case Op::GlslAsinh: return elementary::asinh(a);
      case Op::GlslAcosh: return elementary::acosh(a);
      case Op::GlslAtanh: return std::fabs(a) < 1 ? elementary::atanh(a) : undefined;
      case Op::GlslAtan2: return a == 0 && b == 0 ? undefined : elementary::atan2(a, b);
      case Op::GlslPow: return a < 0 || (a == 0 && b <= 0) ? undefined : elementary::pow(a, b);
      case Op::GlslExp: return elementary::exp(a);
      case Op::GlslExp2: return elementary::exp2(a);
      case Op::GlslLog: return a > 0 ? elementary::log(a) : undefined;
      case Op::GlslLog2: return a > 0 ? elementary::log2(a) : undefined;
      case Op::GlslSqrt: return std::sqrt(a);
      case Op::GlslInverseSqrt: return a > 0 ? 1 / std::sqrt(a) : undefined;
      case Op::GlslFMix: return a * (1 - c) + b * c;
      case Op::GlslSmoothStep: {
        const double t = std::clamp((c - a) / (b - a), 0.0, 1.0);
        return a < b ? t * t * (3 - 2 * t) : undefined;
      }
      case Op::FmaKHR:
      case Op::GlslFma: {
        const double fused = elementary::fma(a, b, c, result_.width);
        return result_.width == 32 ? static_cast<float>(fused) : fused;
      }
      default: return undefined;
    }
  }

  // Which of two zeros wins is the device's choice, and so is what a NaN does to FMin and FMax.
  double extreme(double a, double b, bool maximum) {
    const bool ignores_nan = op_ == Op::GlslNMin || op_ == Op::GlslNMax || op_ == Op::GlslNClamp;
    if (!ignores_nan && std::isunordered(a, b)) return undefined;
    ok_ &= a != b || std::signbit(a) == std::signbit(b) || !rules_.exact;
    // Not std::fmin, in which hosts differ on zeros and signalling NaNs.
    if (std::isunordered(a, b)) return std::isnan(a) ? b : a;
    return (a == b ? std::signbit(a) : a < b) == maximum ? b : a;
  }

  void component(std::uint32_t lane) {
    const std::uint64_t raw = operands_[0][lane];
    const std::uint32_t width = operands_[0].width;
    if (op_ == Op::ConvertSToF) return from_integer(lane, sign_extend(raw, width));
    if (op_ == Op::ConvertUToF) return from_integer(lane, raw);
    const double a = input(0, lane);
    if (op_ == Op::GlslLdexp) {
      const std::int64_t exponent = sign_extend(operands_[1][lane], operands_[1].width);
      ok_ &= exponent <= (width == 16 ? 16 : width == 32 ? 128 : 1024);
      const int shift = static_cast<int>(std::clamp<std::int64_t>(exponent, -4096, 4096));
      const double scaled = std::ldexp(a, shift);
      correct(lane, scaled, std::ldexp(scaled, -shift) == a);
      ok_ &= std::isfinite(decode_float(result_.bits[lane], width));
      return;
    }
    const double b = input(operands_.size() > 1 ? 1 : 0, lane);
    const double c = input(operands_.size() - 1, lane);
    if (const std::optional<bool> holds = compare(a, b)) {
      result_.bits[lane] = *holds;
      return;
    }
    switch (op_) {
      case Op::ConvertFToS: return to_integer(lane, a, true);
      case Op::ConvertFToU: return to_integer(lane, a, false);
      case Op::FConvert: return correct(lane, a);
      case Op::QuantizeToF16:
        return correct(lane, is_denormal(a, 16) ? std::copysign(0.0, a) : decode_float(rounded(a, 16, true), 16),
                       !is_denormal(a, 16));
      case Op::FNegate: return correct(lane, -a);
      case Op::FAdd: return sum(lane, a, b);
      case Op::FSub: return sum(lane, a, -b);
      case Op::FMul:
      case Op::VectorTimesScalar: return product(lane, a, b);
      case Op::FDiv: {
        // Devices multiply by a reciprocal, which is exact for a power of two only.
        int exponent = 0;
        return approximate(lane, a / b, std::fabs(std::frexp(b, &exponent)) == 0.5 && a / b * b == a);
      }
      case Op::GlslFAbs: return correct(lane, std::fabs(a));
      case Op::GlslFSign: return correct(lane, a > 0 ? 1 : a < 0 ? -1 : a + 0.0, a != 0 || !std::signbit(a));
      case Op::GlslRound: return approximate(lane, std::nearbyint(a), std::fabs(a - std::trunc(a)) != 0.5);
      case Op::GlslRoundEven: return correct(lane, std::nearbyint(a));
      case Op::GlslTrunc: return correct(lane, std::trunc(a));
      case Op::GlslFloor: return correct(lane, std::floor(a));
      case Op::GlslCeil: return correct(lane, std::ceil(a));
      case Op::GlslFract: return sum(lane, a, -std::floor(a));
      case Op::GlslFMin:
      case Op::GlslNMin: return correct(lane, extreme(a, b, false));
      case Op::GlslFMax:
      case Op::GlslNMax: return correct(lane, extreme(a, b, true));
      case Op::GlslFClamp:
      case Op::GlslNClamp: return correct(lane, b <= c ? extreme(extreme(a, b, true), c, false) : undefined);
      case Op::GlslStep: return correct(lane, std::isunordered(a, b) ? undefined : b < a ? 0 : 1);
      default: return approximate(lane, transcendental(a, b, c));
    }
  }

  void pack(bool is_signed) {
    const std::uint32_t width = 32 / operands_[0].count;
    const auto scale = static_cast<double>(low_bits(width - is_signed));
    for (std::uint32_t i = 0; i < operands_[0].count && ok_; ++i) {
      const double scaled = std::clamp(input(0, i), is_signed ? -1.0 : 0.0, 1.0) * scale;
      const bool may_round = rules_.fold_inexact && !rules_.keeps_exact(op_, flags_);
      ok_ &= !std::isnan(scaled) && (may_round || scaled == std::trunc(scaled));
      if (ok_) result_.bits[0] |= (std::llrint(static_cast<float>(scaled)) & low_bits(width)) << i * width;
    }
  }

  void unpack(bool is_signed) {
    const std::uint32_t width = 32 / result_.count;
    for (std::uint32_t i = 0; i < result_.count; ++i) {
      const std::uint64_t field = operands_[0][0] >> i * width & low_bits(width);
      const double value = is_signed ? static_cast<double>(sign_extend(field, width)) : static_cast<double>(field);
      approximate(i, std::max(value / static_cast<double>(low_bits(width - is_signed)), -1.0));
    }
  }

  // A vector is a row on the left and a column on the right.
  void multiply(std::uint32_t rows, std::uint32_t inner) {
    const Vector left = inputs(0);
    const Vector right = inputs(1);
    ok_ &= rows * inner == operands_[0].count && result_.count * inner == operands_[1].count * rows;
    ok_ &= result_.count % rows == 0;
    for (std::uint32_t i = 0; i < result_.count && ok_; ++i) {
      double total = -0.0;
      for (std::uint32_t k = 0; k < inner; ++k) total += left[k * rows + i % rows] * right[i / rows * inner + k];
      approximate(i, total);
    }
  }

  void split() {
    const std::uint32_t count = result_.count / 2;
    for (std::uint32_t i = 0; i < count; ++i) {
      const double value = input(0, i);
      ok_ &= std::isfinite(value);
      if (op_ == Op::GlslModfStruct) {
        correct(i, std::copysign(value - std::trunc(value), value));
        correct(count + i, std::trunc(value));
      } else {
        int exponent = 0;
        correct(i, std::frexp(value, &exponent));
        result_.bits[count + i] = static_cast<std::uint64_t>(std::int64_t{exponent});
      }
    }
  }

  bool geometric() {
    const Vector a = inputs(0);
    const Vector b = inputs(operands_.size() > 1 ? 1 : 0);
    const Vector c = inputs(operands_.size() - 1);
    const auto dot = [](const Vector& x, const Vector& y) {
      double total = 0;
      for (std::size_t i = 0; i < x.size(); ++i) total += x[i] * y[i];
      return total;
    };
    const std::uint32_t size = std::min(operands_[0].rows, 4U);
    const std::uint32_t all = (1U << size) - 1;
    for (std::uint32_t i = 0; i < result_.count; ++i) {
      double value = undefined;
      switch (op_) {
        case Op::GlslLength: value = std::sqrt(dot(a, a)); break;
        case Op::GlslDistance: {
          Vector difference;
          for (std::size_t k = 0; k < a.size(); ++k) difference[k] = a[k] - b[k];
          value = std::sqrt(dot(difference, difference));
          break;
        }
        case Op::GlslNormalize: value = a[i] / std::sqrt(dot(a, a)); break;
        case Op::GlslCross: value = a[(i + 1) % 3] * b[(i + 2) % 3] - b[(i + 1) % 3] * a[(i + 2) % 3]; break;
        case Op::GlslFaceForward: value = dot(c, b) < 0 ? a[i] : -a[i]; break;
        case Op::GlslReflect: value = a[i] - 2 * dot(b, a) * b[i]; break;
        case Op::GlslRefract: {
          const double k = 1 - c[0] * c[0] * (1 - dot(b, a) * dot(b, a));
          value = k < 0 ? 0 : c[0] * a[i] - (c[0] * dot(b, a) + std::sqrt(k)) * b[i];
          break;
        }
        case Op::GlslDeterminant: value = determinant(a, size, all, all); break;
        case Op::GlslMatrixInverse: {
          const double whole = determinant(a, size, all, all);
          const double minor = determinant(a, size, all & ~(1U << i % size), all & ~(1U << i / size));
          if (whole != 0) value = ((i % size + i / size) % 2 ? -minor : minor) / whole;
          break;
        }
        default: return false;
      }
      approximate(i, value);
    }
    return true;
  }

  bool whole() {
    switch (op_) {
      case Op::MatrixTimesScalar:
        for (std::uint32_t i = 0; i < result_.count; ++i) product(i, input(0, i), input(1, 0));
        return true;
      case Op::Dot:
      case Op::VectorTimesMatrix: multiply(1, operands_[0].count); return true;
      case Op::MatrixTimesVector:
      case Op::MatrixTimesMatrix: multiply(operands_[0].rows, operands_[1].rows); return true;
      case Op::OuterProduct: multiply(operands_[0].count, 1); return true;
      case Op::GlslModfStruct:
      case Op::GlslFrexpStruct: split(); return true;
      case Op::GlslPackSnorm4x8:
      case Op::GlslPackSnorm2x16: pack(true); return true;
      case Op::GlslPackUnorm4x8:
      case Op::GlslPackUnorm2x16: pack(false); return true;
      case Op::GlslUnpackSnorm4x8:
      case Op::GlslUnpackSnorm2x16: unpack(true); return true;
      case Op::GlslUnpackUnorm4x8:
      case Op::GlslUnpackUnorm2x16: unpack(false); return true;
      case Op::GlslPackHalf2x16:
        result_.bits[0] = rounded(input(0, 0), 16, true) | rounded(input(0, 1), 16, true) << 16;
        return true;
      case Op::GlslUnpackHalf2x16:
        for (const std::uint32_t i : {0, 1})
          correct(i, checked(decode_float(operands_[0][0] >> 16 * i & 0xffff, 16), 16));
        return true;
      default: return geometric();
    }
  }

  Op op_;
  std::span<const Lanes> operands_;
  FloatRules rules_;
  Flags flags_;
  Lanes& result_;
  bool ok_ = true;
};

}  // namespace

bool evaluate_float(Op op, std::span<const Lanes> operands, FloatRules rules, Flags flags, Lanes& result) {
  return FloatFolder(op, operands, rules, flags, result).run();
}

}  // namespace hone::ir
