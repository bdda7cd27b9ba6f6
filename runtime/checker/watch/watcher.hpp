// What the steps that make a watched shader share.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <tuple>

#include "runtime/checker/watch/watch.hpp"
#include "runtime/checker/watch/wrapper.hpp"

namespace hone::checker {

class Watcher {
 public:
  Watcher(ir::Module& target, const WatchSettings& watch_settings);

  // Calls visit(Builder&, Instruction) with the builder before each instruction that the shader's functions have now.
  void for_each_instruction(const std::function<void(ir::Builder&, ir::Instruction)>& visit);

  // A word of the WatchBlock, by its offset in bytes, loaded before the shader runs.
  ir::Value setting(std::size_t offset);
  // The same, for use in the shader's functions.
  ir::Value setting(ir::Builder& builder, std::size_t offset);
  // A made-up value. The type is plain data without pointers.
  ir::Value junk(ir::Builder& builder, ir::Type type, Undefined kind);
  // Floats that are exactly 1, but in a noisy run are off by a few roundings of their type, or of a half if
  // `is_coarse`.
  ir::Value noise(ir::Builder& builder, ir::Type type, bool is_coarse);
  // Notes an access out of bounds unless the condition holds.
  void expect_in_bounds(ir::Builder& builder, ir::Value condition);

  ir::Module& module;
  const WatchSettings& settings;
  const ir::SmallVector<ir::Function> functions = module.functions();
  // The shader's own.
  const std::vector<ir::Variable> privates = global_variables(module, ir::StorageClass::Private);
  Wrapper wrapper{module, settings.binding};
  const ir::Value troubles = wrapper.add_private(module.uint_type());

 private:
  // Loads what make() computes once, before the shader runs.
  ir::Value shared(ir::Builder& builder, ir::Type type, std::size_t key, const std::function<ir::Value()>& make);

  std::map<std::pair<ir::Id, std::size_t>, ir::Value> shared_;
  std::size_t junk_uses_ = 0;
  std::size_t noise_uses_ = 0;
};

// An OpTypeCooperativeMatrixKHR.
class MatrixType : public ir::Type {
 public:
  using Type::Type;
  [[nodiscard]] ir::Value scope() const { return operand(1); }
  [[nodiscard]] ir::Value rows() const { return operand(2); }
  [[nodiscard]] ir::Value columns() const { return operand(3); }
  [[nodiscard]] ir::Value use() const { return operand(4); }
};

// Subgroups and quads tie an invocation to its neighbours.
[[nodiscard]] bool depends_on_neighbours(const ir::Module& module);

// The steps, in their order.
void vary_arithmetic(Watcher& watcher);
void vary_order(Watcher& watcher);
void guard_accesses(Watcher& watcher);
void fill_variables(Watcher& watcher);

// A scalar repeated to fill a vector type, or itself.
ir::Value splat(ir::Builder& builder, ir::Value scalar, ir::Word components);

}  // namespace hone::checker
