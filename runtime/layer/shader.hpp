// One module of the application's, and the choices by which a pipeline makes a variant of it.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hone/core.hpp"
#include "runtime/layer/hash.hpp"
#include "runtime/layer/host_memory.hpp"
#include "runtime/layer/module_outline.hpp"

namespace hone::layer {

struct Variant;

// Safe to use from many threads.
class Shader {
 public:
  using Words = std::span<const std::uint32_t>;

  // `hash` is that of `original`. A replacement, unless empty, is compiled in its place, and the outline is its.
  Shader(Words original, const Hash& hash, Words replacement, ModuleOutline outline, const HostMemory& memory);

  [[nodiscard]] const Hash& hash() const { return hash_; }
  // `variant` may be null.
  [[nodiscard]] Hash hash_of(const Variant* variant) const;
  [[nodiscard]] Words original() const { return original_; }
  [[nodiscard]] bool is_replaced() const { return !replacement_.empty(); }
  [[nodiscard]] Words code() const { return is_replaced() ? replacement_ : original_; }
  [[nodiscard]] const Hash& code_hash() const { return code_hash_; }
  [[nodiscard]] const ModuleOutline& outline() const { return outline_; }

  // Whether the disk cache has been given the original.
  mutable std::atomic<bool> is_remembered = false;

 private:
  Hash hash_;
  Hash code_hash_;
  Code original_;
  Code replacement_;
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

// How the user is told about one rewrite.
struct Label {
  Label(const Shader& shader, const Variant* variant);

  // "shader 68b4ed9716ccdd00 (fragment main)"
  [[nodiscard]] std::string text() const { return "shader " + hash + " (" + stage + " " + entry_point + ")"; }

  std::string hash;  // as in the names of dumps and replacements
  std::string stage = "no";
  std::string entry_point = "entry point";
  std::string constants;  // "0=12 3=1", by their bits
};

}  // namespace hone::layer
