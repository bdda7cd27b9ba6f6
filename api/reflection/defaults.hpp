// Lengths and sizes, with each specialization constant at its default.
#pragma once

#include <unordered_map>

#include "hone/reflection.hpp"
#include "spirv/module_index.hpp"

namespace hone::api {

class Defaults {
 public:
  // `module` is the index of `spirv`, and must outlive this.
  Defaults(std::span<const std::uint32_t> spirv, const spirv::ModuleIndex& module);

  [[nodiscard]] Reflection::Extent extent(std::uint32_t constant) const;

 private:
  const spirv::ModuleIndex& module_;
  std::unordered_map<std::uint32_t, std::uint64_t> computed_;
};

}  // namespace hone::api
