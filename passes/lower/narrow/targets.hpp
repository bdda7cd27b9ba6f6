// What is to be lowered in one module: which types as values, and which in which kinds of memory.
#pragma once

#include "passes/lower/retype/common.hpp"

namespace hone::passes::narrow {

using ir::Decoration;
using ir::Instruction;
using ir::Literal;
using ir::Op;
using ir::Operands;
using ir::StorageClass;
using ir::Type;
using ir::Value;
using ir::Values;
using ir::Word;

// A number of 8 or 16 bits, or a vector of them.
inline bool is_narrow(Type type) { return type && (type.width() == 8 || type.width() == 16); }
inline bool is_half(Type type) { return type && type.scalar().is_float() && type.width() == 16; }
// A matrix's column; any other type itself.
inline Type column_of(Type type) { return type.is(Op::TypeMatrix) ? type.element() : type; }

class Targets {
 public:
  Targets(ir::Module& module, const Options& options);

  [[nodiscard]] bool has_work() const { return has_work_; }
  // Whether values of this scalar or vector type become words.
  [[nodiscard]] bool lowers(Type type) const { return type && std::ranges::count(values_, type.scalar()); }
  [[nodiscard]] bool lowers_halves() const { return std::ranges::any_of(values_, is_half); }
  [[nodiscard]] bool lowers_storage(Word width) const { return width == 8 ? storage8_ : width == 16 && storage16_; }
  // Whether this scalar type must leave memory of an explicit layout, or a stage interface.
  [[nodiscard]] bool removes_from(StorageClass storage, Type scalar) const;

  // For a message, such as "Float16": what is being lowered that `type` has.
  [[nodiscard]] std::string_view feature(Type type) const;
  [[noreturn]] void refuse(Instruction instruction, Type type, const std::string& reason) const {
    retype::refuse(feature(type), instruction, reason);
  }

  void remove_capabilities() const;

 private:
  [[nodiscard]] bool had(ir::Capability capability) const { return std::ranges::count(capabilities_, capability); }

  ir::Module& module_;
  std::vector<ir::Capability> capabilities_;  // of the input
  std::vector<Type> values_;
  bool float16_ = false;
  bool int16_ = false;
  bool int8_ = false;
  bool storage16_ = false;
  bool storage8_ = false;
  bool has_work_ = false;
};

}  // namespace hone::passes::narrow
