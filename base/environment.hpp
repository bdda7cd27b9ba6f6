// Environment variables, and the user's folders that they name.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/paths.hpp"

namespace hone::base {

// Between the items of a variable such as PATH.
inline constexpr char path_list_separator = is_windows ? ';' : ':';

// Whether the program runs with another user's rights, so that nothing its caller chose can be trusted.
bool is_privileged();

// A privileged program sees no variables.
bool has_variable(const std::string& name);
std::string variable(const std::string& name);

// An empty value removes the variable.
void set_variable(const std::string& name, const std::string& value);

// Empty where the user has none.
std::filesystem::path user_cache_folder();

// Where the Vulkan Configurator keeps the file of that name, from the weakest place to the strongest.
std::vector<std::filesystem::path> vulkan_settings_files(const std::filesystem::path& name);

}  // namespace hone::base
