#include "ir/debug_info.hpp"

namespace hone::ir {
namespace {

struct DebugLine : Extended {
  using Extended::Extended;
  [[nodiscard]] Instruction file() const { return Extended(argument(0)).argument(0); }
  [[nodiscard]] Word line() const { return static_cast<Word>(argument(1).bits().value_or(0)); }
};

}  // namespace

bool is_debug_info_set(std::string_view name) {
  return name.starts_with("NonSemantic.Shader.DebugInfo.") || name == "OpenCL.DebugInfo.100" || name == "DebugInfo";
}

bool is_debug_info(Instruction instruction) {
  return is_extended(instruction.op()) && is_debug_info_set(Extended(instruction).set_name());
}

Instruction DebugScopeLink::inside(Instruction call_site) const {
  Operands linked = operands();
  while (linked.size() > fixed()) linked.pop_back();
  return module().create(Op::ExtInst, type(), linked.add(call_site));
}

Instruction describe_call_site(Module& module, const SourceLocation& site) {
  const Extended scope(module[site.debug_scope]);
  const Word line = site.debug_line ? DebugLine(module[site.debug_line]).line() : site.line;
  Operands operands{scope.set(), Literal(DebugOp::InlinedAt)};
  if (scope.is_non_semantic())
    operands.add(module.uint_constant(line));
  else
    operands.add(Literal(line));
  return module.create(Op::ExtInst, scope.type(), operands.add_all(scope.operands(Extended::first_argument)));
}

CompileError error_at(Instruction instruction, const std::string& message) {
  Module& module = instruction.module();
  const SourceLocation location = module.locations[instruction.location()];
  if (location.file) return CompileError(message, module[location.file].string(), location.line);
  if (!location.debug_line) return CompileError(message);
  const DebugLine line(module[location.debug_line]);
  return CompileError(message, line.file().string(), line.line());
}

}  // namespace hone::ir
