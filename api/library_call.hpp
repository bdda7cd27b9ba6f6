// What must hold while an application's thread is inside glslang or SPIRV-Tools.
#pragma once

#include "base/exit_guard.hpp"
#include "base/float_environment.hpp"

namespace hone::api {

class LibraryCall {
 public:
  // Throws std::invalid_argument once another thread has called exit().
  LibraryCall();

 private:
  [[maybe_unused]] bool has_made_tables_;  // before the guard
  base::ExitGuard guard_;
  base::DefaultFloatEnvironment float_environment_;
};

}  // namespace hone::api
