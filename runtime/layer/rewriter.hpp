// Turns the application's SPIR-V into the driver's, under one device's settings.
#pragma once

#include <memory>
#include <span>
#include <stdexcept>

#include "runtime/layer/log.hpp"
#include "runtime/layer/recent_cache.hpp"
#include "runtime/layer/settings.hpp"
#include "runtime/layer/shader.hpp"

namespace hone::layer {

// Whether a pointer and a size in bytes can be SPIR-V at all. Anything else is the driver's to refuse.
inline bool is_whole_words(const void* code, std::size_t size) { return code && size != 0 && size % 4 == 0; }

// Identifies everything in the settings, and in Hone, that can change the code that the driver gets.
[[nodiscard]] Hash settings_fingerprint(const Settings& settings);

// Safe to use from many threads. A shader that cannot be optimized comes back as it was; one that must be lowered
// and cannot be throws std::runtime_error.
class Rewriter {
 public:
  Rewriter(const Settings& settings, bool emulates_int64, Log& log);

  [[nodiscard]] std::shared_ptr<const Shader> load(const void* code, std::size_t size);

  // For a shader without variants.
  [[nodiscard]] std::shared_ptr<const Words> rewrite(const Shader& shader);
  [[nodiscard]] std::shared_ptr<const Words> rewrite(const Shader& shader, const StageChoice& choice);

  [[nodiscard]] bool must_lower(const Shader& shader) const { return shader.outline().uses_int64 && !lower_.empty(); }

 private:
  std::shared_ptr<const Words> rewrite(const Shader& shader, const Variant* variant);
  Words transform(const Shader& shader, const Variant* variant, const std::string& name);
  std::shared_ptr<const ParsedShader> parse(const Shader& shader);
  Result run_optimizer(const Shader& shader, const Variant* variant);
  Words read_replacement(const std::string& name);
  void dump(const std::string& file_name, const Words& code);

  const Settings& settings_;
  std::vector<std::string> lower_;
  Log& log_;
  RecentCache<Shader> shaders_;
  RecentCache<ParsedShader> parsed_;  // apart from the shaders, which live as long as their modules
  RecentCache<Words> results_;
};

}  // namespace hone::layer
