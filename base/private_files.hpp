// The parts of Hone that its programs start or load only when a command needs them.
#pragma once

#include <optional>
#include <string>

namespace hone::base {

// Its absolute path, in lib/hone/VERSION beside this program's folder or on the program's run path.
std::optional<std::string> find_private_file(const std::string& name);

// The address of `symbol` in the private library `stem`.so or `stem`.dll, which stays loaded. Throws
// std::runtime_error.
void* load_private_symbol(const std::string& stem, const char* symbol);

// Its file_identity().
std::string identity_of_this_program();

}  // namespace hone::base
