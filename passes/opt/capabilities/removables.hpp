// The capabilities that may go, and what needs each.
#pragma once

#include "ir/module.hpp"

namespace hone::passes {

namespace widths {
enum : std::uint8_t { int8 = 1, int16 = 2, int64 = 4, float8 = 8, float16 = 16, float64 = 32 };
}

struct Removable {
  ir::Capability capability;
  std::uint8_t types = 0;  // the widths that need it
  // Whether the opcodes need it for which the grammar names it, or else `refines`.
  bool by_opcodes = true;
  // For what the opcode alone does not tell. It is also given the decorations of what is declared.
  bool (*is_needed_by)(ir::Instruction) = nullptr;
  std::string_view extension = {};
  ir::Capability implied = ir::Capability::Shader;  // which may still be needed
  std::optional<ir::Capability> refines = {};
};

std::span<const Removable> removables();

}  // namespace hone::passes
