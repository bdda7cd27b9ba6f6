// Geometric functions, and products of vectors and matrices, by the formulas that define them. Sums run from the first
// term to the last.
#include <bit>
#include <map>

#include "passes/lower/float64/routines.hpp"

namespace hone::passes::float64 {
namespace {

template <class Make>
Reals generate(std::size_t count, Make make) {
  Reals result;
  for (Word i = 0; i < count; ++i) result.push_back(make(i));
  return result;
}

Reals only(Real scalar) {
  return generate(1, [&](Word) { return scalar; });
}

template <class Term>
Real sum_of(std::size_t count, Term term) {
  Real sum = term(0);
  for (Word i = 1; i < count; ++i) sum = sum + term(i);
  return sum;
}

Real dot(const Reals& a, const Reals& b) {
  return sum_of(a.size(), [&](Word i) { return a[i] * b[i]; });
}

Real length(const Reals& a) {
  return a.size() == 1 ? a[0].with(magnitude(a[0].bits)) : dot(a, a).after(Routine::square_root);
}

Reals product(const Reals& a, const Reals& b, std::size_t rows) {
  const std::size_t inner = a.size() / rows;
  return generate(b.size() / inner * rows, [&](Word at) {
    return sum_of(inner, [&](Word i) { return a[i * rows + at % rows] * b[at / rows * inner + i]; });
  });
}

Reals refract(const Reals& incident, const Reals& normal, Real eta) {
  const Real zero = eta.constant(0);
  const Real one = eta.constant(1);
  const Real cosine = dot(normal, incident);
  const Real sine_squared = one - cosine * cosine;
  const Real k = one - eta * eta * sine_squared;
  const Expr is_reflected = k < zero;
  const Real root = k.after(Routine::square_root);
  const Real bend = eta * cosine + root;
  return generate(incident.size(), [&](Word i) {
    const Real straight = eta * incident[i];
    return choose(is_reflected, zero, straight - bend * normal[i]);
  });
}

// Determinants of parts of a square matrix, each computed once.
class Minors {
 public:
  Minors(const Reals& matrix, Word size) : matrix_(matrix), size_(size), all_((1U << size) - 1) {}

  Real determinant() { return of(all_, all_); }

  Reals inverse() {
    const Real reciprocal = matrix_[0].constant(1) / determinant();
    return generate(matrix_.size(), [&](Word at) {
      const Word column = at / size_;
      const Word row = at % size_;
      const Real minor = of(all_ ^ 1U << row, all_ ^ 1U << column);
      return ((row + column) % 2 ? -minor : minor) * reciprocal;
    });
  }

 private:
  // Of the columns and rows whose bits are set, expanded along the first of those columns.
  Real of(Word columns, Word rows) {
    if (const auto known = known_.find({columns, rows}); known != known_.end()) return known->second;
    const Word column = std::countr_zero(columns);
    Word rows_left = rows;
    const Real result = sum_of(std::popcount(rows), [&](Word i) {
      const Word row = std::countr_zero(rows_left);
      rows_left ^= 1U << row;
      const Real element = matrix_[column * size_ + row];
      if (std::has_single_bit(rows)) return element;
      const Real term = element * of(columns ^ 1U << column, rows ^ 1U << row);
      return i % 2 ? -term : term;
    });
    return known_[{columns, rows}] = result;
  }

  const Reals& matrix_;
  Word size_;
  Word all_;
  std::map<std::pair<Word, Word>, Real> known_;
};

}  // namespace

std::optional<Reals> linear_algebra(Op op, std::span<const Reals> operands, Word rows) {
  const Reals& a = operands.front();
  const Reals& b = operands[std::min<std::size_t>(1, operands.size() - 1)];
  const Reals& c = operands.back();
  switch (op) {
    case Op::Dot: return only(dot(a, b));
    case Op::VectorTimesScalar:
    case Op::MatrixTimesScalar: return generate(a.size(), [&](Word i) { return a[i] * b[0]; });
    case Op::VectorTimesMatrix: return product(a, b, 1);
    case Op::MatrixTimesVector:
    case Op::MatrixTimesMatrix:
    case Op::OuterProduct: return product(a, b, rows);
    case Op::Transpose: {
      const std::size_t columns = a.size() / rows;
      return generate(a.size(), [&](Word at) { return a[at % columns * rows + at / columns]; });
    }
    case Op::GlslDeterminant: return only(Minors(a, rows).determinant());
    case Op::GlslMatrixInverse: return Minors(a, rows).inverse();
    case Op::GlslLength: return only(length(a));
    case Op::GlslDistance: return only(length(generate(a.size(), [&](Word i) { return a[i] - b[i]; })));
    case Op::GlslNormalize: {
      const Real size = length(a);
      return generate(a.size(), [&](Word i) { return a[i] / size; });
    }
    case Op::GlslCross:
      return generate(3, [&](Word i) {
        const Real first = a[(i + 1) % 3] * b[(i + 2) % 3];
        return first - b[(i + 1) % 3] * a[(i + 2) % 3];
      });
    case Op::GlslFaceForward: {
      const Expr faces = dot(c, b) < a[0].constant(0);
      return generate(a.size(), [&](Word i) { return choose(faces, a[i], -a[i]); });
    }
    case Op::GlslReflect: {
      const Real cosine = dot(b, a);
      const Real twice = cosine + cosine;
      return generate(a.size(), [&](Word i) { return a[i] - twice * b[i]; });
    }
    case Op::GlslRefract: return refract(a, b, c[0]);
    default: return {};
  }
}

}  // namespace hone::passes::float64
