// What a module's code does with its module-scope variables.
#pragma once

#include <set>
#include <unordered_map>
#include <unordered_set>

#include "spirv/module_index.hpp"

namespace hone::api {

// This reads words and not the IR, since Vulkan also counts a use in code that cannot run, and since a module with an
// extension that Hone lacks needs a pipeline layout too.
class ResourceUses {
 public:
  using Id = std::uint32_t;

  ResourceUses(std::span<const std::uint32_t> spirv, const spirv::ModuleIndex& module);

  // The variables that the function or its callees name. Adds the work that it took to `steps`.
  [[nodiscard]] std::set<Id> reached_from(Id function, std::size_t& steps) const;
  // Whether an image from this variable is sampled with a depth comparison.
  [[nodiscard]] bool is_compared(Id variable) const { return compared_.contains(variable); }

 private:
  void find_compared_images(const spirv::ModuleIndex& module);

  std::unordered_map<Id, std::set<Id>> named_by_;  // for each function, variables and functions
  std::unordered_set<Id> compared_;
};

}  // namespace hone::api
