#pragma once

#include "ir/deref.hpp"

namespace hone::passes {

// The memory that a variable's content was copied from.
struct Origin {
  ir::Deref place;              // has the variable's shape, though perhaps with a layout
  std::vector<ir::Load> loads;  // that read it
};

// Nothing unless each part that the stores write is the same part of one place. Front ends copy between layouts with
// OpCopyLogical, or before SPIR-V 1.4 part by part.
std::optional<Origin> find_origin(ir::Variable variable, std::span<const ir::Store> stores);

}  // namespace hone::passes
