// Puts module-scope declarations after what they depend on. Pointers may close a cycle of types, which a forward
// declaration then breaks:
//
//   %node = TypeStruct %next                   TypeForwardPointer %next
//   %next = TypePointer %node       =>         %node = TypeStruct %next
//                                              %next = TypePointer %node
#pragma once

#include <vector>

#include "ir/module.hpp"

namespace hone::backend {

inline bool is_declaration(ir::Instruction instruction) {
  return !instruction.is_in_function() && !instruction.is(ir::Op::Function) &&
         !instruction.is(ir::Op::FunctionParameter);
}

class DeclarationOrder {
 public:
  struct Step {
    ir::Instruction declaration;
    bool is_forward = false;
  };

  explicit DeclarationOrder(ir::Module& module);

  // What must be written for `root` to be usable, less what earlier calls gave. It lasts until the next call.
  std::span<const Step> steps_for(ir::Instruction root);

 private:
  enum class State : std::uint8_t { unseen, open, placed };
  struct Entry {
    State state = State::unseen;
    bool is_announced = false;
    bool is_listed = false;  // an extended instruction among the globals; those keep their order, cycles and all
  };

  void open(ir::Instruction declaration);
  void place(ir::Instruction declaration);
  void announce(ir::Type pointer);

  ir::IdMap<Entry> entries_;
  std::vector<ir::Instruction> stack_;
  std::vector<ir::Instruction> announced_;  // pointers to define once no type is half done
  std::uint32_t open_types_ = 0;
  std::vector<Step> steps_;
};

}  // namespace hone::backend
