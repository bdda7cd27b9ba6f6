// The running program: its file, its code and its libraries.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <system_error>

namespace hone::base {

std::filesystem::path program_folder();

// Bytes that tell this build of the executable or shared library that calls it from every other.
std::span<const std::byte> build_id();

// Loads the library for good. Null where it or the symbol is missing.
void* find_in_library(const std::string& path, const char* symbol);

// For a library that stays loaded: `work` runs once, after the program's destructors. A library has one.
void call_at_end(void (*work)());

// Turns this process into the command, which is looked for as a shell would. It returns only why that failed. On
// Windows this process stays, and ends with the command and as it does.
std::error_code become(std::span<const std::string> command);

}  // namespace hone::base
