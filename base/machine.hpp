// What this process has to work with.
#pragma once

#include <cstddef>
#include <string_view>

namespace hone::base {

std::size_t usable_cores();

// For a program that allocates in bursts. Memory that goes back to the system costs page faults when it is used again.
void keep_freed_memory();

// UTF-8, which a console shows as such whatever its code page.
void write_standard_error(std::string_view text);

// Whether standard error is a terminal that takes escape sequences, and its columns.
bool errors_go_to_terminal();
std::size_t terminal_width();

}  // namespace hone::base
