#include "base/private_files.hpp"

#include <stdexcept>

#include "base/files.hpp"
#include "base/paths.hpp"
#include "base/program.hpp"
#include "base/windows/system.hpp"

namespace hone::base {

std::optional<std::string> find_private_file(const std::string& name) {
  const std::filesystem::path path = program_folder().parent_path() / "lib" / "hone" / HONE_VERSION / name;
  std::error_code error;
  return std::filesystem::exists(path, error) ? std::optional(from_path(path)) : std::nullopt;
}

void* load_private_symbol(const std::string& stem, const char* symbol) {
  const std::string name = stem + ".dll";
  const std::optional<std::string> path = find_private_file(name);
  if (!path)
    throw std::runtime_error("Hone's installation is incomplete: lib/hone/" HONE_VERSION "/" + name + " is missing");
  if (void* address = find_in_library(*path, symbol)) return address;
  const std::error_code error = last_error();
  const bool lacks_library = error.value() == ERROR_MOD_NOT_FOUND;
  throw std::runtime_error("cannot load " + name + ": " +
                           (lacks_library ? "a DLL that it needs, such as vulkan-1.dll, is missing" : error.message()));
}

std::string identity_of_this_program() { return file_identity(narrow(path_of_this_program())); }

}  // namespace hone::base
