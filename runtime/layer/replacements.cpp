#include "runtime/layer/replacements.hpp"

#include <cstring>
#include <set>

#include "base/files.hpp"
#include "base/paths.hpp"
#include "runtime/layer/dump_format.hpp"
#include "runtime/layer/module_outline.hpp"

namespace hone::layer {
namespace {

namespace fs = std::filesystem;

// An input's name starts with the hash of the bytes that were dumped.
bool is_unedited_input(const std::string& name, const Hash& content) {
  return name.ends_with(input_suffix) && name.starts_with(content.short_name());
}

spirv::Words shader_in(const std::string& bytes) {
  if (bytes.empty() || bytes.size() % sizeof(std::uint32_t) != 0) return {};
  spirv::Words code(bytes.size() / sizeof(std::uint32_t));
  std::memcpy(code.data(), bytes.data(), bytes.size());
  const auto outline = ModuleOutline::read(code);
  return outline && !outline->entry_points.empty() ? code : spirv::Words();
}

}  // namespace

Hash hash_of_replacements(const fs::path& folder) {
  std::set<std::string> names;
  std::error_code error;
  for (fs::directory_iterator file(folder, error), end; file != end; file.increment(error)) {
    const std::string name = base::from_path(file->path().filename());
    if (name.ends_with(".spv") && !name.ends_with(output_suffix)) names.insert(name);
  }
  Hash hash;
  for (const std::string& name : names) {
    const Hash content = Hash::of(base::read_if_regular(folder / base::to_path(name)).value_or(""));
    if (!is_unedited_input(name, content)) hash = hash.then(Hash::of(name)).then(content);
  }
  return hash;
}

spirv::Words read_replacement(const fs::path& folder, const std::string& hash, const Log& log) {
  spirv::Words code;
  if (folder.empty()) return code;
  for (const std::string& name : {hash + ".spv", hash + std::string(input_suffix)}) {
    const fs::path path = folder / name;
    std::error_code error;
    if (!fs::exists(path, error)) continue;
    const std::string bytes = base::read_if_regular(path).value_or("");
    if (is_unedited_input(name, Hash::of(bytes))) continue;
    if (!code.empty()) {
      log.write(LogLevel::error, "ignoring " + base::from_path(path) + ": " + hash + ".spv comes first");
    } else if (code = shader_in(bytes); code.empty()) {
      log.write(LogLevel::error, "ignoring " + base::from_path(path) + ": it is not a readable SPIR-V shader");
    }
  }
  return code;
}

}  // namespace hone::layer
