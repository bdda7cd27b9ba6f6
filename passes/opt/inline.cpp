// Inlines callees before their callers, deciding for each function once, when its own size is known.
//
//   float twice(float v) { return v + v; }
//   y = twice(x);                              =>    y = x + x;
#include <utility>

#include "ir/control_flow.hpp"
#include "ir/debug_info.hpp"
#include "ir/memory.hpp"
#include "ir/pass.hpp"
#include "ir/region_cloner.hpp"
#include "ir/unreachable_blocks.hpp"
#include "passes/lower/returns.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;

// For speed, the module may grow by this many instructions, and by this multiple of its size.
constexpr std::int64_t base_budget = 128;
constexpr std::int64_t budget_factor = 6;
// A chain of functions that are each called once does not grow the module, but is copied again at every level.
constexpr std::int64_t base_copies = 1 << 18;
constexpr std::int64_t copies_factor = 32;
// Half of SPIR-V's limit, which leaves room for what other passes add.
constexpr std::uint32_t max_depth = 512;

// Gives the instructions of an inlined body scopes that say where they were inlined.
class InlinedScopes {
 public:
  InlinedScopes(Instruction call, RegionCloner& copies)
      : module_(call.module()), site_(module_.locations[call.location()]), copies_(copies) {}

  void apply(Instruction copy) {
    const LocationId location = copy.location();
    if (!site_.debug_scope || !module_.locations[location].debug_scope) return;
    if (location != last_original_) {
      SourceLocation moved = module_.locations[location];
      moved.debug_scope = inlined(module_[moved.debug_scope]).id();
      last_original_ = location;
      last_moved_ = static_cast<std::uint32_t>(module_.locations.size());
      module_.locations.push_back(moved);
    }
    copy.set_location(last_moved_);
  }

 private:
  // A DebugScope or DebugInlinedAt whose chain of call sites goes on to this call.
  Instruction inlined(Instruction original) {
    if (!call_site_) call_site_ = describe_call_site(module_, site_);
    SmallVector<DebugScopeLink> chain;
    Instruction outer = call_site_;
    for (Instruction link = original; link && chain.size() < max_depth; link = chain.back().inlined_at()) {
      if (copies_[link] != link) {
        outer = copies_[link];
        break;
      }
      chain.push_back(DebugScopeLink(link));
    }
    for (; !chain.empty(); chain.pop_back()) {
      outer = chain.back().inside(outer);
      copies_.map(chain.back(), outer);
    }
    return outer;
  }

  Module& module_;
  SourceLocation site_;
  RegionCloner& copies_;
  Instruction call_site_;
  LocationId last_original_ = 0;
  LocationId last_moved_ = 0;
};

class Inliner {
 public:
  Inliner(Module& module, Goal goal) : module_(module), goal_(goal), callees_(module), copies_(module) {}

  bool run() {
    const std::vector<Function> functions = callees_first(module_);
    for (const Function function : functions) {
      const std::int64_t size = function.size();
      budget_ += budget_factor * size;
      copies_left_ += copies_factor * size;
      function.for_each_instruction([&](Instruction call) {
        if (call.is(Op::FunctionCall)) ++callees_[Call(call).callee()].calls;
      });
    }
    bool progress = false;
    for (const Function function : functions) {
      progress |= inline_calls(function);
      if (callees_.get(function).calls) progress |= decide(function);
    }
    return progress;
  }

 private:
  struct Callee {
    std::uint32_t calls = 0;
    std::uint32_t depth = 0;
    bool is_inlined = false;
    bool leaves_otherwise = false;  // by discarding, say, which a continue construct may not
  };

  bool decide(Function function) {
    Callee callee = callees_.get(function);

    if (function.asks(spv::FunctionControlMask::DontInline)) return false;
    // A parameter's decorations would go with it.
    for (std::uint32_t i = 0; i < function.parameter_count(); ++i)
      if (is_marked_ordered(function.parameter(i))) return false;
    // A call costs an instruction and its arguments; the function, its declaration and its return.
    const std::int64_t body = function.size() - 1;
    const std::int64_t parameters = function.parameter_count();
    const std::int64_t growth = (callee.calls - 1) * body - callee.calls * (1 + parameters / 2) - (4 + parameters);
    const bool is_asked = function.asks(spv::FunctionControlMask::Inline);
    if (growth > (goal_ == Goal::speed || is_asked ? budget_ : 0) || callee.calls * body > copies_left_ ||
        !lower_to_single_return(function))
      return false;
    copies_left_ -= callee.calls * body;
    budget_ -= std::max<std::int64_t>(growth, 0);
    callee.is_inlined = true;
    callee.depth = nesting(function).max_depth();
    for (const Block block : function.blocks()) {
      const Op exit = block.terminator().op();
      callee.leaves_otherwise |= exit != Op::Branch && exit != Op::BranchConditional && exit != Op::Switch &&
                                 exit != Op::Return && exit != Op::ReturnValue;
    }
    callees_[function] = callee;
    return true;
  }

  bool inline_calls(Function caller) {
    std::vector<Instruction> calls;
    for (const Block block : block_order(caller).blocks()) {
      for (const Instruction call : block.instructions()) {
        if (!call.is(Op::FunctionCall)) continue;
        const Callee callee = callees_.get(Call(call).callee());
        const Nesting& nest = nesting(caller);
        if (callee.is_inlined && !(callee.leaves_otherwise && nest.in_continue(block)) &&
            callee.depth + nest.max_depth() < max_depth)
          calls.push_back(call);
      }
    }
    // Last first, so that splitting a block moves each instruction once.
    for (std::size_t i = calls.size(); i-- > 0;) splice(Call(calls[i]));
    if (!calls.empty()) remove_unreachable_blocks(caller);
    return !calls.empty();
  }

  void splice(Call call) {
    const Function callee = call.callee();
    Builder builder(call);
    copies_.reset();
    for (std::uint32_t i = 0; i < callee.parameter_count(); ++i)
      copies_.bind(callee.parameter(i), call.argument(i), builder);
    InlinedScopes scopes(call, copies_);
    const Instruction exit = callee.entry().terminator();
    const Value result = exit.is(Op::Return) || exit.is(Op::ReturnValue) ? copy_straight_code(callee, builder, scopes)
                                                                         : copy_blocks(callee, builder, scopes);
    if (call.type().is(Op::TypeVoid)) return call.erase();
    call.replace_with(result ? result : module_.poison(call.type()));
  }

  // These two give the value returned, if there is one.
  Value copy_straight_code(Function callee, Builder& builder, InlinedScopes& scopes) {
    const Instruction exit = callee.entry().terminator();
    for (const Instruction original : callee.entry().instructions()) {
      if (original == exit) break;
      adopt(copies_.clone(original, builder), builder.cursor.next(), scopes);
    }
    return exit.is(Op::ReturnValue) ? copies_[Return(exit).value()] : Value();
  }

  Value copy_blocks(Function callee, Builder& builder, InlinedScopes& scopes) {
    const Block after = split_block(builder);
    const std::span<const Block> blocks = block_order(callee).blocks();
    copies_.clone(blocks, after.function());
    const Instruction enter = builder.branch(Block(copies_[callee.entry()]));
    Value result;
    for (const Block original : blocks) {
      for (Instruction next = Block(copies_[original]).first(); next;) {
        const Instruction copy = std::exchange(next, next.next());
        adopt(copy, enter, scopes);
        if (copy.is(Op::ReturnValue)) result = Return(copy).value();
        if (copy.is(Op::Return) || copy.is(Op::ReturnValue)) copy.rewrite(Op::Branch, {after});
      }
    }
    return result;
  }

  // `start` is in the caller, and runs before any copy that uses a variable.
  static void adopt(Instruction copy, Instruction start, InlinedScopes& scopes) {
    scopes.apply(copy);
    if (copy.is(Op::DebugFunctionDefinition)) copy.erase();
    if (!copy.is_variable()) return;
    move_to(copy, Cursor::before_block(start.block().function().entry()));
    // The initializer takes effect at each call, but the caller's variables start only once.
    const Variable variable(copy);
    if (!variable.initializer() || variable.has_decoration(Decoration::NonWritable)) return;
    Builder(start).store(variable, variable.initializer());
    variable.remove_initializer();
  }

  Module& module_;
  Goal goal_;
  IdMap<Callee> callees_;
  RegionCloner copies_;
  std::int64_t budget_ = base_budget;
  std::int64_t copies_left_ = base_copies;
};

}  // namespace

bool opt_inline(Module& module, Goal goal) { return module.functions().size() > 1 && Inliner(module, goal).run(); }

}  // namespace hone::passes
