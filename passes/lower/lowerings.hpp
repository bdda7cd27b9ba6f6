// The types that --lower can remove: their names, and the order in which they go.
#pragma once

#include "hone/core.hpp"

namespace hone::passes {

class PassRunner;

// Int64 is not here: its name is one of its classes' (int64/classes.hpp).
enum class Lowering : std::uint8_t { float64, float16, int16, int8, storage16, storage8 };

// All that Options::lower may hold.
std::vector<std::string_view> lowering_names();
bool asks_for(const Options& options, Lowering lowering);

// Runs those that the options ask for, and gives whether one changed the module.
bool run_lowerings(PassRunner& run, const Options& options);

}  // namespace hone::passes
