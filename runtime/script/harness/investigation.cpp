#include "runtime/script/harness/investigation.hpp"

#include <filesystem>

namespace hone::script {
namespace {

// For a failure that turned out to be none. Folders go too, once they are empty, but no link to a folder.
void discard_images(const TestResult& result, const std::filesystem::path& folder) {
  namespace fs = std::filesystem;
  std::error_code error;
  for (fs::path path : {result.actual_image, result.difference_image}) {
    if (!fs::remove(path, error)) continue;
    do {
      path = path.parent_path();
    } while (path.native().size() >= folder.native().size() && !fs::is_symlink(path, error) && fs::remove(path, error));
  }
}

}  // namespace

std::optional<Attempt> Investigation::next(const Outcome& outcome) {
  if (phase_ == Phase::bisect) return bisect(outcome);
  if (phase_ == Phase::native) return judge_native(outcome);
  if (phase_ == Phase::validation) return outcome.is_validation_error ? blame_script(outcome) : blame(Fault::driver);
  result_ = outcome;
  return judge_test();
}

std::optional<Attempt> Investigation::judge_test() {
  if (result_.would_help.unlisted_images && !unsupported_) {
    unsupported_ = result_;
    leniency_.unlisted_images = true;
    return test();
  }
  if (result_.verdict != Verdict::failed) return std::nullopt;
  // The strict reading of a tolerance is Hone's own, and no fault of an invalid script.
  if (result_.fault != Fault::unknown && !result_.would_help.literal_tolerances) return blame(result_.fault);
  if (settings_->native) return suspect_driver(result_);
  phase_ = Phase::native;
  return Attempt{.native = true, .leniency = leniency_};
}

// Hone may break an expectation that comes before one that the driver misses.
bool Investigation::fails_later(const TestResult& outcome) const {
  return outcome.fault != Fault::hone && result_.line > 0 && outcome.line > result_.line;
}

std::optional<Attempt> Investigation::judge_native(const Outcome& outcome) {
  if (outcome.verdict == Verdict::unsupported) return std::nullopt;

  if (outcome.verdict == Verdict::passed || fails_later(outcome)) return blame(Fault::hone);
  if (result_.would_help.literal_tolerances) {
    discard_images(result_, settings_->image_folder);
    leniency_.literal_tolerances = true;
    phase_ = Phase::test;
    return test();
  }
  return outcome.fault == Fault::script ? blame_script(outcome) : suspect_driver(outcome);
}

// A driver may do anything with an invalid pipeline, so the validation layer is asked first, if it is installed.
std::optional<Attempt> Investigation::suspect_driver(const Outcome& native) {
  if (settings_->device.validate || !native.ran_shaders || native.timed_out || unsupported_)
    return blame(Fault::driver);
  phase_ = Phase::validation;
  return Attempt{.native = true, .validates = true, .leniency = leniency_};
}

std::optional<Attempt> Investigation::blame_script(const Outcome& native) {
  if (result_.is_validation_error) {
    result_.line = native.line;
    result_.message = native.message;
  } else if (native.message != result_.message) {
    result_.message += "\nWithout Hone, at line " + std::to_string(native.line) + ": " + native.message;
  }
  return blame(Fault::script);
}

std::optional<Attempt> Investigation::blame(Fault fault) {
  result_.fault = fault;
  if (fault == Fault::driver && unsupported_) {
    discard_images(result_, settings_->image_folder);
    result_ = *unsupported_;
  }
  if (fault != Fault::hone || !settings_->bisect) return std::nullopt;
  phase_ = Phase::bisect;
  return Attempt{.pass_budget = budget_, .leniency = leniency_};
}

// The budget doubles until the script fails, and then the gap between good and bad is halved.
std::optional<Attempt> Investigation::bisect(const TestResult& outcome) {
  constexpr std::uint32_t first_budget = 16;
  if (outcome.verdict == Verdict::failed && !fails_later(outcome)) {
    bad_budget_ = budget_;
    result_.guilty_pass = outcome.guilty_pass;
    result_.guilty_shader = outcome.guilty_shader;
  } else if (budget_ > 0 && outcome.guilty_pass.empty() && !bad_budget_) {
    result_.bisect_note = "the failure did not happen again";
    return std::nullopt;
  } else {
    good_budget_ = budget_;
    last_good_pass_ = outcome.guilty_pass;
  }

  if (!bad_budget_) {
    budget_ = budget_ ? budget_ * 2 : first_budget;
  } else if (*bad_budget_ - good_budget_ > 1) {
    budget_ = good_budget_ + (*bad_budget_ - good_budget_) / 2;
  } else {
    if (*bad_budget_ == 0) {
      result_.bisect_note = "it fails with no optimization at all, so reading, lowering or writing is at fault";
    } else if (result_.guilty_pass.empty()) {
      result_.bisect_note = "Hone stops in pass number " + std::to_string(*bad_budget_) +
                            (last_good_pass_.empty() ? "" : ", the one after " + last_good_pass_);
    }
    return std::nullopt;
  }
  return Attempt{.pass_budget = budget_, .leniency = leniency_};
}

}  // namespace hone::script
