// What the files of the C API share.
#pragma once

#include "hone/hone.h"
#include "hone/hone.hpp"

struct hone_options : hone::CompileOptions {};

namespace hone::api {

// No exception crosses into C.
template <typename Make>
auto make_or_null(Make make) noexcept -> decltype(make()) {
  try {
    return make();
  } catch (...) {
    return {};
  }
}

inline SpirvView view_of(const uint32_t* spirv, size_t word_count) {
  return {spirv, spirv != nullptr ? word_count : 0};
}

}  // namespace hone::api
