// What code costs on a GPU, which works on one component at a time and has few registers. Every pass that trades one
// cost for another prices it here. The figures are estimates, after AMD's and Intel's compilers.
#pragma once

#include "ir/analysis/uniformity.hpp"

namespace hone::ir {

// The 32-bit registers that an invocation needs for a value. Pointers, images and bools need none of those.
std::uint32_t registers_of(Type type);
// The same for a value. A uniform one needs none either, unless it is computed from floats, which few GPUs do in their
// scalar registers.
std::uint32_t registers_held(Value value, const Uniformity& uniformity);
// The time that an instruction takes, in simple 32-bit operations.
std::uint32_t machine_cost(Instruction instruction);
// The same for choosing between two values of this type.
std::uint32_t select_cost(Type type);

// Whether the driver is asked to unroll the loop around a block. It then shares, hoists and flattens the work of all
// the copies by its own lights, and what is moved across a branch beforehand costs registers in each of them.
bool awaits_unrolling(Block block);

// How many registers hold live values, in the fullest place of each loop.
class RegisterPressure {
 public:
  // With no more than this, a GPU runs as many invocations at once as it ever can.
  static constexpr std::uint32_t plentiful = 16;

  RegisterPressure(Function function, const Uniformity& uniformity);

  [[nodiscard]] std::uint32_t in_loop(Block header) const { return peaks_[header.index()]; }
  // For a value that is now live throughout the loop.
  void add(Block header, std::uint32_t registers) { peaks_[header.index()] += registers; }

 private:
  std::vector<std::uint32_t> peaks_;
};

}  // namespace hone::ir
