#include "runtime/checker/checker.hpp"

#include <algorithm>
#include <chrono>
#include <system_error>

#include "base/files.hpp"
#include "runtime/checker/device_constants.hpp"
#include "runtime/checker/evidence.hpp"
#include "runtime/checker/unjudged.hpp"
#include "runtime/device/context.hpp"
#include "runtime/script/harness/attempt.hpp"
#include "runtime/script/shaders.hpp"
#include "validate/validator.hpp"

namespace hone::checker {
namespace {

using script::Fault;
using script::Outcome;
using script::Verdict;
using spirv::Words;

// The check fails, with no difference to show.
struct Failed : std::runtime_error {
  Failed(Fault whose, const std::string& cause) : std::runtime_error(cause), fault(whose) {}
  Fault fault;
};

std::string cause_of(const Result& result) {
  const auto worst = std::ranges::max_element(result.diagnostics, {}, &Diagnostic::severity);
  if (worst == result.diagnostics.end()) return "Hone did not compile it";
  const Location& place = worst->location;
  return (place.line ? place.file + ":" + std::to_string(place.line) + ": " : "") + worst->message;
}

// As glslang or the assembler makes it.
Words load(const std::string& path, CompileOptions options) try {
  options.translate_only = true;
  CompileResult result = compile(base::read_input(path), path, options);
  if (!result.ok()) throw Failed(Fault::input, cause_of(result));
  const auto violation = validation::validate(result.spirv, std::nullopt);
  if (violation && !violation->newer_thing.empty())
    throw script::Unsupported("a newer SPIRV-Tools (" + violation->message + ")");
  if (violation) throw Failed(Fault::input, path + " is invalid SPIR-V: " + violation->message);
  return std::move(result.spirv);
} catch (const std::system_error& error) {
  throw Failed(Fault::input, error.what());
}

WatchSettings watch_settings(const Scene& scene, const runtime::Device& device) {
  const bool has_subgroups = subgroups_of(device).supportedStages & scene.stage->vulkan_bit;
  return {scene.free_binding, open_array_length, scene.workgroup_size,
          has_subgroups && device.has("VK_SUBGROUP_FEATURE_CLUSTERED_BIT"),
          has_subgroups && device.has("VK_SUBGROUP_FEATURE_BALLOT_BIT")};
}

// One attempt at one shader.
class ShaderCheck {
 public:
  ShaderCheck(const Settings& settings, const script::Attempt& attempt, const script::AttemptRunner::Note& note,
              Outcome& result)
      : settings_(settings), attempt_(attempt), note_(note), result_(result) {}

  void run(const std::function<runtime::Device&()>& open_device) {
    begin_step(Verdict::failed, Fault::input, " while it was read");
    original_ = load(result_.path, settings_.options);
    const std::vector<runtime::Interface> interfaces = runtime::read_interfaces(original_);
    if (interfaces.empty()) throw Unjudged("it is no compute, fragment or vertex shader");
    begin_step(Verdict::unsupported, {}, " while the device was opened");
    runtime::Device& device = open_device();
    if (const auto missing = device.missing_for(original_)) throw script::Unsupported(*missing);
    // In a folder, each shader takes the constants that it has.
    for (const Specialization& constant : settings_.options.specializations) {
      if (std::ranges::count(interfaces[0].constants, constant.id, &Reflection::SpecializationConstant::id) != 0) {
        frozen_.push_back(constant);
      }
    }
    try {
      std::ignore = runtime::values_for(interfaces[0], frozen_);
    } catch (const std::invalid_argument& error) {
      throw Failed(Fault::input, error.what());
    }
    make_candidate();

    // One entry point that fails outweighs another that is not judged.
    std::exception_ptr obstacle;
    for (const runtime::Interface& interface : interfaces) {
      prefix_ =
          interfaces.size() == 1 ? "" : std::string(interface.stage->name) + " " + interface.entry_point.name + ": ";
      try {
        if (!check_entry_point(interface, device)) return;
      } catch (const Unjudged& error) {
        obstacle = std::make_exception_ptr(Unjudged(prefix_ + error.what()));
      }
    }
    if (obstacle) std::rethrow_exception(obstacle);
    result_.verdict = Verdict::passed;
  }

 private:
  void begin_step(Verdict verdict, Fault fault, const std::string& where) {
    Outcome crash = result_;
    crash.verdict = verdict;
    crash.fault = fault;
    crash.is_unjudged = true;
    crash.message = where;
    note_(crash);
  }

  // The candidate is blamed for a timeout only if the original was far from one.
  void announce(Rig::Version version) {
    const auto now = std::chrono::steady_clock::now();
    if (running_ != Rig::candidate)
      longest_step_ = std::max<std::chrono::duration<double>>(longest_step_, now - step_start_);
    step_start_ = now;
    running_ = version;
    constexpr const char* names[] = {"original", "new module", "watched copy of the original"};
    const bool is_blamed = version == Rig::candidate && longest_step_ < settings_.harness.timeout / 4;
    begin_step(is_blamed ? Verdict::failed : Verdict::unsupported, blamed(),
               std::string(" in the driver, on the ") + names[version]);
  }

  [[nodiscard]] Fault blamed() const { return settings_.others ? Fault::other : Fault::hone; }

  void make_candidate() {
    if (settings_.others) {
      const auto other = settings_.others->find(result_.path);
      if (other == settings_.others->end()) throw Unjudged("--against has no module of its name");
      candidate_ = {load(other->second, settings_.options)};
      return;
    }
    begin_step(Verdict::failed, Fault::hone, " in Hone");
    CompileOptions options = settings_.options;
    options.specializations = frozen_;
    options.passthrough_is_error = true;
    options.pass_limit = attempt_.pass_budget;
    options.record_passes = attempt_.pass_budget.has_value();
    CompileResult output = settings_.harness.compiler(spirv::as_bytes(original_), result_.path, options);
    if (options.pass_limit) script::spend_budget(*options.pass_limit, output, "", result_);
    if (output.status != Status::success) throw Failed(Fault::hone, cause_of(output));
    candidate_ = {std::move(output.spirv), std::move(output.split_specializations),
                  spirv::features_lowered_by(options.lower)};
  }

  // With the defaults, and then with other values for the specialization constants. Returns false after a finding.
  bool check_entry_point(const runtime::Interface& interface, runtime::Device& device) {
    if (!script::has_entry_point(candidate_.spirv, script::bit_of(*interface.stage), interface.entry_point.name)) {
      throw Failed(blamed(), "the new module lacks the entry point '" + interface.entry_point.name + "'");
    }
    constexpr std::uint64_t most_variants = 3;
    Progress progress;
    std::exception_ptr obstacle;
    for (std::uint64_t variant = 0; variant < (interface.constants.size() > frozen_.size() ? most_variants : 1);
         ++variant) {
      if (variant > 1 && progress.judged_sets > 0 &&
          count_bits(progress.reached, progress.counts.bits) == progress.counts.bits)
        break;
      try {
        if (!check_variant(interface, settings_.seed * most_variants + variant, variant, device, progress))
          return false;
      } catch (const Unjudged&) {
        if (!obstacle) obstacle = std::current_exception();
      } catch (const script::Unsupported&) {
        if (!obstacle) obstacle = std::current_exception();
      }
    }
    if (progress.judged_sets == 0) std::rethrow_exception(obstacle);
    result_.blocks += progress.counts.blocks;
    result_.blocks_run += count_bits(progress.reached, progress.counts.blocks);
    return true;
  }

  struct Progress {
    std::size_t judged_sets = 0;
    CoverageCounts counts;
    std::vector<std::uint32_t> reached;
    std::vector<std::int64_t> integers{0, 1};  // see Scene
  };

  bool check_variant(const runtime::Interface& interface, std::uint64_t seed, std::uint64_t variant,
                     runtime::Device& device, Progress& progress) {
    begin_step(Verdict::unsupported, {}, " while the check prepared it");
    Options plain{.level = OptimizationLevel::none,
                  .specialize_all = true,
                  .entry_point = interface.entry_point,
                  .strip_debug = true,
                  .passthrough_is_error = true};
    if (variant != 0)
      plain.specializations = DataMaker({.integers = progress.integers}, seed).constants(interface, variant == 1);
    std::ranges::copy(constants_for_device(original_, interface, frozen_, device),
                      std::back_inserter(plain.specializations));
    plain.specializations.insert(plain.specializations.end(), frozen_.begin(), frozen_.end());
    const std::vector<runtime::SpecializationValue> constants = runtime::values_for(interface, plain.specializations);
    const Result specialized = optimize(original_, plain);
    if (!specialized.ok()) throw Unjudged(cause_of(specialized));

    const Scene scene = describe_scene(specialized.spirv);
    require_matrix_shapes(specialized.spirv, scene.workgroup_size[0], device);
    progress.integers = scene.integers;
    const Watched watched = watch(specialized.spirv, watch_settings(scene, device));
    progress.counts = watched.coverage;
    std::array<script::Module, 3> versions{{{original_}, candidate_, {watched.spirv}}};
    for (script::Module& version : versions) {
      if (scene.capture) version.spirv = capture_outputs(version.spirv, scene.entry_point, *scene.capture).spirv;
    }
    Rig rig(scene, versions, watched.coverage.bits, constants, device);
    if (rig.misfit) throw Failed(blamed(), prefix_ + *rig.misfit);
    result_.ran_shaders = true;
    step_start_ = std::chrono::steady_clock::now();
    TrialResult trial;
    try {
      trial = run_trial(scene, rig, {seed, std::bind_front(&ShaderCheck::announce, this)}, watched.coverage.bits,
                        progress.reached);
    } catch (const runtime::DeviceError& error) {
      if (running_ != Rig::candidate) throw;
      throw Failed(blamed(), prefix_ + "with the new module: " + error.what());
    }
    if (trial.finding) report(scene, rig, *trial.finding, versions, constants);
    if (trial.judged_sets == 0) throw Unjudged(trial.obstacle);
    progress.judged_sets += trial.judged_sets;
    return !trial.finding;
  }

  void report(const Scene& scene, const Rig& rig, const Finding& finding, std::span<const script::Module> versions,
              std::span<const runtime::SpecializationValue> constants) {
    const script::Mismatch mismatch = describe_finding(scene, rig, finding);
    result_.fault = blamed();
    result_.message = prefix_ + mismatch.message;
    if (!attempt_.writes_images) return;
    // Where `hone test` can make the new module itself, the script has the original, and passes once Hone is mended.
    const Options& options = settings_.options;
    const bool has_original = !settings_.others && !scene.capture && frozen_.empty() && !options.strip_debug &&
                              !options.strip_unused_interface;
    const std::string comment =
        "Written by `hone check` for " + result_.path + "\n" + result_.message + "\n" +
        (has_original ? "The shader is the original. It passes `hone test --native` and fails `hone test" +
                            settings_.test_flags + "`."
                      : "The shader is the new module, and the expected values are the original's. It fails `hone test "
                        "--native`.");
    const Words& shader = versions[has_original ? Rig::original : Rig::candidate].spirv;
    script::write_evidence(mismatch, settings_.harness, result_,
                           write_reproducer(scene, finding, shader, constants, comment));
  }

  const Settings& settings_;
  const script::Attempt& attempt_;
  const script::AttemptRunner::Note& note_;
  Outcome& result_;
  Words original_;
  script::Module candidate_;
  std::vector<Specialization> frozen_;
  std::string prefix_;  // names the entry point, where there are several
  Rig::Version running_ = Rig::watched;
  std::chrono::steady_clock::time_point step_start_;
  std::chrono::duration<double> longest_step_{};
};

}  // namespace

script::Report check_shaders(std::span<const std::string> paths, const Settings& settings,
                             const std::function<void(const script::TestResult&)>& on_result,
                             const std::function<void(const script::DeviceDescription&)>& on_start) {
  std::optional<runtime::Device> device;  // each worker opens its own, and this process none
  const auto open_device = [&]() -> runtime::Device& {
    runtime::DeviceOptions options = settings.harness.device;
    options.also_enable = {"robustBufferAccess", "robustImageAccess"};
    return device ? *device : device.emplace(options);
  };
  const auto run_attempt = [&](const std::string& path, const script::Attempt& attempt,
                               const script::AttemptRunner::Note& note) {
    Outcome result{{path}};
    const auto end_with = [&](Verdict verdict, const std::exception& error, bool is_unjudged) {
      result.verdict = verdict;
      result.message = error.what();
      result.is_unjudged = is_unjudged;
    };
    try {
      ShaderCheck(settings, attempt, note, result).run(open_device);
    } catch (const Failed& failure) {
      result.fault = failure.fault;
      end_with(Verdict::failed, failure, false);
    } catch (const script::Unsupported& missing) {
      end_with(Verdict::unsupported, missing, false);
    } catch (const runtime::DeviceError& error) {
      device.reset();  // it may be lost
      end_with(Verdict::unsupported, error, true);
    } catch (const std::exception& error) {
      end_with(Verdict::unsupported, error, true);
    }
    return result;
  };
  return script::run_attempts(paths, settings.harness, run_attempt, on_result, on_start);
}

}  // namespace hone::checker
