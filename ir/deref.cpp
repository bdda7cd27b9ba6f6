#include "ir/deref.hpp"

namespace hone::ir {
namespace {

DerefStep step_from(Type parent, Value index) {
  if (!parent.is(Op::TypeStruct)) return {DerefStep::Kind::element, index, parent.element()};
  const auto member = index.bits();
  if (!member) throw InvalidModule("a struct is indexed by something that is not a constant");
  return {DerefStep::Kind::member, index, parent.element(static_cast<Word>(*member))};
}

// Indices of different integer types are different constants.
bool same_index(Value a, Value b) { return a == b || (a.bits() && a.bits() == b.bits()); }

}  // namespace

Deref::Deref(Value pointer) : root_(pointer), pointer_(pointer) {
  SmallVector<AccessChain, 4> chains;
  for (; is_access_chain(root_); root_ = chains.back().base()) {
    chains.push_back(AccessChain(root_));
    flags_ |= root_.flags() & flag::non_uniform;
  }
  for (; !chains.empty(); chains.pop_back())
    for (const Value index : chains.back().indices()) steps_.push_back(step_from(type(), index));
}

bool Deref::has_wildcard() const {
  return std::ranges::any_of(steps_, [](const DerefStep& step) { return step.kind == DerefStep::Kind::wildcard; });
}

bool Deref::operator==(const Deref& other) const {
  return root_ == other.root_ && std::ranges::equal(steps_, other.steps_, [](const DerefStep& a, const DerefStep& b) {
           return same_index(a.index, b.index);
         });
}

Deref Deref::prefix(std::size_t count) const {
  Deref result = *this;
  if (count >= steps_.size()) return result;
  while (result.steps_.size() > count) result.steps_.pop_back();
  result.pointer_ = count == 0 ? root_ : Value();
  return result;
}

Deref Deref::with_step(DerefStep::Kind kind, Value index) const {
  Deref result = *this;
  result.steps_.push_back(index ? step_from(type(), index) : DerefStep{kind, {}, type().element()});
  result.pointer_ = {};
  return result;
}

Deref Deref::member(Word index) const {
  return with_step(DerefStep::Kind::member, root_.module().uint_constant(index));
}

Deref Deref::element(Value index) const { return with_step(DerefStep::Kind::element, index); }
Deref Deref::wildcard() const { return with_step(DerefStep::Kind::wildcard, {}); }

Deref Deref::child(Word index) const {
  return type().is(Op::TypeStruct) ? member(index) : element(root_.module().uint_constant(index));
}

Deref Deref::follow(const Deref& leader) const {
  if (leader.steps_.empty()) return *this;
  if (*this == leader.prefix(leader.steps_.size() - 1)) return leader;
  return with_step(leader.steps_.back().kind, leader.steps_.back().index);
}

Value Deref::pointer(Builder& builder) const {
  if (pointer_) return pointer_;
  if (has_wildcard()) throw InvalidModule("a path with a wildcard has no pointer");
  Values indices;
  for (const DerefStep& step : steps_) indices.push_back(step.index);
  const Value chain = builder.access_chain(root_, indices);
  chain.add_flags(flags_);
  return chain;
}

bool paths_may_overlap(const Deref& a, const Deref& b) {
  for (std::size_t i = 0; i < std::min(a.steps().size(), b.steps().size()); ++i)
    if (are_different_constants(a.steps()[i].index, b.steps()[i].index)) return false;
  return true;
}

}  // namespace hone::ir
