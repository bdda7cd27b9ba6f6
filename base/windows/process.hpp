// Starting processes.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/windows/system.hpp"

namespace hone::base {

// The line that a C runtime splits into these words again.
std::wstring command_line_of(std::span<const std::string> words);

// A copy that a child may inherit, under the same number.
Handle inheritable(HANDLE handle);

struct Launch {
  std::wstring program;
  std::wstring command_line;
  std::wstring environment;    // each NAME=VALUE ends in a zero
  std::wstring folder;         // by default, this process's
  HANDLE input = nullptr;      // inheritable; by default NUL, as the other standard streams are
  std::vector<HANDLE> others;  // inheritable
  DWORD flags = 0;
};

// The child inherits no other handle: a build tool waits until all who hold its pipes have closed them. Empty on
// failure.
Handle start_process(Launch launch);

// However this process ends, that one then does too. What that one starts may go on.
void tie_to_this_process(const Handle& process);

// Waits for it.
DWORD exit_code_of(const Handle& process);
bool is_fault(DWORD exit_code);

}  // namespace hone::base
