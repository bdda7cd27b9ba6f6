#include "base/environment.hpp"

#include <sys/auxv.h>

#include <cstdlib>

namespace hone::base {
namespace {

// The XDG specification has relative paths ignored.
std::filesystem::path user_folder(const std::string& name, const char* below_home) {
  if (std::filesystem::path chosen = variable(name); chosen.is_absolute()) return chosen;
  const std::filesystem::path home = variable("HOME");
  return home.empty() ? home : home / below_home;
}

}  // namespace

bool is_privileged() { return getauxval(AT_SECURE) != 0; }

bool has_variable(const std::string& name) { return secure_getenv(name.c_str()) != nullptr; }

std::string variable(const std::string& name) {
  const char* value = secure_getenv(name.c_str());
  return value ? value : "";
}

void set_variable(const std::string& name, const std::string& value) {
  value.empty() ? unsetenv(name.c_str()) : setenv(name.c_str(), value.c_str(), 1);
}

std::filesystem::path user_cache_folder() { return user_folder("XDG_CACHE_HOME", ".cache"); }

std::vector<std::filesystem::path> vulkan_settings_files(const std::filesystem::path& name) {
  const std::filesystem::path data = user_folder("XDG_DATA_HOME", ".local/share");
  if (data.empty()) return {};
  return {data / "vulkan/settings.d" / name};
}

}  // namespace hone::base
