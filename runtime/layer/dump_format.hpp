// The files in a dump folder, which `hone report` reads too.
#pragma once

#include <string_view>

namespace hone::layer {

inline constexpr std::string_view input_suffix = ".in.spv";
inline constexpr std::string_view output_suffix = ".out.spv";

// A line for each hash, with tabs between: the hash, the stage, the entry point, and the constants of a variant.
inline constexpr std::string_view dump_index_name = "index.tsv";

}  // namespace hone::layer
