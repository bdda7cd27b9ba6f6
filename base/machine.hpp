// What this process has to work with.
#pragma once

#include <cstddef>

namespace hone::base {

std::size_t usable_cores();

// For a program that allocates in bursts. Memory that goes back to the system costs page faults when it is used again.
void keep_freed_memory();

// Whether standard error is a terminal that takes escape sequences, and its columns.
bool errors_go_to_terminal();
std::size_t terminal_width();

}  // namespace hone::base
