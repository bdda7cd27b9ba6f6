// Gives out the ids of a module that is being written.
#pragma once

#include <unordered_map>

#include "ir/module.hpp"

namespace hone::backend {

enum class IdStyle : std::uint8_t {
  dense,
  // An id follows from what it names, so that modules with like code have like bytes, and compress well together.
  canonical,
};

class Numbering {
 public:
  Numbering(ir::Module& module, IdStyle style);

  // A new id each time. The instruction may be null.
  ir::Word take(ir::Instruction instruction) {
    return style_ == IdStyle::dense ? bound_++ : take_canonical(instruction);
  }
  [[nodiscard]] ir::Word bound() const { return bound_; }

 private:
  void hash_code(ir::Function function);
  ir::Word hash_declaration(ir::Instruction declaration, int depth);
  ir::Word take_canonical(ir::Instruction instruction);

  IdStyle style_;
  ir::Word bound_ = 1;
  ir::IdMap<ir::Word> hashes_;
  std::unordered_map<ir::Word, ir::Word> next_to_try_;  // for each id that is taken
};

}  // namespace hone::backend
