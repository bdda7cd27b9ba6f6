// A fragment shader may enter its critical section once, but DXC makes one of each access to a rasterizer-ordered
// view. A single section outside all control flow takes them in.
//
//   if (c) { Begin; a; End; }          Begin; if (c) { a; }
//   Begin; b; End;               =>    b; End;
#include "ir/pass.hpp"
#include "passes/lower/hlsl/steps.hpp"
#include "passes/lower/returns.hpp"

namespace hone::passes::hlsl {
namespace {

using namespace ir;

bool is_interlock(Instruction instruction) {
  return instruction.is(Op::BeginInvocationInterlockEXT) || instruction.is(Op::EndInvocationInterlockEXT);
}

// The header of the outermost construct around a block; null if there is none.
Block outermost_header(Block block) {
  const Nesting& nest = nesting(block.function());
  Block header = block.is_loop_header() ? block : Block();
  for (Block outer = nest.construct(block); outer; outer = nest.construct(outer)) header = outer;
  return header;
}

// The nearest places before and after an instruction that run exactly once.
Cursor once_before(Instruction instruction) {
  Block block = instruction.block();
  if (!outermost_header(block)) return Cursor::before(instruction);
  while (const Block header = outermost_header(block))
    block = header.is_loop_header() ? block_order(block.function()).predecessors(header)[0] : header;
  return Cursor::before_exit(block);
}

Cursor once_after(Instruction instruction) {
  Block block = instruction.block();
  if (!outermost_header(block)) return Cursor::after(instruction);
  while (const Block header = outermost_header(block)) block = header.merge();
  return Cursor::after_phis(block);
}

}  // namespace

void merge_interlocks(Module& module) {
  IdMap<bool> has_interlocks;
  const auto sites_in = [&](Function function) {
    std::vector<Instruction> sites;
    for (const Block block : block_order(function).blocks())
      for (const Instruction site : block.instructions())
        if (is_interlock(site) || (site.is(Op::FunctionCall) && has_interlocks.get(Call(site).callee())))
          sites.push_back(site);
    return sites;
  };
  if (!module.has_stage(spv::ExecutionModel::Fragment)) return;
  for (const Function function : callees_first(module)) {
    if (sites_in(function).empty()) continue;
    has_interlocks[function] = true;
    // An early return would leave the section open.
    if (module.is_entry_point(function) && !lower_to_single_return(function))
      throw CompileError("cannot legalize an interlock in an entry point with these returns");
    const std::vector<Instruction> sites = sites_in(function);
    if (module.is_entry_point(function)) {
      Builder(module, once_before(sites.front())).emit(Op::BeginInvocationInterlockEXT);
      Builder(module, once_after(sites.back())).emit(Op::EndInvocationInterlockEXT);
    }
    for (const Instruction site : sites)
      if (is_interlock(site)) site.erase();
  }
}

}  // namespace hone::passes::hlsl
