// Splits local structs and arrays into one variable for each part that is reached by constant indices.
//
//   struct { float x; float v[8]; } s;          float x; float v[8];
//   s.x = a; s.v[i] = b;                  =>    x = a; v[i] = b;
#include "ir/analysis/variable_uses.hpp"
#include "ir/debug_info.hpp"
#include "ir/pass.hpp"
#include "passes/passes.hpp"

namespace hone::passes {
namespace {

using namespace ir;
using Kind = VariableUse::Kind;

constexpr std::uint32_t max_parts = 1024;
// Each access to the whole becomes one access for each part.
constexpr std::uint32_t always_split_parts = 32;
constexpr std::uint32_t max_added_accesses = 2048;

class Splitter {
 public:
  Splitter(Function function, VariableNumbering& numbers)
      : module_(function.module()), function_(function), builder_(module_), numbers_(numbers) {}

  bool run() {
    const std::vector<Variable> variables = locals_of(function_);
    const auto is_aggregate = [](Value variable) {
      return variable.is(Op::Variable) && variable.type().pointee().is_aggregate() && !is_indexed_dynamically(variable);
    };
    if (std::ranges::none_of(variables, is_aggregate)) return false;
    numbers_.assign(variables);
    for (const Variable variable : variables) {
      const Value initializer = variable.is(Op::Variable) ? variable.initializer() : Value();
      parts_.push_back({.type = variable.type().pointee(),
                        .initializer = initializer,
                        .flags = static_cast<Flags>(variable.flags() & flag::relaxed_precision),
                        .is_blocked = !is_aggregate(variable) || (initializer && !initializer.is_constant())});
    }
    std::vector<VariableUse> uses;
    for_each_variable_use(
        function_,
        [&](Value variable) { return numbers_.contains(variable) && !parts_[numbers_[variable]].is_blocked; },
        [&](const VariableUse& use) {
          uses.push_back(use);
          if (use.kind != Kind::chain && use.kind != Kind::debug) note(use);
        },
        std::ranges::count(parts_, false, &Part::is_blocked));
    // Parents come before their children.
    for (Part& part : parts_) {
      if (!part.first_child) continue;
      const std::uint32_t length = part.type.length();
      part.is_blocked |= length > always_split_parts && part.whole_accesses > max_added_accesses / length;
      for (std::uint32_t i = 0; i < length; ++i) parts_[part.first_child + i].whole_accesses += part.whole_accesses;
    }

    std::erase_if(uses, [&](const VariableUse& use) { return !is_split(numbers_[use.variable]); });
    for (const VariableUse& use : uses)
      if (use.kind != Kind::chain && use.kind != Kind::debug) rewrite(use);
    for (const VariableUse& use : uses) {
      if (use.user.is(Op::DebugDeclare) && use.is_whole())
        declare_parts(use.user, numbers_[use.variable], use.user.operands());
      if (use.kind == Kind::chain || use.kind == Kind::debug) use.user.erase();
    }
    for (std::uint32_t i = 0; i < variables.size(); ++i)
      if (is_split(i)) variables[i].erase();
    return !uses.empty();
  }

 private:
  struct Part {
    Type type;
    Value initializer;
    Flags flags = 0;
    bool is_blocked = false;  // must stay in one piece
    std::uint32_t first_child = 0;
    std::uint32_t whole_accesses = 0;
    Value variable;
  };

  [[nodiscard]] bool is_split(std::uint32_t part) const { return parts_[part].first_child && !parts_[part].is_blocked; }

  void add_children(std::uint32_t index) {
    parts_[index].first_child = static_cast<std::uint32_t>(parts_.size());
    const Part parent = parts_[index];
    for (Word i = 0; i < parent.type.length(); ++i) {
      const Value initializer = parent.initializer ? module_.constant_element(parent.initializer, i) : Value();
      const bool relaxed = parent.type.is(Op::TypeStruct)
                               ? parent.type.member_decoration(i, Decoration::RelaxedPrecision).has_value()
                               : parent.flags != 0;
      parts_[index].is_blocked |= parent.initializer && !initializer.is_constant();
      parts_.push_back({.type = parent.type.element(i),
                        .initializer = initializer,
                        .flags = relaxed ? Flags{flag::relaxed_precision} : Flags{}});
    }
  }

  void note(const VariableUse& use) {
    std::uint32_t at = numbers_[use.variable];
    const Deref path(use.pointer());
    for (const DerefStep& step : path.steps()) {
      const Type type = parts_[at].type;
      const std::uint64_t index = step.index.bits().value_or(~0ULL);
      parts_[at].is_blocked |= !type.is_aggregate() || index >= type.length() || type.length() > max_parts;
      if (parts_[at].is_blocked) return;
      if (!parts_[at].first_child) add_children(at);
      at = parts_[at].first_child + static_cast<std::uint32_t>(index);
    }
    ++parts_[at].whole_accesses;
    parts_[at].is_blocked |= use.kind == Kind::other;
  }

  Value variable_for(std::uint32_t index) {
    Part& part = parts_[index];
    if (!part.variable) {
      part.variable = builder_.local_variable(part.type, part.initializer);
      part.variable.add_flags(part.flags);
    }
    return part.variable;
  }

  Value load(std::uint32_t index) {
    const Type type = parts_[index].type;
    if (!is_split(index)) {
      const Value loaded = builder_.load(variable_for(index));
      loaded.add_flags(parts_[index].flags);
      return loaded;
    }
    Values members;
    for (Word i = 0; i < type.length(); ++i) members.push_back(load(parts_[index].first_child + i));
    return builder_.construct(type, members);
  }

  void store(std::uint32_t index, Value value) {
    if (!is_split(index)) {
      builder_.store(variable_for(index), value);
      return;
    }
    for (Word i = 0; i < parts_[index].type.length(); ++i)
      store(parts_[index].first_child + i, builder_.extract(value, i));
  }

  void rewrite(const VariableUse& use) {
    builder_.stand_before(use.user);
    std::uint32_t at = numbers_[use.variable];
    const Deref path(use.pointer());
    Values rest;
    for (const DerefStep& step : path.steps()) {
      if (is_split(at))
        at = parts_[at].first_child + static_cast<std::uint32_t>(*step.index.bits());
      else
        rest.push_back(step.index);
    }
    if (!is_split(at)) return use.set(builder_.access_chain(variable_for(at), rest));
    if (use.kind == Kind::load) return use.user.replace_with(load(at));
    store(at, Store(use.user).value());
    use.user.erase();
  }

  // A DebugDeclare ends with the indices of the part that it describes.
  void declare_parts(Instruction declaration, std::uint32_t index, const Operands& operands) {
    if (parts_[index].variable) {
      const DebugVariable copy(Builder(declaration).insert(module_.clone(declaration)));
      copy.set_operands(operands);
      copy.set_subject(parts_[index].variable);
    }
    for (Word i = 0; is_split(index) && i < parts_[index].type.length(); ++i) {
      Operands longer = operands;
      longer.add(module_.uint_constant(i));
      declare_parts(declaration, parts_[index].first_child + i, longer);
    }
  }

  Module& module_;
  Function function_;
  Builder builder_;
  VariableNumbering& numbers_;
  std::vector<Part> parts_;  // the variables themselves first
};

}  // namespace

bool opt_split_aggregates(Module& module) {
  VariableNumbering numbers;
  return for_each_function(module, Preserves::control_flow,
                           [&](Function function) { return Splitter(function, numbers).run(); });
}

}  // namespace hone::passes
