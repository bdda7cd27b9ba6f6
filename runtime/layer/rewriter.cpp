#include "runtime/layer/rewriter.hpp"

#include <chrono>

#include "base/paths.hpp"
#include "base/program.hpp"
#include "base/text.hpp"
#include "runtime/layer/replacements.hpp"

namespace hone::layer {
namespace {

// Bytes of SPIR-V. A parsed shader takes several times the size of its code.
constexpr std::size_t shader_cache_size = 8 << 20;
constexpr std::size_t result_cache_size = 16 << 20;

class Stopwatch {
 public:
  explicit Stopwatch(Log& log) : total_(log.statistics.nanoseconds) {}
  ~Stopwatch() { total_ += (std::chrono::steady_clock::now() - start_) / std::chrono::nanoseconds(1); }

 private:
  Statistics::Count& total_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

std::string reasons(const Result& result) {
  std::vector<std::string> messages;
  for (const Diagnostic& diagnostic : result.diagnostics) {
    if (diagnostic.severity == Severity::note) continue;
    const Location& at = diagnostic.location;
    messages.push_back((at.line ? at.file + ":" + std::to_string(at.line) + ": " : "") + diagnostic.message);
  }
  return base::join(messages, "; ");
}

Hash hash_of(OptimizationLevel level) { return Hash::of(std::to_string(static_cast<int>(level))); }

// The application's own code is the same for every build and setting.
Hash original_key(const Hash& shader) { return shader.then(Hash::of("original")); }

}  // namespace

Hash settings_fingerprint(const Settings& settings) {
  const std::vector<std::string> parts{base::join(settings.lower, ","), base::join(settings.disable_passes, ","),
                                       settings.strict_float ? "strict" : "fast"};
  return Hash::of(base::build_id()).then(hash_of(settings.optimization)).then(Hash::of(base::join(parts, "\n")));
}

Rewriter::Rewriter(const Settings& settings, TypeFeatures emulated, std::string_view tuning, Log& log, DiskCache& disk,
                   Dumps& dumps, const HostMemory& device_memory)
    : settings_(settings),
      emulated_(emulated),
      tuning_(tuning),
      disk_salt_(settings_fingerprint(settings).then(Hash::of(std::to_string(emulated) + tuning_))),
      log_(log),
      disk_(disk),
      dumps_(dumps),
      memory_(device_memory),
      shaders_(shader_cache_size),
      parsed_(shader_cache_size),
      results_(result_cache_size) {}

std::vector<std::string> Rewriter::lowerings_of(const Shader& shader) const {
  const TypeFeatures used = shader.outline().used_features;
  std::vector<std::string> classes;
  if (used & spirv::feature::int64)
    std::ranges::copy_if(settings_.lower, std::back_inserter(classes),
                         [](const std::string& name) { return name.starts_with("int64-"); });
  return spirv::with_lowerings_for(spirv::features_to_lower(used, emulated_), std::move(classes));
}

std::shared_ptr<const Shader> Rewriter::load(const void* code, std::size_t size, const HostMemory& memory) {
  const Stopwatch stopwatch(log_);
  return load({static_cast<const std::uint32_t*>(code), size / sizeof(std::uint32_t)}, memory);
}

std::shared_ptr<const Shader> Rewriter::load(std::span<const std::uint32_t> code, const HostMemory& memory) {
  const Hash hash = Hash::of(std::as_bytes(code));
  if (auto known = shaders_.find(hash)) return known;
  const spirv::Words replacement = read_replacement(base::to_path(settings_.replace_dir), hash.short_name(), log_);
  ModuleOutline outline = ModuleOutline::read(replacement.empty() ? code : replacement).value_or(ModuleOutline{});
  const bool is_shared = outline.has_variants();
  const HostMemory& owner = is_shared ? memory_ : memory;
  auto shader = make_in<Shader>(owner, code, hash, replacement, std::move(outline), owner);
  return is_shared ? shaders_.insert(hash, shader, code.size_bytes()) : shader;
}

void Rewriter::remember(const Shader& shader) {
  if (shader.is_remembered.exchange(true)) return;
  const Stopwatch stopwatch(log_);
  const Hash key = original_key(shader.hash());
  if (!disk_.find(key)) disk_.store(key, spirv::as_bytes(shader.original()));
}

std::shared_ptr<const Shader> Rewriter::recall(const Hash& hash) {
  const Stopwatch stopwatch(log_);
  if (auto known = shaders_.find(hash)) return known;
  const std::optional<std::string> stored = disk_.find(original_key(hash));
  return stored && spirv::is_binary(*stored) ? load(spirv::words_from_bytes(*stored), memory_) : nullptr;
}

std::shared_ptr<const Code> Rewriter::rewrite(const Shader& shader) { return rewrite(shader, nullptr, {}); }

std::shared_ptr<const Code> Rewriter::rewrite(const Shader& shader, const StageChoice& choice, Effort effort) {
  if (!shader.outline().has_variants()) return rewrite(shader, nullptr, effort);
  const Variant variant(shader.outline(), choice);
  return rewrite(shader, &variant, effort);
}

std::shared_ptr<const Code> Rewriter::rewrite(const Shader& shader, const Variant* variant, Effort effort) {
  const Stopwatch stopwatch(log_);
  const OptimizationLevel level = effort.may_optimize ? settings_.optimization : OptimizationLevel::none;
  const Hash key = shader.hash_of(variant).then(hash_of(level));
  if (auto known = results_.find(key)) {
    ++log_.statistics.reused;
    return known;
  }

  const Label label(shader, variant);
  // First, so that the input is there to look at if the optimizer fails.
  dumps_.add_input(label, shader.original());
  std::optional<Shader> stand_in;
  if (variant) {
    if (const spirv::Words code = read_replacement(base::to_path(settings_.replace_dir), label.hash, log_);
        !code.empty()) {
      stand_in.emplace(shader.original(), shader.hash(), code, *ModuleOutline::read(code), memory_);
    }
  }
  const Request request{stand_in ? *stand_in : shader, variant, level, key, label};
  const std::optional<Outcome> outcome = transform(request, effort.may_compile);
  if (!outcome) return nullptr;
  account_for(request, *outcome);
  const std::span<const std::uint32_t> code = outcome->code.empty() ? request.shader.code() : outcome->code;
  dumps_.add_output(label, code);
  return results_.insert(key, make_in<Code>(memory_, code.begin(), code.end(), memory_), code.size_bytes());
}

// The disk holds the code, or else the reason why there is none.
std::optional<Rewriter::Outcome> Rewriter::transform(const Request& request, bool may_compile) {
  const Shader& shader = request.shader;
  if (request.level == OptimizationLevel::none && !must_lower(shader)) return Outcome{};
  const Hash key = disk_salt_.then(request.key).then(shader.code_hash());
  if (const std::optional<std::string> stored = disk_.find(key)) {
    if (spirv::is_binary(*stored)) return Outcome{.code = spirv::words_from_bytes(*stored), .is_from_disk = true};
    return Outcome{.reason = *stored, .is_from_disk = true};
  }
  if (!may_compile) return {};

  Outcome outcome;
  try {
    outcome = run_optimizer(request);
    disk_.store(key, outcome.code.empty() ? outcome.reason : spirv::as_bytes(outcome.code));
  } catch (const std::exception& error) {
    outcome.reason = error.what();  // memory ran out, which the next launch must not inherit
  }
  return outcome;
}

Rewriter::Outcome Rewriter::run_optimizer(const Request& request) {
  Options options;
  options.level = request.level;
  options.disabled_passes = settings_.disable_passes;
  options.strict_float = settings_.strict_float;
  options.tune = tuning_;
  options.lower = lowerings_of(request.shader);

  Result result;
  if (request.variant) {
    request.variant->add_to(options);
    result = parse(request.shader)->optimize(options);
  } else {
    ++log_.statistics.parsed;
    result = optimize(request.shader.code(), options);
  }
  if (!result.split_specializations.empty()) {
    return {.reason = "it has a 64-bit specialization constant and no shader entry point"};
  }
  if (result.status != Status::success) return {.reason = reasons(result)};
  return {.code = std::move(result.spirv)};
}

std::shared_ptr<const ParsedShader> Rewriter::parse(const Shader& shader) {
  if (auto known = parsed_.find(shader.code_hash())) return known;
  ++log_.statistics.parsed;
  return parsed_.insert(shader.code_hash(), std::make_shared<const ParsedShader>(shader.code()),
                        shader.code().size_bytes());
}

void Rewriter::account_for(const Request& request, const Outcome& outcome) {
  Statistics& statistics = log_.statistics;
  const Shader& shader = request.shader;
  const bool is_lowered = must_lower(shader);
  const bool is_compiled = !outcome.code.empty();
  statistics.from_disk += outcome.is_from_disk;
  if (!is_compiled) {
    if (is_lowered) {
      ++statistics.failed;
      throw std::runtime_error(request.label.text() + " cannot be lowered: " + outcome.reason);
    }
    if (!outcome.reason.empty()) {
      log_.write(LogLevel::warning, request.label.text() + " is passed on as it is: " + outcome.reason);
    }
    if (!shader.is_replaced()) {
      ++statistics.passed_through;
      return;
    }
  }

  const bool is_specialized = is_compiled && request.variant;
  const std::size_t bytes_in = shader.original().size_bytes();
  const std::size_t bytes_out = (is_compiled ? outcome.code : shader.code()).size_bytes();
  ++statistics.rewritten;
  statistics.specialized += is_specialized;
  statistics.lowered += is_lowered;
  statistics.replaced += shader.is_replaced();
  statistics.bytes_in += bytes_in;
  statistics.bytes_out += bytes_out;
  if (!log_.wants(LogLevel::info)) return;
  log_.write(LogLevel::info, request.label.text() + ": " + std::to_string(bytes_in) + " -> " +
                                 std::to_string(bytes_out) + " bytes" + (is_specialized ? ", specialized" : "") +
                                 (is_lowered ? ", lowered" : "") + (shader.is_replaced() ? ", replaced" : "") +
                                 (outcome.is_from_disk ? ", cached" : ""));
}

}  // namespace hone::layer
