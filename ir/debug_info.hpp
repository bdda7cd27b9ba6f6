// The debug information instructions that Hone understands. They have the same numbers and arguments in
// NonSemantic.Shader.DebugInfo.100, OpenCL.DebugInfo.100 and DebugInfo.
#pragma once

#include "ir/views.hpp"

namespace hone::ir {

enum class DebugOp : Word {
  InfoNone = 0,
  GlobalVariable = 18,
  Scope = 23,
  NoScope = 24,
  InlinedAt = 25,
  Declare = 28,
  Value = 29,
  Source = 35,
  FunctionDefinition = 101,
  Line = 103,
  NoLine = 104,
};

bool is_debug_info_set(std::string_view name);
// Whether this is an extended instruction of one of those sets.
bool is_debug_info(Instruction instruction);
inline DebugOp debug_op_of(Instruction debug_info) { return static_cast<DebugOp>(Extended(debug_info).number()); }

// Says where a variable of the source lives, or what it now holds.
struct DebugVariable : View<Op::DebugDeclare, Op::DebugValue> {
  using View::View;
  // The indices name the part of the source's variable that is meant.
  static constexpr std::uint32_t first_index = 5;

  [[nodiscard]] Value subject() const { return operand(3); }
  void set_subject(Value subject) const { set_operand(3, subject); }
  [[nodiscard]] bool has_indices() const { return operand_count() > first_index; }
  void become_value(Value value) const {
    change_opcode(Op::DebugValue);
    set_literal(1, static_cast<Word>(DebugOp::Value));
    set_subject(value);
  }
};

// A DebugScope or a DebugInlinedAt. Each may end with the DebugInlinedAt of the call that it is inside.
struct DebugScopeLink : View<Op::ExtInst> {
  using View::View;
  // Null in code that was not inlined.
  [[nodiscard]] Instruction inlined_at() const { return operand_count() > fixed() ? operand(fixed()) : Instruction(); }
  // A new link, like this one but inside `call_site`.
  [[nodiscard]] Instruction inside(Instruction call_site) const;

 private:
  [[nodiscard]] std::uint32_t fixed() const { return debug_op_of(*this) == DebugOp::Scope ? 3 : 4; }
};

// A new DebugInlinedAt for a call at `site`, which has a scope.
Instruction describe_call_site(Module& module, const SourceLocation& site);

// An error about `instruction`, with its source line if the module says.
CompileError error_at(Instruction instruction, const std::string& message);

}  // namespace hone::ir
