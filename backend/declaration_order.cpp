#include "backend/declaration_order.hpp"

#include <utility>

namespace hone::backend {

using namespace ir;

DeclarationOrder::DeclarationOrder(Module& module) : entries_(module) {
  for (const Id id : module.globals)
    if (is_extended(module[id].op())) entries_[module[id]].is_listed = true;
  stack_.reserve(32);
  steps_.reserve(32);
}

// A depth-first walk. A declaration stays on the stack, open, beneath what it depends on.
std::span<const DeclarationOrder::Step> DeclarationOrder::steps_for(Instruction root) {
  steps_.clear();
  stack_.push_back(root);
  while (!stack_.empty()) {
    const Instruction top = stack_.back();
    const State state = entries_[top].state;
    if (state != State::unseen) stack_.pop_back();
    if (state == State::unseen) open(top);
    if (state == State::open) place(top);
  }
  return steps_;
}

void DeclarationOrder::open(Instruction declaration) {
  if (declaration.is_erased()) throw InvalidModule("something that was erased is still used");
  entries_[declaration].state = State::open;
  const bool is_type = declares_type(declaration.op());
  open_types_ += is_type;
  // The validator allows bitcasts of pointers to storage-only types only if they are declared ahead.
  if (const Type pointer(declaration); pointer.is(Op::TypePointer) && pointer.is_forward_pointer())
    if (!pointer.pointee().is_plain_data()) announce(pointer);

  const auto first = static_cast<std::ptrdiff_t>(stack_.size());
  if (declaration.type() && entries_.get(declaration.type()).state == State::unseen)
    stack_.push_back(declaration.type());
  const auto need = [&](Instruction operand) {
    const Entry entry = entries_.get(operand);
    if (entry.state == State::placed || !is_declaration(operand)) return;
    if (entry.is_listed && entries_.get(declaration).is_listed) return;
    if (is_type && Type(operand).is_forward_pointer()) return announce(Type(operand));
    if (entry.state == State::unseen) stack_.push_back(operand);
  };
  declaration.for_each_operand(need);
  for (const Annotation annotation : declaration.annotations()) annotation.for_each_operand(need);
  std::reverse(stack_.begin() + first, stack_.end());
}

void DeclarationOrder::place(Instruction declaration) {
  steps_.push_back({declaration});
  entries_[declaration].state = State::placed;
  if (!declares_type(declaration.op()) || --open_types_ != 0) return;
  stack_.insert(stack_.end(), announced_.begin(), announced_.end());
  announced_.clear();
}

void DeclarationOrder::announce(Type pointer) {
  if (std::exchange(entries_[pointer].is_announced, true)) return;
  steps_.push_back({pointer, true});
  if (entries_[pointer].state == State::unseen) announced_.push_back(pointer);
}

}  // namespace hone::backend
