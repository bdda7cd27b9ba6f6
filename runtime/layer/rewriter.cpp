#include "runtime/layer/rewriter.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <set>

#include "runtime/layer/files.hpp"

namespace hone::layer {
namespace {

// Bytes of SPIR-V. A parsed shader takes several times the size of its code.
constexpr std::size_t shader_cache_size = 8 << 20;
constexpr std::size_t result_cache_size = 16 << 20;

std::size_t size_in_bytes(const Words& code) { return std::span(code).size_bytes(); }

std::string reasons(const Result& result) {
  std::vector<std::string> messages;
  for (const Diagnostic& diagnostic : result.diagnostics) {
    if (diagnostic.severity == Severity::note) continue;
    const Location& at = diagnostic.location;
    messages.push_back((at.line ? at.file + ":" + std::to_string(at.line) + ": " : "") + diagnostic.message);
  }
  return join_list(messages, "; ");
}

Hash hash_of_replacements(const std::filesystem::path& folder) {
  std::set<std::filesystem::path> files;
  std::error_code error;
  for (std::filesystem::directory_iterator file(folder, error), end; file != end; file.increment(error)) {
    if (file->path().extension() == ".spv") files.insert(file->path());
  }
  Hash hash;
  for (const std::filesystem::path& file : files) {
    hash = hash.then(Hash::of(file.filename().string())).then(Hash::of(read_file(file).value_or("")));
  }
  return hash;
}

}  // namespace

Hash settings_fingerprint(const Settings& settings) {
  const std::vector<std::string> parts{std::string(version()), std::to_string(static_cast<int>(settings.optimization)),
                                       join_list(settings.lower, ","), join_list(settings.disable_passes, ","),
                                       settings.strict_float ? "strict" : "fast"};
  return Hash::of(join_list(parts, "\n")).then(hash_of_replacements(settings.replace_dir));
}

Rewriter::Rewriter(const Settings& settings, bool emulates_int64, Log& log)
    : settings_(settings),
      lower_(emulates_int64 ? std::vector<std::string>{"int64"} : settings.lower),
      log_(log),
      shaders_(shader_cache_size),
      parsed_(shader_cache_size),
      results_(result_cache_size) {}

std::shared_ptr<const Shader> Rewriter::load(const void* code, std::size_t size) {
  const std::span words(static_cast<const std::uint32_t*>(code), size / sizeof(std::uint32_t));
  const Hash hash = Hash::of(std::as_bytes(words));
  if (auto known = shaders_.find(hash)) return known;
  auto shader = std::make_shared<const Shader>(words, hash, read_replacement(hash.short_name()));
  // A shader without variants is rewritten once, and then its result is all that is worth keeping.
  return shader->outline().has_variants() ? shaders_.insert(hash, shader, size) : shader;
}

std::shared_ptr<const Words> Rewriter::rewrite(const Shader& shader) { return rewrite(shader, nullptr); }

std::shared_ptr<const Words> Rewriter::rewrite(const Shader& shader, const StageChoice& choice) {
  if (!shader.outline().has_variants()) return rewrite(shader);
  const Variant variant(shader.outline(), choice);
  return rewrite(shader, &variant);
}

std::shared_ptr<const Words> Rewriter::rewrite(const Shader& shader, const Variant* variant) {
  const Hash key = variant ? shader.hash().then(variant->hash()) : shader.hash();
  if (auto known = results_.find(key)) {
    ++log_.statistics.reused;
    return known;
  }

  const std::string name = shader.hash().short_name() + (variant ? key.short_name() : "");
  // First, so that the input is there to look at if the optimizer fails.
  dump(name + ".in.spv", shader.original());
  std::optional<Shader> stand_in;
  if (Words replacement = variant ? read_replacement(name) : Words{}; !replacement.empty()) {
    stand_in.emplace(shader.original(), shader.hash(), std::move(replacement));
  }
  auto result = std::make_shared<const Words>(transform(stand_in ? *stand_in : shader, variant, name));
  dump(name + ".out.spv", *result);
  return results_.insert(key, result, size_in_bytes(*result));
}

Words Rewriter::transform(const Shader& shader, const Variant* variant, const std::string& name) {
  Statistics& statistics = log_.statistics;
  const bool lowers = must_lower(shader);
  const bool runs_optimizer = lowers || settings_.optimization != OptimizationLevel::none;
  Result result;
  if (runs_optimizer) result = run_optimizer(shader, variant);

  if (result.status != Status::success) {
    if (lowers) {
      ++statistics.failed;
      throw std::runtime_error("shader " + name + " cannot be lowered: " + reasons(result));
    }
    if (runs_optimizer) log_.write(LogLevel::warning, "shader " + name + " is passed on as it is: " + reasons(result));
    if (!shader.is_replaced()) {
      ++statistics.passed_through;
      return shader.code();
    }
  }

  const bool optimized = result.status == Status::success;
  const bool is_specialized = optimized && variant;
  Words rewritten = std::move(result.spirv);
  if (!optimized) rewritten = shader.code();
  const std::size_t bytes_in = size_in_bytes(shader.original());
  const std::size_t bytes_out = size_in_bytes(rewritten);
  ++statistics.rewritten;
  statistics.specialized += is_specialized;
  statistics.lowered += lowers;
  statistics.replaced += shader.is_replaced();
  statistics.bytes_in += bytes_in;
  statistics.bytes_out += bytes_out;
  if (log_.wants(LogLevel::info)) {
    log_.write(LogLevel::info, "shader " + name + ": " + std::to_string(bytes_in) + " -> " + std::to_string(bytes_out) +
                                   " bytes" + (is_specialized ? ", specialized" : "") + (lowers ? ", lowered" : "") +
                                   (shader.is_replaced() ? ", replaced" : ""));
  }
  return rewritten;
}

std::shared_ptr<const ParsedShader> Rewriter::parse(const Shader& shader) {
  // A replacement has the hash of its original.
  const Hash key = shader.is_replaced() ? Hash::of(std::as_bytes(std::span(shader.code()))) : shader.hash();
  if (auto known = parsed_.find(key)) return known;
  ++log_.statistics.parsed;
  return parsed_.insert(key, std::make_shared<const ParsedShader>(shader.code()), size_in_bytes(shader.code()));
}

Result Rewriter::run_optimizer(const Shader& shader, const Variant* variant) {
  Options options;
  options.level = settings_.optimization;
  options.disabled_passes = settings_.disable_passes;
  options.strict_float = settings_.strict_float;
  if (must_lower(shader)) options.lower = lower_;
  if (variant) variant->add_to(options);

  const auto start = std::chrono::steady_clock::now();
  Result result;
  try {
    if (variant) {
      result = parse(shader)->optimize(options);
    } else {
      ++log_.statistics.parsed;
      result = optimize(shader.code(), options);
    }
  } catch (const std::exception& error) {
    result.diagnostics.push_back({.message = error.what()});
  }
  log_.statistics.microseconds += (std::chrono::steady_clock::now() - start) / std::chrono::microseconds(1);

  if (!result.split_specializations.empty()) {
    result.status = Status::failed;
    result.diagnostics.push_back({.message = "it has a 64-bit specialization constant and no shader entry point"});
  }
  return result;
}

Words Rewriter::read_replacement(const std::string& name) {
  if (settings_.replace_dir.empty()) return {};
  const std::filesystem::path path = std::filesystem::path(settings_.replace_dir) / (name + ".spv");
  std::error_code error;
  if (!std::filesystem::exists(path, error)) return {};

  const std::string bytes = read_file(path).value_or("");
  if (is_whole_words(bytes.data(), bytes.size())) {
    Words code(bytes.size() / sizeof(std::uint32_t));
    std::memcpy(code.data(), bytes.data(), bytes.size());
    if (const auto outline = ModuleOutline::read(code); outline && !outline->entry_points.empty()) return code;
  }
  log_.write(LogLevel::error, "ignoring " + path.string() + ": it is not a readable SPIR-V shader");
  return {};
}

void Rewriter::dump(const std::string& file_name, const Words& code) {
  if (settings_.dump_dir.empty()) return;
  const std::filesystem::path path = std::filesystem::path(settings_.dump_dir) / file_name;
  if (const std::error_code error = write_file(path, std::as_bytes(std::span(code)))) {
    log_.write(LogLevel::error, "cannot write " + path.string() + ": " + error.message());
  }
}

}  // namespace hone::layer
