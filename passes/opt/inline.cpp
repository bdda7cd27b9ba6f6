// Inlines callees before their callers, deciding for each function once, when its own size is known.
#include <utility>

#include "ir/control_flow.hpp"
#include "ir/pass.hpp"
#include "passes/lower/returns.hpp"
#include "passes/passes.hpp"
#include "ir/analysis/variable_uses.hpp"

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
      : module_(call.module()), site_(module_.locations[call.record().location]), copies_(copies) {}

  void apply(Instruction copy) {
    const std::uint32_t location = copy.record().location;
    if (!site_.debug_scope || !module_.locations[location].debug_scope) return;
    if (location != last_original_) {
      SourceLocation moved = module_.locations[location];
      moved.debug_scope = inlined(module_[moved.debug_scope]).id();
      last_original_ = location;
      last_moved_ = static_cast<std::uint32_t>(module_.locations.size());
      module_.locations.push_back(moved);
    }
    copy.record().location = last_moved_;
  }

 private:
  Instruction call_site() {
    if (call_site_) return call_site_;
    const Instruction scope = module_[site_.debug_scope];
    const bool takes_ids = scope.operand(0).string(0).starts_with("NonSemantic");
    const Word line =
        site_.debug_line ? static_cast<Word>(module_[site_.debug_line].operand(3).bits().value_or(0)) : site_.line;
    Words operands{scope.operand(0).id(), static_cast<Word>(DebugOp::InlinedAt),
                   takes_ids ? module_.uint_constant(line).id() : line};
    operands.append(scope.words(2));
    return call_site_ = module_.create(Op::ExtInst, scope.type().id(), operands, takes_ids ? 2 : 6);
  }

  // A DebugScope or DebugInlinedAt whose chain of call sites goes on to this call.
  Instruction inlined(Instruction original) {
    SmallVector<Instruction> chain;
    Instruction outer = call_site();
    for (Instruction link = original; link && chain.size() < max_depth;) {
      if (copies_[link] != link) {
        outer = copies_[link];
        break;
      }
      chain.push_back(link);
      link = link.operand_count() > fixed_operands(link) ? link.operand(fixed_operands(link)) : Instruction();
    }
    for (; !chain.empty(); chain.pop_back()) {
      Words operands = chain.back().words();
      while (operands.size() > fixed_operands(chain.back())) operands.pop_back();
      operands.push_back(outer.id());
      outer = module_.create(Op::ExtInst, chain.back().type().id(), operands, chain.back().record().literals);
      copies_.map(chain.back(), outer);
    }
    return outer;
  }

  static std::uint32_t fixed_operands(Instruction link) {
    return link.literal(1) == static_cast<Word>(DebugOp::Scope) ? 3 : 4;
  }

  Module& module_;
  SourceLocation site_;
  RegionCloner& copies_;
  Instruction call_site_;
  std::uint32_t last_original_ = 0;
  std::uint32_t last_moved_ = 0;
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
        if (call.is(Op::FunctionCall)) ++callees_[call.operand(0)].calls;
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
    const Word control = function.literal(0);
    if (control & static_cast<Word>(spv::FunctionControlMask::DontInline)) return false;
    // A parameter's decorations would go with it.
    for (std::uint32_t i = 0; i < function.parameter_count(); ++i)
      if (is_marked_ordered(function.parameter(i))) return false;
    // A call costs an instruction and its arguments; the function, its declaration and its return.
    const std::int64_t body = function.size() - 1;
    const std::int64_t parameters = function.parameter_count();
    const std::int64_t growth = (callee.calls - 1) * body - callee.calls * (1 + parameters / 2) - (4 + parameters);
    const bool is_asked = control & static_cast<Word>(spv::FunctionControlMask::Inline);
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
        const Callee callee = callees_.get(call.operand(0));
        const Nesting& nest = nesting(caller);
        if (callee.is_inlined && !(callee.leaves_otherwise && nest.in_continue(block)) &&
            callee.depth + nest.max_depth() < max_depth)
          calls.push_back(call);
      }
    }
    // Last first, so that splitting a block moves each instruction once.
    for (std::size_t i = calls.size(); i-- > 0;) splice(calls[i]);
    if (!calls.empty()) remove_unreachable_blocks(caller);
    return !calls.empty();
  }

  void splice(Instruction call) {
    const Function callee(call.operand(0));
    Builder builder(call);
    copies_.reset();
    for (std::uint32_t i = 0; i < callee.parameter_count(); ++i)
      copies_.map(callee.parameter(i), builder.keep_non_uniform(callee.parameter(i), call.operand(i + 1)));
    InlinedScopes scopes(call, copies_);
    const Instruction exit = callee.entry().terminator();
    const Value result = exit.is(Op::Return) || exit.is(Op::ReturnValue) ? copy_straight_code(callee, builder, scopes)
                                                                         : copy_blocks(callee, builder, scopes);
    if (call.type().is(Op::TypeVoid)) return call.erase();
    builder.stand_before(call);
    call.replace_with(result ? builder.keep_non_uniform(call, result) : module_.undef(call.type()));
  }

  // These two give the value returned, if there is one.
  Value copy_straight_code(Function callee, Builder& builder, InlinedScopes& scopes) {
    const Instruction exit = callee.entry().terminator();
    for (const Instruction original : callee.entry().instructions()) {
      if (original == exit) break;
      adopt(copies_.clone(original, builder), builder.cursor.next(), scopes);
    }
    return exit.is(Op::ReturnValue) ? copies_[exit.operand(0)] : Value();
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
        if (copy.is(Op::ReturnValue)) result = copy.operand(0);
        if (copy.is(Op::Return) || copy.is(Op::ReturnValue)) copy.rewrite(Op::Branch, std::array{after.id()});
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
    const std::uint32_t initializer = initializer_position(copy);
    if (copy.operand_count() <= initializer || copy.has_decoration(Decoration::NonWritable)) return;
    Builder(start).store(copy, copy.operand(initializer));
    copy.record().count = initializer;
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
