#pragma once

#include "ir/instruction.hpp"

namespace hone::ir {

// A name or a decoration, of an instruction or of one member of a struct. Its operands leave out the target.
class Annotation : public Instruction {
 public:
  Annotation() = default;
  explicit Annotation(Instruction annotation) : Instruction(annotation) {}

  [[nodiscard]] bool is_name() const { return is(Op::Name) || is(Op::MemberName); }
  [[nodiscard]] bool is_of_member() const {
    return is(Op::MemberName) || is(Op::MemberDecorate) || is(Op::MemberDecorateString) || is(Op::MemberDecorateIdEXT);
  }
  [[nodiscard]] Word member() const { return literal(0); }
  // The position of the name or the decoration.
  [[nodiscard]] std::uint32_t start() const { return is_of_member() ? 1 : 0; }
  [[nodiscard]] std::string text() const { return string(start()); }
  [[nodiscard]] Decoration kind() const { return static_cast<Decoration>(literal(start())); }
  [[nodiscard]] bool says(Decoration decoration) const { return !is_name() && kind() == decoration; }
  // The decoration's first operand; 0 if it has none.
  [[nodiscard]] Word value() const { return operand_count() > start() + 1 ? literal(start() + 1) : 0; }
};

}  // namespace hone::ir
