// 32-bit code written as C++ expressions. Operations on known words fold away as they are built, which is what
// makes a zero-extended or constant operand cheap.
#pragma once

#include "ir/builder.hpp"

namespace hone::passes::int64 {

using ir::Instruction;
using ir::Literal;
using ir::Op;
using ir::Operands;
using ir::Type;
using ir::Value;
using ir::Values;
using ir::Word;

class WordBuilder;

// A 32-bit unsigned integer, a bool or a float, or a vector of them, and the builder that computes with it.
struct Expr {
  WordBuilder* builder = nullptr;
  Value value;

  [[nodiscard]] bool is(Word constant) const { return value.splat_bits() == constant; }
};

class WordBuilder : public ir::Builder {
 public:
  explicit WordBuilder(ir::Module& target);

  Expr wrap(Value value) { return {this, value}; }
  Expr word(Word constant) { return wrap(module.constant(uint, constant)); }
  Expr real(Type type, double constant);
  // A float operation that neither Hone nor the driver may fuse or reorder.
  Expr exact(Op op, Type type, std::initializer_list<Expr> operands);

  const Type uint;
  const Type uvec2;
  const Type two_words;  // the struct that OpIAddCarry and its kin give

 private:
  ir::Flags exact_flags_ = ir::flag::no_contraction;
};

// The right-hand side of an operator: an expression, or a number for each component.
class Operand {
 public:
  Operand(Expr expression) : value_(expression.value) {}
  Operand(Word constant) : constant_(constant) {}
  [[nodiscard]] Expr beside(Expr other) const {
    WordBuilder& builder = *other.builder;
    if (value_) return builder.wrap(value_);
    const Type type = builder.module.vector_type(builder.uint, other.value.type().components());
    return builder.wrap(builder.module.constant(type, constant_));
  }

 private:
  Value value_;
  Word constant_ = 0;
};

// The result has the first operand's type.
Expr apply(Op op, Expr a);
Expr apply(Op op, Expr a, Operand b);
Expr compare(Op op, Expr a, Operand b);
Expr select(Expr condition, Operand if_true, Operand if_false);

inline Expr operator+(Expr a, Operand b) { return apply(Op::IAdd, a, b); }
inline Expr operator-(Expr a, Operand b) { return apply(Op::ISub, a, b); }
inline Expr operator*(Expr a, Operand b) { return apply(Op::IMul, a, b); }
inline Expr operator&(Expr a, Operand b) { return apply(Op::BitwiseAnd, a, b); }
inline Expr operator|(Expr a, Operand b) { return apply(Op::BitwiseOr, a, b); }
inline Expr operator^(Expr a, Operand b) { return apply(Op::BitwiseXor, a, b); }
inline Expr operator<<(Expr a, Operand b) { return apply(Op::ShiftLeftLogical, a, b); }
inline Expr operator>>(Expr a, Operand b) { return apply(Op::ShiftRightLogical, a, b); }
inline Expr operator~(Expr a) { return apply(Op::Not, a); }
inline Expr equal(Expr a, Operand b) { return compare(Op::IEqual, a, b); }
inline Expr unequal(Expr a, Operand b) { return compare(Op::INotEqual, a, b); }
inline Expr both(Expr a, Expr b) { return apply(Op::LogicalAnd, a, b); }
inline Expr either(Expr a, Expr b) { return apply(Op::LogicalOr, a, b); }
// All ones if the top bit is set, else zero.
inline Expr sign_mask(Expr a) { return apply(Op::ShiftRightArithmetic, a, 31); }

}  // namespace hone::passes::int64
