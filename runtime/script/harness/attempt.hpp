// One run of one script, in this process.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "runtime/script/harness/harness.hpp"
#include "runtime/script/leniency.hpp"

namespace hone::script {

struct Attempt {
  bool native = false;
  bool writes_images = false;
  bool validates = false;  // even if the settings do not
  // Hone runs only so many passes, over all the script's shaders in turn.
  std::optional<std::uint32_t> pass_budget;
  Leniency leniency;
};

// With a pass budget, `guilty_pass` and `guilty_shader` name the last pass that ran, if the budget was used up.
// The fault stays unknown where it takes another attempt to tell.
struct Outcome : TestResult {
  Leniency would_help;
  bool ran_shaders = false;
  bool is_validation_error = false;
  bool timed_out = false;
};

class AttemptRunner {
 public:
  explicit AttemptRunner(const Settings& settings) : settings_(settings) {}

  // With what every script gets. Opened on first use, and then kept.
  runtime::Device& plain_device();

  // The process may not survive a step, so before each, `note` gets the outcome that a crash would be. Its message says
  // where that happened.
  using Note = std::function<void(const Outcome&)>;
  Outcome run(const std::string& path, const Attempt& attempt, const Note& note);

 private:
  runtime::Device& device_with(const runtime::Abilities& also_enable, bool validate);
  void run_steps(const Attempt& attempt, const Note& note, Outcome& result);

  const Settings& settings_;
  std::optional<runtime::Device> plain_device_;
  // Neighbouring scripts tend to need the same, and each open device costs memory, so only the latest is kept.
  std::optional<runtime::Device> special_device_;
  runtime::DeviceOptions special_options_;
};

// As run_tests(), for tests of another kind: `attempt`, if given, takes the place of AttemptRunner::run().
using AttemptFunction = std::function<Outcome(const std::string& path, const Attempt&, const AttemptRunner::Note&)>;
Report run_attempts(std::span<const std::string> paths, const Settings& settings, const AttemptFunction& attempt,
                    const std::function<void(const TestResult&)>& on_result,
                    const std::function<void(const DeviceDescription&)>& on_start);

// Takes the passes that Hone ran from the budget, and names the last in `result` if they used it up.
void spend_budget(std::uint32_t& budget, Result& output, const std::string& shader, TestResult& result);

// Writes the pictures that the mismatch has, and a script that reproduces it if one is given.
struct Mismatch;
void write_evidence(const Mismatch& mismatch, const Settings& settings, TestResult& result,
                    std::string_view reproducer = {});

}  // namespace hone::script
