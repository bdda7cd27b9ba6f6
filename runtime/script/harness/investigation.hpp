// Decides which attempts a script gets: the test itself, native ones to place the blame, and those of a bisection.
#pragma once

#include <cstdint>
#include <optional>

#include "runtime/script/harness/attempt.hpp"

namespace hone::script {

class Investigation {
 public:
  // A native run has nothing to be compared with, so it takes tolerances as the format defines them.
  explicit Investigation(const Settings& settings)
      : settings_(&settings), leniency_{.literal_tolerances = settings.native} {}

  [[nodiscard]] Attempt test() const {
    return {.native = settings_->native, .writes_images = !settings_->image_folder.empty(), .leniency = leniency_};
  }
  // Takes the outcome of the last attempt. Nothing, once result() is final.
  std::optional<Attempt> next(const Outcome& outcome);
  [[nodiscard]] const TestResult& result() const { return result_; }

 private:
  enum class Phase { test, native, validation, bisect };

  [[nodiscard]] bool fails_later(const TestResult& outcome) const;
  std::optional<Attempt> judge_test();
  std::optional<Attempt> judge_native(const Outcome& outcome);
  std::optional<Attempt> suspect_driver(const Outcome& native);
  std::optional<Attempt> blame_script(const Outcome& native);
  std::optional<Attempt> blame(Fault fault);
  std::optional<Attempt> bisect(const TestResult& outcome);

  const Settings* settings_;
  Leniency leniency_;
  Outcome result_;
  std::optional<Outcome> unsupported_;  // stands unless the script turns out to run anyway
  Phase phase_ = Phase::test;
  std::uint32_t budget_ = 0;
  std::uint32_t good_budget_ = 0;
  std::optional<std::uint32_t> bad_budget_;
  std::string last_good_pass_;
};

}  // namespace hone::script
