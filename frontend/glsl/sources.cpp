#include "frontend/glsl/sources.hpp"

#include <filesystem>
#include <system_error>

#include "base/files.hpp"
#include "base/text.hpp"

namespace hone::frontend {

namespace fs = std::filesystem;

IncludeSearch::IncludeSearch(std::string_view text, std::string_view name, const CompileOptions& options)
    : options_(options), main_(add(std::string(name), text)) {}

const SourceFile* IncludeSearch::find(const IncludeRequest& request) {
  if (options_.include_callback) {
    const std::optional<IncludedFile> file = options_.include_callback(request);
    if (!file) return nullptr;
    return add(file->name.empty() ? std::string(request.name) : file->name, file->content);
  }
  const auto look_in = [&](const fs::path& folder) -> const SourceFile* {
    const std::string path = (folder / request.name).string();
    if (const auto known = files_.find(path); known != files_.end()) return &known->second;
    std::error_code error;
    if (!fs::exists(path, error) || fs::is_directory(path, error)) return nullptr;
    return add(path, base::read_file(path));
  };
  if (request.quoted || request.name.starts_with('/')) {
    if (const SourceFile* file = look_in(fs::path(request.includer).parent_path())) return file;
  }
  for (const std::string& folder : options_.include_directories) {
    if (const SourceFile* file = look_in(folder)) return file;
  }
  return nullptr;
}

const SourceFile* IncludeSearch::add(const std::string& name, std::string_view bytes) {
  std::error_code error;
  const fs::path real = options_.include_callback ? fs::path() : fs::canonical(name, error);
  return &files_.try_emplace(name, SourceFile{name, real.empty() ? name : real.string(), base::decode_text(bytes)})
              .first->second;
}

}  // namespace hone::frontend
