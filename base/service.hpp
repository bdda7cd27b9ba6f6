// Processes that work for others over a channel, and share nothing else with them.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "base/handle.hpp"

namespace hone::base {

using ProcessId = int;

enum class Lifetime { within_caller, beyond_caller };

// Starts command[0] with `handle`, no standard streams, and of the environment only what loading it needs. Nothing
// where the system refuses.
std::optional<ProcessId> start_service(std::span<const std::string> command, const Handle& handle);

// Equal in two processes if the services that they start would run alike: limits, priority, cores and environment.
std::string service_conditions();

// The first thing that a service does. Lets go of the caller's files and folder, and returns the handle. One that
// lives beyond its caller also leaves the terminal and its interrupts.
Handle become_service(Lifetime lifetime);

// Runs `work` in a copy of this process, which must have one thread. Of the handles, the copy has only `kept`.
std::optional<ProcessId> fork_service(const Handle& kept, const std::function<void()>& work);

// Waits for a service to end. Returns whether a fault of its own ended it.
bool ended_in_crash(ProcessId service);

// Unwinds nothing.
[[noreturn]] void end_service();

}  // namespace hone::base
