#include "runtime/checker/watch/watch.hpp"

#include "frontend/reader/spirv_reader.hpp"
#include "ir/control_flow.hpp"
#include "passes/lower/second_results.hpp"
#include "passes/passes.hpp"
#include "runtime/checker/watch/watcher.hpp"

namespace hone::checker {
namespace {

using namespace ir;

constexpr Word bits_per_word = 32;

// A bit for each block, and then one for each outcome of a select, which is a branch in all but name.
class Coverage {
 public:
  explicit Coverage(Watcher& watcher) : watcher_(watcher) {
    std::vector<Select> selects;
    watcher.for_each_instruction([&](Builder&, Instruction instruction) {
      const auto select = instruction.as<Select>();
      if (select && select.condition().type().is_bool()) selects.push_back(select);
    });
    for (const Function function : watcher.functions) {
      const BlockOrder& order = block_order(function);
      for (const Block block : order.blocks()) {
        Builder builder(watcher.module, Cursor::after_phis(block));
        if (order.is_reachable(block)) mark(builder, watcher.module.bool_constant(true));
      }
    }
    counts.blocks = counts.bits;
    for (const Select select : selects) {
      Builder builder(select);
      mark(builder, select.condition());
      mark(builder, builder.unary(Op::LogicalNot, select.condition()));
    }
  }

  std::vector<Value> words;  // Private variables
  CoverageCounts counts;

 private:
  void mark(Builder& builder, Value condition) {
    Module& module = watcher_.module;
    const Value zero = module.uint_constant(0);
    const Word bit = counts.bits++ % bits_per_word;
    if (bit == 0) {
      words.push_back(watcher_.wrapper.add_private(module.uint_type()));
      watcher_.wrapper.before.store(words.back(), zero);
    }
    const Value mask = builder.select(condition, module.uint_constant(1U << bit), zero);
    builder.store(words.back(), builder.binary(Op::BitwiseOr, builder.load(words.back()), mask));
  }

  Watcher& watcher_;
};

// Each iteration starts with `if (fuel == 0) return; --fuel;`. The callers' loops then end in the same way.
Value limit_loops(Watcher& watcher) {
  Module& module = watcher.module;
  const Value fuel = watcher.wrapper.add_private(module.uint_type());
  watcher.wrapper.before.store(fuel, watcher.setting(offsetof(WatchBlock, fuel)));
  for (const Function function : watcher.functions) {
    const Nesting& loops = nesting(function);
    std::vector headers(loops.loops().begin(), loops.loops().end());
    // Nothing may return from a continue construct, so there the timeout has to do.
    std::erase_if(headers, [&](Block header) { return loops.in_outer_continue(header); });
    for (const Block header : headers) {
      LoopMerge(header.merge_instruction()).remove_controls();  // unrolling this copy would only cost time
      Builder builder(module, Cursor::before_block(split_loop_header(header)));
      const Value left = builder.load(fuel);
      const Block exit = insert_diamond(builder, builder.compare(Op::IEqual, left, module.uint_constant(0))).if_true;
      builder.store(fuel, builder.binary(Op::ISub, left, module.uint_constant(1)));
      const bool is_void = function.type().is(Op::TypeVoid);
      exit.terminator().rewrite(is_void ? Op::Return : Op::ReturnValue,
                                is_void ? Operands() : Operands{module.poison(function.type())});
    }
  }
  return fuel;
}

// A function that adds an invocation's findings to the buffer.
Function add_reporter(Watcher& watcher, const Coverage& coverage, Value fuel) {
  Module& module = watcher.module;
  const Function reporter = module.add_function(module.void_type(), {});
  Builder builder(module, Cursor::after_block(module.add_block(reporter)));
  const auto scope = module.memory_model == spv::MemoryModel::Vulkan ? spv::Scope::QueueFamily : spv::Scope::Device;
  const Value zero = module.uint_constant(0);
  const auto report = [&](Op atomic, std::size_t offset, Value value) {
    const Value word = watcher.wrapper.word(builder, module.uint_constant(offset / sizeof(Word)));
    builder.emit(atomic, module.uint_type(), {word, module.uint_constant(static_cast<Word>(scope)), zero, value});
  };
  const Value left = builder.load(fuel);
  const Value starved =
      builder.select(builder.compare(Op::IEqual, left, zero), module.uint_constant(WatchBlock::out_of_fuel), zero);
  report(Op::AtomicOr, offsetof(WatchBlock, troubles),
         builder.binary(Op::BitwiseOr, builder.load(watcher.troubles), starved));
  report(Op::AtomicIAdd, offsetof(WatchBlock, iterations),
         builder.binary(Op::ISub, watcher.setting(builder, offsetof(WatchBlock, fuel)), left));
  for (std::size_t i = 0; i < coverage.words.size(); ++i) {
    report(Op::AtomicOr, sizeof(WatchBlock) + i * sizeof(Word), builder.load(coverage.words[i]));
  }
  builder.emit(Op::Return);
  return reporter;
}

}  // namespace

Watched watch(std::span<const std::uint32_t> spirv, const WatchSettings& settings) {
  Module module;
  frontend::read_spirv(spirv, module);
  passes::opt_dead_globals(module, {});  // blocks that nothing calls do not count
  Watcher watcher(module, settings);
  watcher.for_each_instruction([](Builder& builder, Instruction instruction) {
    if (passes::stored_result_type(instruction)) passes::store_second_result(builder, instruction);
  });
  const Coverage coverage(watcher);
  vary_arithmetic(watcher);
  vary_order(watcher);
  guard_accesses(watcher);
  const Value fuel = limit_loops(watcher);
  fill_variables(watcher);

  const Function reporter = add_reporter(watcher, coverage, fuel);
  const auto report = [&](Builder& builder) { builder.emit(Op::FunctionCall, module.void_type(), {reporter}); };
  report(watcher.wrapper.after);
  watcher.for_each_instruction([&](Builder& builder, Instruction instruction) {
    const Op op = instruction.op();
    if (op == Op::Kill || op == Op::TerminateInvocation || op == Op::DemoteToHelperInvocation) report(builder);
  });
  return {watcher.wrapper.write(), coverage.counts};
}

}  // namespace hone::checker
