// Paths into variables, after NIR's derefs.
#pragma once

#include "ir/builder.hpp"

namespace hone::ir {

inline bool is_access_chain(Instruction pointer) { return AccessChain::matches(pointer.op()); }

// A driver follows such a pointer to the member that it names, for its matrix layout and whether it is coherent. So
// a physical one may not go through a new phi or variable.
inline bool is_derived_pointer(Value value) {
  return has_trait(value.op(), trait::indexes) || (value.is(Op::CopyObject) && value.type().is_pointer());
}

// What the access chains that lead to `pointer` start from: a variable, a parameter or some other pointer.
inline Value root_of(Value pointer) {
  while (is_access_chain(pointer)) pointer = AccessChain(pointer).base();
  return pointer;
}

struct DerefStep {
  enum class Kind : std::uint8_t { member, element, wildcard };
  Kind kind = Kind::member;
  Value index;  // null for a wildcard, which stands for every element
  Type type;    // what the step leads to

  // As opposed to a constant, of either kind.
  [[nodiscard]] bool is_computed() const { return index.is_in_function(); }
};

// A root and the steps from it. A deref is a value of its own: it becomes code only through pointer().
class Deref {
 public:
  explicit Deref(Value pointer);

  [[nodiscard]] Value root() const { return root_; }
  [[nodiscard]] std::span<const DerefStep> steps() const { return steps_; }
  // What is pointed at; null for an untyped root.
  [[nodiscard]] Type type() const { return steps_.empty() ? root_.type().pointee() : steps_.back().type; }
  [[nodiscard]] bool has_wildcard() const;
  bool operator==(const Deref& other) const;

  // The first `count` steps.
  [[nodiscard]] Deref prefix(std::size_t count) const;
  [[nodiscard]] Deref member(Word index) const;
  [[nodiscard]] Deref element(Value index) const;
  [[nodiscard]] Deref wildcard() const;
  // A member or an element, whichever the type has.
  [[nodiscard]] Deref child(Word index) const;
  // Takes the leader's last step from this parent. Where this is the leader's own parent, gives the leader, whose
  // pointer is then reused.
  [[nodiscard]] Deref follow(const Deref& leader) const;

  // The pointer that this deref came from, or a new access chain. There must be no wildcard.
  Value pointer(Builder& builder) const;

 private:
  [[nodiscard]] Deref with_step(DerefStep::Kind kind, Value index) const;

  Value root_;
  SmallVector<DerefStep, 6> steps_;
  Value pointer_;
  Flags flags_ = 0;  // NonUniform, if any chain on the way is
};

inline bool are_different_constants(Value a, Value b) {
  return a != b && a.is(Op::Constant) && b.is(Op::Constant) && a.bits() != b.bits();
}

// Whether two paths from the same root may reach the same memory.
bool paths_may_overlap(const Deref& a, const Deref& b);

}  // namespace hone::ir
