// How an instruction is stored. Only the handles and the module see it: what a pass wants to remember about
// instructions goes in an IdMap of its own.
#pragma once

#include "ir/instruction.hpp"

namespace hone::ir {

struct FunctionAnalyses;

// A function or a block has one of its own. All other instructions of a module share an empty one.
struct Instruction::Family {
  Module* const* module;  // in two steps, so that moving a module changes one pointer
  Record* first_child = &null_record;
  Record* last_child = &null_record;
  FunctionAnalyses* analyses = nullptr;

  static constexpr Module* no_module = nullptr;
};

inline constinit Instruction::Family Instruction::null_family{&Family::no_module};

// No link is ever nullptr: a missing one leads to null_record, so that reading needs no checks.
struct Instruction::Record {
  enum Mark : std::uint8_t {
    decorated = 1 << 0,
    pinned = 1 << 1,
    forward_pointer = 1 << 2,
    has_spare_operands = 1 << 3,  // there is room for them up to the next power of two
    replaced = 1 << 4,
  };
  static constexpr std::uint32_t max_operands = 1 << 23;

  Op op = Op::Nop;
  Flags flags = 0;
  std::uint32_t count : 24 = 0;
  std::uint32_t marks : 8 = 0;
  Id id = 0;
  std::uint32_t position = 0;  // of a block, in its function's order
  union {
    Operand* operands = nullptr;
    Record* replacement;  // once it is marked as replaced
  };
  Record* type = &null_record;
  Record* parent = &null_record;
  Record* next = &null_record;
  Record* previous = &null_record;
  Family* family = &null_family;
  std::uint32_t annotations = 0;  // which of the module's lists
  LocationId location = 0;
};

// Shared by all threads, and never written.
inline constinit Instruction::Record Instruction::null_record;

}  // namespace hone::ir
