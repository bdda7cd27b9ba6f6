#include "spirv/statistics.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>
#include <unordered_map>

#include "spirv/instructions.hpp"

namespace hone::spirv {
namespace {

// A call tree that doubles at each level would overflow; this leaves room to sum over many modules.
constexpr std::uint64_t max_count = std::uint64_t{1} << 40;

struct Function {
  Statistics total;  // its own body, and the callees added so far
  std::vector<std::uint32_t> callees_to_add;
  bool is_open = false;
};

using Functions = std::unordered_map<std::uint32_t, Function>;

void add(Statistics& sum, const Statistics& part) {
  sum.instructions = std::min(max_count, sum.instructions + part.instructions);
  sum.loops = std::min(max_count, sum.loops + part.loops);
}

const Statistics& total_with_callees(Functions& functions, std::uint32_t root) {
  for (std::vector<Function*> stack = {&functions[root]}; !stack.empty();) {
    Function& function = *stack.back();
    function.is_open = !function.callees_to_add.empty();
    if (!function.is_open) {
      stack.pop_back();
      continue;
    }
    Function& callee = functions[function.callees_to_add.back()];
    if (callee.is_open) throw std::invalid_argument("the module has a recursive function");
    if (callee.callees_to_add.empty()) {
      add(function.total, callee.total);
      function.callees_to_add.pop_back();
    } else {
      stack.push_back(&callee);
    }
  }
  return functions[root].total;
}

}  // namespace

Statistics measure_module(std::span<const std::uint32_t> spirv) {
  Functions functions;
  std::set<std::uint32_t> entry_points;
  std::set<std::uint32_t> debug_sets;
  Function* current = nullptr;
  for (const RawInstruction& instruction : Instructions(spirv).to_vector()) {
    switch (instruction.op()) {
      case Op::EntryPoint: entry_points.insert(instruction[1]); break;
      case Op::ExtInstImport:
        if (instruction.string_at(1).find("DebugInfo") != std::string::npos) debug_sets.insert(instruction[0]);
        break;
      case Op::Function: current = &functions[instruction[1]]; break;
      case Op::FunctionEnd: current = nullptr; break;
      case Op::FunctionParameter:
      case Op::Line:
      case Op::NoLine: break;
      default:
        if (current == nullptr || (instruction.op() == Op::ExtInst && debug_sets.contains(instruction[2]))) break;
        ++current->total.instructions;
        if (instruction.op() == Op::LoopMerge) ++current->total.loops;
        if (instruction.op() == Op::FunctionCall) current->callees_to_add.push_back(instruction[2]);
    }
  }
  Statistics statistics{.bytes = spirv.size_bytes()};
  for (const std::uint32_t entry_point : entry_points) add(statistics, total_with_callees(functions, entry_point));
  return statistics;
}

}  // namespace hone::spirv
