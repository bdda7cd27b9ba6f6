// Sends the calls of equal functions to the first of them.
//
//   float f(float x) { return x * x; }
//   float g(float y) { return y * y; }
//   f(a) + g(b)                          =>    f(a) + f(b)
#include <map>

#include "ir/pass.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;

// The function as words, with its own values numbered in order. Empty if something in it must stay itself.
std::vector<Word> describe(Function function, IdMap<Word>& numbers) {
  SmallVector<Instruction> parts;
  for (std::uint32_t i = 0; i < function.parameter_count(); ++i) parts.push_back(function.parameter(i));
  for (const Block block : block_order(function).blocks()) {
    parts.push_back(block);
    for (const Instruction instruction : block.instructions())
      if (!is_debug(instruction.op())) parts.push_back(instruction);
  }
  if (function.is_pinned() || std::ranges::any_of(parts, &Instruction::is_decorated)) return {};
  Word next = function.module().bound();
  for (const Instruction part : parts) numbers[part] = next++;

  std::vector<Word> words{function.type().id(), function.flags(), function.control()};
  for (const Instruction part : parts) {
    words.insert(words.end(), {static_cast<Word>(part.op()), part.type().id(), part.flags(), part.operand_count()});
    for (std::uint32_t i = 0; i < part.operand_count(); ++i) {
      const Value operand = part.is_literal(i) ? Value() : part.operand(i);
      words.push_back(!operand ? part.literal(i) : numbers.get(operand) ? numbers.get(operand) : operand.id());
    }
  }
  return words;
}

}  // namespace

bool opt_merge_functions(Module& module) {
  if (module.functions().size() < module.entry_points.size() + 2) return false;
  IdMap<Word> numbers(module);
  std::map<std::vector<Word>, Function> firsts;
  IdMap<Id> stand_ins;
  bool progress = false;
  // Callees first, since merging them can make their callers equal.
  for (const Function function : callees_first(module)) {
    function.for_each_instruction([&](Instruction call) {
      if (!call.is(Op::FunctionCall) || !stand_ins.get(Call(call).callee())) return;
      call.set_operand(0, module[stand_ins.get(Call(call).callee())]);
      progress = true;
    });
    std::vector<Word> words = module.is_entry_point(function) ? std::vector<Word>() : describe(function, numbers);
    if (words.empty()) continue;
    const auto [first, is_new] = firsts.try_emplace(std::move(words), function);
    if (!is_new) stand_ins[function] = first->second.id();
  }
  return progress;
}

}  // namespace hone::passes
