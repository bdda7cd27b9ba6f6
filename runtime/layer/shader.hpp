// One module of the application's, and the choices by which a pipeline makes a variant of it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hone/core.hpp"
#include "runtime/layer/hash.hpp"
#include "runtime/layer/module_outline.hpp"

namespace hone::layer {

using Words = std::vector<std::uint32_t>;

// Safe to use from many threads.
class Shader {
 public:
  // `hash` is that of `original`. A replacement, unless empty, is compiled in its place.
  Shader(std::span<const std::uint32_t> original, const Hash& hash, Words replacement);

  [[nodiscard]] const Hash& hash() const { return hash_; }
  [[nodiscard]] const Words& original() const { return original_; }
  [[nodiscard]] bool is_replaced() const { return !replacement_.empty(); }
  [[nodiscard]] const Words& code() const { return is_replaced() ? replacement_ : original_; }
  [[nodiscard]] const ModuleOutline& outline() const { return outline_; }

 private:
  Hash hash_;
  Words original_;
  Words replacement_;
  ModuleOutline outline_;  // empty if the code is malformed
};

// What a pipeline stage or a shader object asks of its module.
struct StageChoice {
  VkShaderStageFlagBits stage;
  const char* entry_point;
  const VkSpecializationInfo* specialization;
};

// A StageChoice without what makes no difference to the module, so that equal variants hash alike.
struct Variant {
  Variant(const ModuleOutline& outline, const StageChoice& choice);

  [[nodiscard]] Hash hash() const;
  void add_to(Options& options) const;

  std::optional<EntryPoint> entry_point;
  std::map<std::uint32_t, std::uint64_t> constants;
};

}  // namespace hone::layer
