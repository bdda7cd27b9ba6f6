#include "base/environment.hpp"

#include <cstdlib>

#include "base/windows/system.hpp"

namespace hone::base {

// A program has the rights of whoever starts it.
bool is_privileged() { return false; }

bool has_variable(const std::string& name) { return GetEnvironmentVariableW(wide(name).c_str(), nullptr, 0) != 0; }

std::string variable(const std::string& name) {
  return narrow(
      text_from([&](wchar_t* text, DWORD size) { return GetEnvironmentVariableW(wide(name).c_str(), text, size); }));
}

// This changes the C library's copy too.
void set_variable(const std::string& name, const std::string& value) {
  _wputenv_s(wide(name).c_str(), wide(value).c_str());
}

std::filesystem::path user_cache_folder() { return to_path(variable("LOCALAPPDATA")); }

// Each value's name is a path, and 0 turns it on.
std::vector<std::filesystem::path> vulkan_settings_files(const std::filesystem::path& name) {
  std::vector<std::filesystem::path> files;
  for (HKEY root : {HKEY_LOCAL_MACHINE, HKEY_CURRENT_USER}) {
    HKEY key = nullptr;
    if (RegOpenKeyExW(root, LR"(Software\Khronos\Vulkan\Settings)", 0, KEY_READ, &key) != ERROR_SUCCESS) continue;
    for (DWORD index = 0;; ++index) {
      wchar_t path[4096];
      DWORD length = ARRAYSIZE(path), type = 0, is_off = 0, size = sizeof is_off;
      const LSTATUS status =
          RegEnumValueW(key, index, path, &length, nullptr, &type, reinterpret_cast<BYTE*>(&is_off), &size);
      if (status == ERROR_MORE_DATA) continue;
      if (status != ERROR_SUCCESS) break;
      if (type == REG_DWORD && !is_off && std::filesystem::path(path).filename() == name) files.emplace_back(path);
    }
    RegCloseKey(key);
  }
  return files;
}

}  // namespace hone::base
