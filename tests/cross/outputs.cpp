// Writes what the core makes of each module in a folder, under several settings. `./dev cross` compares the files of
// two platforms.

#include <cstdio>
#include <cstring>
#include <exception>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "hone/core.hpp"
#include "spirv/emulation.hpp"

namespace {

using hone::OptimizationLevel;

struct Setting {
  std::string name;
  hone::Options options;
};

std::vector<Setting> settings_for(const std::vector<std::uint32_t>& module) {
  std::vector<Setting> settings = {
      {"O", {}},
      {"Os", {.level = OptimizationLevel::size, .canonical_ids = true}},
      {"variant",
       {.specialize_all = true, .strict_float = true, .clamp_indices = true, .relaxed_to_half = true, .tune = "radv"}},
  };
  if (!hone::spirv::features_used_by(module)) return settings;
  const std::vector<std::string> types = {"int64", "float64", "float16", "int16", "int8", "storage16", "storage8"};
  settings.push_back({"lowered", {.lower = types}});
  settings.push_back({"lowered-O0", {.level = OptimizationLevel::none, .lower = types}});
  return settings;
}

void write_result(const std::string& stem, const hone::Result& result) {
  const auto* bytes = reinterpret_cast<const char*>(result.spirv.data());
  if (result.ok()) hone::base::replace_file(stem + ".spv", {bytes, result.spirv.size() * 4});
  std::string messages;
  for (const hone::Diagnostic& diagnostic : result.diagnostics) messages += diagnostic.message + "\n";
  if (!messages.empty()) hone::base::replace_file(stem + ".txt", messages);
}

}  // namespace

int main(int count, char** arguments) try {
  if (count != 3) {
    std::fputs("Usage: hone-outputs INPUT_FOLDER OUTPUT_FOLDER\n", stderr);
    return 2;
  }
  const std::string inputs = std::string(arguments[1]) + "/";
  const std::string outputs = std::string(arguments[2]) + "/";
  const std::vector<std::string> names = hone::base::list_files(arguments[1]);
  for (const std::string& name : names) {
    const std::string bytes = hone::base::read_file(inputs + name);
    std::vector<std::uint32_t> module(bytes.size() / 4);
    std::memcpy(module.data(), bytes.data(), module.size() * 4);
    const std::string stem = outputs + name.substr(0, name.rfind('.') + 1);
    for (const Setting& setting : settings_for(module))
      write_result(stem + setting.name, hone::optimize(module, setting.options));
  }
  return names.empty() ? 1 : 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
