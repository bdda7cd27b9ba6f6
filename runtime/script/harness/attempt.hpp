// One run of one script, in this process.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "runtime/script/harness/harness.hpp"
#include "runtime/script/leniency.hpp"

namespace hone::script {

struct Attempt {
  bool native = false;
  bool writes_images = false;
  // Hone runs only so many passes, over all the script's shaders in turn.
  std::optional<std::uint32_t> pass_budget;
  Leniency leniency;
};

// With a pass budget, `guilty_pass` and `guilty_shader` name the last pass that ran, if the budget was used up.
// The fault stays unknown where it takes another attempt to tell.
struct Outcome : TestResult {
  Leniency would_help;
};

class AttemptRunner {
 public:
  explicit AttemptRunner(const Settings& settings) : settings_(settings) {}

  // Opened on first use, and then kept.
  runtime::Device& device(const runtime::Abilities& also_enable = {});

  // `before_execution` gets the result so far, since the driver may never return.
  Outcome run(const std::string& path, const Attempt& attempt,
              const std::function<void(const Outcome&)>& before_execution = {});

 private:
  const Settings& settings_;
  std::map<runtime::Abilities, std::unique_ptr<runtime::Device>> devices_;
};

}  // namespace hone::script
