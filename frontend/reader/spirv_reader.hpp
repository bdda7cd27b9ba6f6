#pragma once

#include <span>

#include "ir/module.hpp"

namespace hone::frontend {

// Reads a binary of either byte order into an empty module. Any words are safe: what is malformed throws
// ir::InvalidModule, and what is outside the grammar or Hone's limits throws ir::UnsupportedModule.
void read_spirv(std::span<const ir::Word> words, ir::Module& module);
// The same, and gives the instruction for each of these ids, which the binary must define.
std::vector<ir::Instruction> read_spirv(std::span<const ir::Word> words, ir::Module& module,
                                        std::span<const ir::Word> wanted_ids);

}  // namespace hone::frontend
