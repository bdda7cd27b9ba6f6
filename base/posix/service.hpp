#pragma once

#include <functional>

#include "base/service.hpp"

namespace hone::base {

// Runs `work` in a copy of this process, which must have one thread. Of the handles, the copy has only `kept`.
std::optional<ProcessId> fork_service(const Handle& kept, const std::function<void()>& work);

}  // namespace hone::base
