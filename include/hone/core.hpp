// Hone's SPIR-V to SPIR-V core (CMake target hone::core). It needs nothing but the C++ runtime and does not
// validate; hone/hone.hpp adds GLSL, assembly and validation. Everything here is safe to call from many threads.
//
// The structs gain members over time, always at the end and with a default: set them by name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>
#if __cplusplus > 201703L
#include <span>
#endif

namespace hone {

// A module's words, borrowed for one call: a vector, an array, a std::span, or {pointer, count}.
class SpirvView {
 public:
  SpirvView() = default;
  SpirvView(const std::uint32_t* words, std::size_t count) : words_(words), count_(count) {}
  template <class Words, class = std::enable_if_t<
                             std::is_convertible_v<decltype(std::data(std::declval<Words&>())), const std::uint32_t*>>>
  SpirvView(const Words& words) : SpirvView(std::data(words), std::size(words)) {}
#if __cplusplus > 201703L
  template <class First, class End,
            class = std::enable_if_t<std::is_constructible_v<std::span<const std::uint32_t>, First, End>>>
  SpirvView(First first, End end) : SpirvView(std::span<const std::uint32_t>(first, end)) {}
#endif

  [[nodiscard]] const std::uint32_t* data() const { return words_; }
  [[nodiscard]] std::size_t size() const { return count_; }
  [[nodiscard]] const std::uint32_t* begin() const { return words_; }
  [[nodiscard]] const std::uint32_t* end() const { return words_ + count_; }

 private:
  const std::uint32_t* words_ = nullptr;
  std::size_t count_ = 0;
};

enum class OptimizationLevel { none, performance, size };

// Freezes one specialization constant.
struct Specialization {
  std::uint32_t id = 0;
  // Raw bits, zero-extended, or text ("true", "-3", "0x1f", "2.5") that is read according to the constant's type.
  std::variant<std::uint64_t, std::string> value;
};

struct EntryPoint {
  std::string name;
  std::uint32_t execution_model = 0;  // SPIR-V's ExecutionModel
};

struct Options {
  OptimizationLevel level = OptimizationLevel::performance;
  // Runs exactly these passes in place of the level's pipeline.
  std::optional<std::vector<std::string>> passes;
  std::vector<std::string> disabled_passes;
  // Types such as "int64" and "float64", or single classes of operations such as "int64-mul"; see lowering_names().
  std::vector<std::string> lower;

  // An id that the module lacks is an error, unless specialize_all is set.
  std::vector<Specialization> specializations;
  // Specializes as Vulkan does: the other constants freeze at their defaults, and unknown ids are ignored.
  bool specialize_all = false;
  // Keeps this entry point alone.
  std::optional<EntryPoint> entry_point;

  bool strip_debug = false;
  bool strip_unused_interface = false;
  // Float results stay bit-exact.
  bool strict_float = false;
  // Fails where the module would otherwise be returned unchanged with a warning.
  bool passthrough_is_error = false;

  // For debugging Hone itself.
  bool verify_each_pass = false;
  std::vector<std::string> print_after;  // from step_names(), or "all"
  bool record_passes = false;
  // Stops optimizing after this many passes. Lowering still runs.
  std::optional<std::uint32_t> pass_limit;

  // These apply at any level, and each has the meaning of the spirv-opt flag beside it.
  bool legalize_hlsl = false;            // --legalize-hlsl
  bool clamp_indices = false;            // --graphics-robust-access
  bool relaxed_to_half = false;          // --convert-relaxed-to-half
  bool split_descriptor_arrays = false;  // --descriptor-scalar-replacement
  bool canonical_ids = false;            // --canonicalize-ids

  // Adds the rewrites that pay on one driver only: "radv" (Mesa's for AMD) or "anv" (Mesa's for Intel). The output
  // is still right on every driver. Empty, or "none", for no driver in particular.
  std::string tune;

  // What strip_unused_interface leaves all the same. The next stage may declare inputs for outputs that are never
  // written.
  bool keep_unused_outputs = false;
  bool keep_unused_bindings = false;

  // What the target device has, by Vulkan's names, such as "shaderInt64" and "storagePushConstant16". A type that the
  // module uses in a way that is not among them is lowered too.
  std::optional<std::vector<std::string>> device_features;
};

enum class Severity { note, warning, error };

struct Location {
  std::string file;
  std::uint32_t line = 0;    // from 1; 0 where unknown
  std::uint32_t column = 0;  // from 1; 0 where unknown
};

struct Diagnostic {
  Severity severity = Severity::error;
  std::string message;
  Location location;
  std::string source_line;
  std::vector<Location> included_from;  // innermost first
};

enum class Status {
  success,
  passed_through,  // the output is the input, and a warning says why
  failed,          // no output, and an error says why
};

// A 64-bit specialization constant that lowering split: `id` now sets its low word.
struct SplitSpecialization {
  std::uint32_t id = 0;
  std::uint32_t high_word_id = 0;
};

struct PassRecord {
  std::string name;
  double seconds = 0;
  bool made_progress = false;
  bool is_required = false;  // it is not among pass_names(), and does not count toward Options::pass_limit
};

struct Result {
  Status status = Status::failed;
  std::vector<std::uint32_t> spirv;
  std::vector<Diagnostic> diagnostics;
  std::vector<SplitSpecialization> split_specializations;
  std::vector<PassRecord> passes;  // in the order run, with Options::record_passes
  std::string printed_ir;          // with Options::print_after

  [[nodiscard]] bool ok() const { return status != Status::failed; }
};

// Takes SPIR-V of either byte order. Any input gives a result: only std::bad_alloc is thrown.
[[nodiscard]] Result optimize(SpirvView spirv, const Options& options = {});

// A module read once, to be specialized and optimized many times. It keeps the work that no constant affects, so the
// cost of a further variant follows that variant's size. The results are optimize()'s. Copies share it all.
class ParsedShader {
 public:
  // A module that cannot be read is reported by each optimize().
  explicit ParsedShader(SpirvView spirv);

  [[nodiscard]] Result optimize(const Options& options = {}) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

// The passes that can be chosen or disabled.
[[nodiscard]] std::vector<std::string_view> pass_names();
// Those, and the steps that run when they are needed, such as "specialize".
[[nodiscard]] std::vector<std::string_view> step_names();
[[nodiscard]] std::vector<std::string_view> lowering_names();
// What Options::tune may name.
[[nodiscard]] std::vector<std::string_view> tuning_names();
[[nodiscard]] std::string_view version();

}  // namespace hone
