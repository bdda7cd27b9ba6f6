// Drops the parameters that are unused or the same constant at every call, and passes by value what a callee only
// copies in, as it does GLSL's `in` parameters.
#include <utility>

#include "ir/pass.hpp"
#include "passes/passes.hpp"
#include "ir/analysis/variable_uses.hpp"

namespace hone::passes {
namespace {

using namespace ir;

// A larger value costs more to copy than to point at.
constexpr std::uint32_t max_scalars_by_value = 64;

struct Usage {
  // For parameters and local variables.
  std::uint32_t reads = 0;  // uses other than stores and access chains
  bool is_used = false;
  bool may_be_written = false;
  Id whole_store_in = 0;         // the block of the latest one, while scanning
  bool is_passed_stale = false;  // to a call, without a whole store before it in the block
  // For functions.
  bool is_named_elsewhere = false;
  std::uint32_t last_call = 0;
};

class ParameterOptimizer {
 public:
  explicit ParameterOptimizer(Module& module) : module_(module), usages_(module) {}

  bool run() {
    const std::vector<Function> functions = module_.functions();
    for (const Function function : functions) function.for_each_instruction([&](Instruction user) { note(user); });
    bool progress = false;
    for (const Function function : functions) {
      const Usage usage = usages_.get(function);
      if (!usage.last_call || usage.is_named_elsewhere || function.has_flag(flag::decorated)) continue;
      sites_.clear();
      for (std::uint32_t at = usage.last_call; at; at = calls_[at].previous) sites_.push_back(calls_[at].call);
      for (std::uint32_t i = function.parameter_count(); i > 0; --i) progress |= improve(function, i);
    }
    return progress;
  }

 private:
  struct Call {
    Instruction call;
    std::uint32_t previous = 0;
  };

  void note(Instruction user) {
    const Op op = user.op();
    if (is_debug(op)) return;
    bool is_first = true;
    user.for_each_operand([&](Value operand) {
      const bool is_address = std::exchange(is_first, false);
      if (operand.is(Op::Function)) {
        Usage& usage = usages_[operand];
        usage.is_named_elsewhere |= op != Op::FunctionCall;
        calls_.push_back({user, std::exchange(usage.last_call, static_cast<std::uint32_t>(calls_.size()))});
        return;
      }
      const Value root = root_of(operand);
      if (!root.is(Op::FunctionParameter) && !root.is(Op::Variable)) return;
      Usage& usage = usages_[root];
      usage.is_used = true;
      if (is_address && is_access_chain(user)) return;
      const bool is_plain = is_address && (op == Op::Load || op == Op::Store) && !is_ordered_access(user);
      usage.may_be_written |= !is_plain || op == Op::Store;
      usage.reads += !is_plain || op == Op::Load;
      if (is_plain && op == Op::Store && operand == root) usage.whole_store_in = user.block().id();
      usage.is_passed_stale |= op == Op::FunctionCall && usage.whole_store_in != user.block().id();
    });
  }

  // `position` is the operand of the function, and of each call, that is the parameter.
  bool improve(Function function, std::uint32_t position) {
    const Value parameter = function.operand(position);
    const Value first = sites_[0].operand(position);
    const auto passes_first = [&](Instruction call) { return call.operand(position) == first; };
    if (!usages_.get(parameter).is_used) {
      parameter.erase();
    } else if (first.is_constant() && first.type() == parameter.type() && std::ranges::all_of(sites_, passes_first)) {
      parameter.replace_with(first);
    } else {
      return pass_by_value(function, position);
    }
    remove_operand(function, position);
    for (const Instruction call : sites_) remove_operand(call, position);
    return true;
  }

  static void remove_operand(Instruction instruction, std::uint32_t position) {
    for (std::uint32_t i = position + 1; i < instruction.operand_count(); ++i)
      instruction.set_literal(i - 1, instruction.literal(i));
    --instruction.record().count;
  }

  // Nobody can tell a copy from the variable: the callee reaches it no other way, and its writes are never seen.
  [[nodiscard]] bool may_copy(Instruction call, std::uint32_t position, bool callee_writes) const {
    const Value variable = call.operand(position);
    if (!variable.is(Op::Variable) || !is_local(variable) || variable.has_flag(flag::decorated)) return false;
    for (std::uint32_t i = 1; i < call.operand_count(); ++i) {
      const Value other = root_of(call.operand(i));
      if (i == position || !other.type().is_pointer() || other.type().storage_class() != StorageClass::Function)
        continue;
      if (other == variable || (!other.is(Op::Variable) && !other.is(Op::FunctionParameter))) return false;
    }
    // A variable made by this pass stands for a parameter, and its uses were not counted.
    const Usage usage = usages_.get(variable);
    return !callee_writes || (usage.reads == 1 && !usage.is_passed_stale);
  }

  bool pass_by_value(Function function, std::uint32_t position) {
    const Value pointer = function.operand(position);
    if (!pointer.type().is(Op::TypePointer) || pointer.type().storage_class() != StorageClass::Function ||
        pointer.has_flag(flag::decorated))
      return false;
    const Type type = pointer.type().pointee();
    if (!type.is_plain_data() || type.is_pointer() || type.scalar_count() > max_scalars_by_value) return false;
    const bool writes = usages_.get(pointer).may_be_written;
    if (!std::ranges::all_of(sites_, [&](Instruction call) { return may_copy(call, position, writes); })) return false;

    for (const Instruction call : sites_) call.set_operand(position, Builder(call).load(call.operand(position)));
    const Value value = module_.clone(pointer);
    value.set_type(type);
    function.set_operand(position, value);
    // After the declarations, so that a debugger sees the value arrive.
    Builder builder(module_, Cursor::after_declarations(function.entry()));
    builder.location = builder.cursor.next().record().location;
    const Value copy = builder.local_variable(type);
    copy.set_flags(copy.flags() | pointer.flags());
    builder.store(copy, value);
    pointer.replace_with(copy);
    return true;
  }

  Module& module_;
  IdMap<Usage> usages_;
  std::vector<Call> calls_{1};
  std::vector<Instruction> sites_;
};

}  // namespace

bool opt_parameters(Module& module) {
  return std::ranges::any_of(module.functions(), &Function::parameter_count) && ParameterOptimizer(module).run();
}

}  // namespace hone::passes
