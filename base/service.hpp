// Processes that work for others over a channel, and share nothing else with them.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "base/handle.hpp"

namespace hone::base {

// On Windows, the number of a handle to the process.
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

// Waits for a service to end. Returns whether a fault of its own ended it.
bool ended_in_crash(ProcessId service);

// Unwinds nothing.
[[noreturn]] void end_service();

}  // namespace hone::base
