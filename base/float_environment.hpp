#pragma once

#include <cfenv>

namespace hone::base {

// While it lives, the thread rounds to nearest, keeps denormals and traps nothing. A caller may have set otherwise, and
// that must not show in the constants that Hone parses, folds or prints.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment() {
    std::fegetenv(&saved_);
    reset();
  }
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;
  ~DefaultFloatEnvironment() { std::fesetenv(&saved_); }

 private:
  static void reset();

  std::fenv_t saved_{};
};

}  // namespace hone::base
