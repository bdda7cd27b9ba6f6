#include "base/private_files.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <stdexcept>
#include <vector>

#include "base/files.hpp"

namespace hone::base {
namespace {

namespace fs = std::filesystem;

constexpr const char* this_program = "/proc/self/exe";

// Where the loader looks for this program's libraries.
std::vector<std::string> library_folders() {
  void* program = dlopen(nullptr, RTLD_LAZY);
  Dl_serinfo size{};
  if (dlinfo(program, RTLD_DI_SERINFOSIZE, &size) != 0) return {};
  // The list and its strings follow the struct.
  std::vector<Dl_serinfo> memory(size.dls_size / sizeof size + 1, size);
  if (dlinfo(program, RTLD_DI_SERINFO, memory.data()) != 0) return {};
  const Dl_serpath* entries = memory.front().dls_serpath;
  std::vector<std::string> folders(size.dls_cnt);
  for (std::size_t i = 0; i < folders.size(); ++i) folders[i] = entries[i].dls_name;
  return folders;
}

}  // namespace

std::optional<std::string> find_private_file(const std::string& name) {
  std::error_code error;
  const auto look_in = [&](const fs::path& folder) {
    const fs::path path = folder / HONE_VERSION / name;
    return folder.is_absolute() && fs::exists(path, error) ? std::optional(path.string()) : std::nullopt;
  };
  if (auto path = look_in(fs::read_symlink(this_program, error).parent_path().parent_path() / "lib/hone")) return path;
  for (const std::string& folder : library_folders()) {
    if (auto path = look_in(folder)) return path;
  }
  return std::nullopt;
}

void* load_private_symbol(const std::string& stem, const char* symbol) {
  const std::string name = stem + ".so";
  const std::optional<std::string> path = find_private_file(name);
  if (!path)
    throw std::runtime_error("Hone's installation is incomplete: lib/hone/" HONE_VERSION "/" + name + " is missing");
  void* library = dlopen(path->c_str(), RTLD_LAZY);
  void* address = library != nullptr ? dlsym(library, symbol) : nullptr;
  if (address == nullptr) throw std::runtime_error("cannot load " + name + ": " + dlerror());
  return address;
}

std::string identity_of_this_program() { return file_identity(this_program); }

}  // namespace hone::base
