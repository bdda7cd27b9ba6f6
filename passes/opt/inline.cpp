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
#include "passes/opt/folded_size.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;

// For speed, the module may grow by this many instructions, and by this multiple of its size.
constexpr std::int64_t base_budget = 128;
constexpr std::int64_t budget_factor = 6;
// A chain of functions that are each called once does not grow the module, but is walked again at every level.
constexpr std::int64_t base_copies = 1 << 18;
constexpr std::int64_t copies_factor = 32;
// Half of SPIR-V's limit, which leaves room for what other passes add.
constexpr std::uint32_t max_depth = 512;

// Gives the instructions of an inlined body scopes that say where they were inlined.
class InlinedScopes {
 public:
  InlinedScopes(Instruction call, RegionCloner& copies)
      : module_(call.module()), site_(module_.locations[call.location()]), copies_(copies) {}

  [[nodiscard]] bool are_needed() const { return site_.debug_scope != 0; }

  void apply(Instruction copy) {
    const LocationId location = copy.location();
    if (!are_needed() || !module_.locations[location].debug_scope) return;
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
  Inliner(Module& module, Goal goal) : module_(module), goal_(goal), copies_(module) {}

  bool run() {
    const std::vector<Function> functions = callees_first(module_);
    for (const Function function : functions) {
      std::int64_t size = 0;
      function.for_each_instruction([&](Instruction instruction) {
        size += !is_debug(instruction.op());
        if (const auto call = instruction.as<Call>())
          note_call(call);
        else if (!is_known(instruction.op()))
          keep_functions_named_by(instruction);
      });
      copies_left_ += copies_factor * size;
    }
    for (const Id id : module_.globals)
      if (is_extended(module_[id].op()) && !is_debug_info(module_[id])) keep_functions_named_by(module_[id]);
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
    std::uint32_t calls_left = 0;
    std::uint32_t last_call = 0;  // in calls_
    std::uint32_t depth = 0;
    bool must_stay = false;  // even once nothing calls it
    bool is_inlined = false;
    bool leaves_otherwise = false;  // by discarding, say, which a continue construct may not
  };

  struct Site {
    Call call;
    std::uint32_t previous = 0;
  };

  void note_call(Call call) {
    Callee& callee = callees_[call.callee()];
    callee.calls_left = ++callee.calls;
    calls_.push_back({call, std::exchange(callee.last_call, static_cast<std::uint32_t>(calls_.size()))});
  }

  [[nodiscard]] std::int64_t budget() const {
    const std::int64_t earned = base_budget + budget_factor * static_cast<std::int64_t>(module_.input_size);
    return std::max<std::int64_t>(earned - static_cast<std::int64_t>(module_.spent.inlined_instructions), 0);
  }

  static bool has_constant_argument(Call call) {
    for (std::uint32_t i = 0; i < call.argument_count(); ++i)
      if (call.argument(i).is_constant()) return true;
    return false;
  }

  // What all the copies of a callee come to, once they are folded.
  std::int64_t size_of_copies(const Callee& callee, std::int64_t body) {
    std::int64_t size = 0;
    for (std::uint32_t at = callee.last_call; at; at = calls_[at].previous)
      size += has_constant_argument(calls_[at].call) ? folded_size(calls_[at].call, copies_) : body;
    return size;
  }

  // No phi can join the images that a function returns. With a copy for each call, constant arguments may leave one.
  bool copy_for_each_call(Function function, const Callee& callee) {
    bool progress = false;
    for (std::uint32_t at = callee.last_call; calls_[at].previous; at = calls_[at].previous) {
      if (!has_constant_argument(calls_[at].call)) continue;
      const Function copy = module_.add_function(function.type(), {});
      copy.copy_annotations(function);
      copies_.reset();
      Operands operands{Literal(function.control())};
      for (std::uint32_t i = 0; i < function.parameter_count(); ++i) {
        copies_.map(function.parameter(i), module_.clone(function.parameter(i)));
        operands.add(copies_[function.parameter(i)]);
      }
      copy.set_operands(operands);
      copies_.clone(block_order(function).blocks(), copy);
      for (const Instruction instruction : copy.entry().instructions())
        if (instruction.is(Op::DebugFunctionDefinition)) instruction.erase();
      calls_[at].call.set_operand(0, copy);
      module_.spent.inlined_instructions += function.size();
      progress = true;
    }
    return progress;
  }

  void keep_functions_named_by(Instruction instruction) {
    instruction.for_each_operand([&](Instruction operand) {
      if (operand.is(Op::Function)) callees_[operand].must_stay = true;
    });
  }

  bool decide(Function function) {
    Callee callee = callees_.get(function);

    if (function.asks(spv::FunctionControlMask::DontInline)) return false;
    // A parameter's decorations would go with it.
    for (std::uint32_t i = 0; i < function.parameter_count(); ++i)
      if (is_marked_ordered(function.parameter(i))) return false;
    // A call costs an instruction and its arguments; the function, its declaration and its return.
    const std::int64_t body = function.size() - 1;
    const std::int64_t parameters = function.parameter_count();
    if (callee.calls * body > copies_left_) return false;
    copies_left_ -= callee.calls * body;
    const std::int64_t saved = body + callee.calls * (1 + parameters / 2) + (4 + parameters);
    const std::int64_t allowed = goal_ == Goal::speed || function.asks(spv::FunctionControlMask::Inline) ? budget() : 0;
    std::int64_t growth = callee.calls * body - saved;
    if (growth > allowed) growth = size_of_copies(callee, body) - saved;
    if (growth > allowed) return false;
    if (!lower_to_single_return(function))
      return !function.type().is_plain_data() && !function.type().is(Op::TypeVoid) && !function.is_pinned() &&
             copy_for_each_call(function, callee);
    module_.spent.inlined_instructions += std::max<std::int64_t>(growth, 0);
    callee.is_inlined = true;
    callee.must_stay |= function.is_pinned() || module_.is_entry_point(function);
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
    // The last call takes the callee's own code, which saves copying it.
    const bool is_last = --callees_[callee].calls_left == 0 && !callees_[callee].must_stay;
    copies_.reset();
    for (std::uint32_t i = 0; i < callee.parameter_count(); ++i) {
      copies_.bind(callee.parameter(i), call.argument(i), builder);
      if (is_last) callee.parameter(i).replace_with(copies_[callee.parameter(i)]);
    }
    InlinedScopes scopes(call, copies_);
    const Value result = Return::matches(callee.entry().terminator().op())
                             ? add_straight_code(callee, is_last, builder, scopes)
                             : add_blocks(callee, is_last, builder, scopes);
    if (is_last) callee.erase();
    if (call.type().is(Op::TypeVoid)) return call.erase();
    call.replace_with(result ? result : module_.poison(call.type()));
  }

  // These two give the value returned, if there is one.
  Value add_straight_code(Function callee, bool takes_original, Builder& builder, InlinedScopes& scopes) {
    const Return exit(callee.entry().terminator());
    for (Instruction next = callee.entry().first(); next != exit;) {
      const Instruction original = std::exchange(next, next.next());
      if (takes_original) Module::unlink(original);
      adopt(takes_original ? builder.insert(original) : copies_.clone(original, builder), builder.cursor.next(),
            scopes);
    }
    return exit.value() ? copies_[exit.value()] : Value();
  }

  Value add_blocks(Function callee, bool takes_original, Builder& builder, InlinedScopes& scopes) {
    const Block after = split_block(builder);
    const std::span<const Block> blocks = block_order(callee).blocks();
    if (takes_original) {
      for (const Block block : blocks) {
        Module::unlink(block);
        module_.link(block, after.function());
      }
    } else {
      copies_.clone(blocks, after.function());
    }
    const Instruction enter = builder.branch(Block(copies_[blocks[0]]));
    Value result;
    for (const Block original : blocks) {
      const Block block(copies_[original]);
      // Other blocks have no variables, so only their scopes could need a change.
      for (Instruction next = block.first(); next && (original == blocks[0] || scopes.are_needed());)
        adopt(std::exchange(next, next.next()), enter, scopes);
      if (const auto exit = block.terminator().as<Return>()) {
        result = exit.value();
        exit.rewrite(Op::Branch, {after});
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
  std::vector<Site> calls_{1};
  std::int64_t copies_left_ = base_copies;
};

}  // namespace

bool opt_inline(Module& module, Goal goal) { return module.functions().size() > 1 && Inliner(module, goal).run(); }

}  // namespace hone::passes
