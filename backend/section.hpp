#pragma once

#include <vector>

#include "ir/instruction.hpp"

namespace hone::backend {

// A run of encoded instructions.
class Section {
 public:
  void begin(ir::Op op) {
    start_ = words.size();
    words.push_back(static_cast<ir::Word>(op));
  }
  void end() {
    const std::size_t length = words.size() - start_;
    if (length > 0xffff) throw ir::UnsupportedModule("an instruction has grown past SPIR-V's 65535 words");
    words[start_] |= static_cast<ir::Word>(length) << spv::WordCountShift;
  }
  void add(ir::Word word) { words.push_back(word); }
  void add(std::span<const ir::Word> more) { words.insert(words.end(), more.begin(), more.end()); }
  void instruction(ir::Op op, std::initializer_list<ir::Word> operands, std::span<const ir::Word> more = {}) {
    begin(op);
    for (const ir::Word operand : operands) add(operand);
    for (const ir::Word operand : more) add(operand);
    end();
  }

  std::vector<ir::Word> words;

 private:
  std::size_t start_ = 0;
};

}  // namespace hone::backend
