// Turns the application's SPIR-V into the driver's, under one device's settings.
#pragma once

#include <memory>
#include <span>
#include <stdexcept>

#include "runtime/layer/disk_cache.hpp"
#include "runtime/layer/dumps.hpp"
#include "runtime/layer/log.hpp"
#include "runtime/layer/recent_cache.hpp"
#include "runtime/layer/settings.hpp"
#include "runtime/layer/shader.hpp"
#include "spirv/binary.hpp"

namespace hone::layer {

// Whether a pointer and a size in bytes can be SPIR-V at all. Anything else is the driver's to refuse.
inline bool is_whole_words(const void* code, std::size_t size) { return code && size != 0 && size % 4 == 0; }

// Identifies this build of Hone, and every setting that can change what it makes of a shader.
[[nodiscard]] Hash settings_fingerprint(const Settings& settings);

// What the application allows for one pipeline.
struct Effort {
  bool may_optimize = true;  // or else only lower
  bool may_compile = true;   // or else only look for an earlier result
};

// Safe to use from many threads. A shader that cannot be optimized comes back as it was; one that must be lowered
// and cannot be throws std::runtime_error.
class Rewriter {
 public:
  Rewriter(const Settings& settings, TypeFeatures emulated, std::string_view tuning, Log& log, DiskCache& disk,
           Dumps& dumps, const HostMemory& device_memory);

  // `memory` is for a shader without variants. The others are shared, and so belong to the device.
  [[nodiscard]] std::shared_ptr<const Shader> load(const void* code, std::size_t size, const HostMemory& memory);

  // Lets recall() find a shader by its hash alone, in later launches too.
  void remember(const Shader& shader);
  [[nodiscard]] std::shared_ptr<const Shader> recall(const Hash& hash);

  // For a shader without variants.
  [[nodiscard]] std::shared_ptr<const Code> rewrite(const Shader& shader);
  // Null where it would have to compile and may not.
  [[nodiscard]] std::shared_ptr<const Code> rewrite(const Shader& shader, const StageChoice& choice, Effort effort);

  [[nodiscard]] bool lowers() const { return emulated_ || !settings_.lower.empty(); }
  [[nodiscard]] bool must_lower(const Shader& shader) const { return !lowerings_of(shader).empty(); }

 private:
  struct Request {
    const Shader& shader;
    const Variant* variant;
    OptimizationLevel level;
    Hash key;
    Label label;
  };
  struct Outcome {
    spirv::Words code;   // empty if the shader stays as it is
    std::string reason;  // why, unless there was nothing to do
    bool is_from_disk = false;
  };

  [[nodiscard]] std::vector<std::string> lowerings_of(const Shader& shader) const;
  std::shared_ptr<const Shader> load(std::span<const std::uint32_t> code, const HostMemory& memory);
  std::shared_ptr<const Code> rewrite(const Shader& shader, const Variant* variant, Effort effort);
  std::optional<Outcome> transform(const Request& request, bool may_compile);
  Outcome run_optimizer(const Request& request);
  std::shared_ptr<const ParsedShader> parse(const Shader& shader);
  void account_for(const Request& request, const Outcome& outcome);

  const Settings& settings_;
  const TypeFeatures emulated_;
  const std::string tuning_;
  const Hash disk_salt_;
  Log& log_;
  DiskCache& disk_;
  Dumps& dumps_;
  const HostMemory memory_;
  RecentCache<Shader> shaders_;
  RecentCache<ParsedShader> parsed_;  // apart from the shaders, which live as long as their modules
  RecentCache<Code> results_;
};

}  // namespace hone::layer
