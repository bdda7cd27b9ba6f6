#pragma once

#include <chrono>

#include "base/meeting_point.hpp"
#include "tools/resident/budget.hpp"

namespace hone::resident {

// Hands each caller to a worker, until none has come for `idle_time`.
//
// A worker is a copy of this process, so it starts with glslang's tables and can be lost to one shader. It serves
// caller after caller, since a fresh copy would spend longer on page faults than on a small shader.
void serve(base::Listener& listener, std::chrono::seconds idle_time, RunGlslang run);

}  // namespace hone::resident
