// Drops the parameters that are unused or the same constant at every call, and passes by value what a callee only
// copies in, as it does GLSL's `in` parameters.
//
//   float f(float* x, float k, int unused) { return *x * k; }          float f(float x) { return x * 2; }
//   t = a; f(&t, 2, n);                                          =>    t = a; f(t);
#include <utility>

#include "ir/analysis/variable_uses.hpp"
#include "ir/pass.hpp"
#include "passes/passes.hpp"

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
    const SmallVector<Function> functions = module_.functions();
    for (const Function function : functions) function.for_each_instruction([&](Instruction user) { note(user); });
    bool progress = false;
    for (const Function function : functions) {
      const Usage usage = usages_.get(function);
      if (!usage.last_call || usage.is_named_elsewhere || function.is_pinned()) continue;
      sites_.clear();
      for (std::uint32_t at = usage.last_call; at; at = calls_[at].previous) sites_.emplace_back(calls_[at].call);
      for (std::uint32_t i = function.parameter_count(); i-- > 0;) progress |= improve(function, i);
    }
    return progress;
  }

 private:
  struct Mention {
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

  bool improve(Function function, std::uint32_t index) {
    const Value parameter = function.parameter(index);
    const Value first = sites_[0].argument(index);
    const auto passes_first = [&](Call call) { return call.argument(index) == first; };
    if (!usages_.get(parameter).is_used) {
      parameter.erase();
    } else if (first.is_constant() && first.type() == parameter.type() && std::ranges::all_of(sites_, passes_first)) {
      parameter.replace_with(first);
    } else {
      return pass_by_value(function, index);
    }
    function.remove_parameter(index);
    for (const Call call : sites_) call.remove_argument(index);
    return true;
  }

  // Nobody can tell a copy from the variable: the callee reaches it no other way, and its writes are never seen.
  [[nodiscard]] bool may_copy(Call call, std::uint32_t index, bool callee_writes) const {
    const Value variable = call.argument(index);
    if (!variable.is(Op::Variable) || !is_local(variable) || variable.is_pinned()) return false;
    for (std::uint32_t i = 0; i < call.argument_count(); ++i) {
      const Value other = root_of(call.argument(i));
      if (i == index || !other.type().is_pointer() || other.type().storage_class() != StorageClass::Function) continue;
      if (other == variable || (!other.is(Op::Variable) && !other.is(Op::FunctionParameter))) return false;
    }
    // A variable made by this pass stands for a parameter, and its uses were not counted.
    const Usage usage = usages_.get(variable);
    return !callee_writes || (usage.reads == 1 && !usage.is_passed_stale);
  }

  bool pass_by_value(Function function, std::uint32_t index) {
    const Value pointer = function.parameter(index);
    if (!pointer.type().is(Op::TypePointer) || pointer.type().storage_class() != StorageClass::Function ||
        pointer.is_pinned())
      return false;
    const Type type = pointer.type().pointee();
    if (!type.is_plain_data() || type.is_pointer() || type.scalar_count() > max_scalars_by_value) return false;
    const bool writes = usages_.get(pointer).may_be_written;
    if (!std::ranges::all_of(sites_, [&](Call call) { return may_copy(call, index, writes); })) return false;

    for (const Call call : sites_) call.set_argument(index, Builder(call).load(call.argument(index)));
    const Value value = module_.clone(pointer);
    value.set_type(type);
    function.set_parameter(index, value);
    // After the declarations, so that a debugger sees the value arrive.
    Builder builder(module_, Cursor::after_declarations(function.entry()));
    builder.location = builder.cursor.next().location();
    const Value copy = builder.local_variable(type);
    copy.add_flags(pointer.flags());
    builder.store(copy, value);
    pointer.replace_with(copy);
    return true;
  }

  Module& module_;
  IdMap<Usage> usages_;
  std::vector<Mention> calls_{1};
  std::vector<Call> sites_;
};

}  // namespace

bool opt_parameters(Module& module) {
  return std::ranges::any_of(module.functions(), &Function::parameter_count) && ParameterOptimizer(module).run();
}

}  // namespace hone::passes
