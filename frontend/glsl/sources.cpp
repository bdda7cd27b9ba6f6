#include "frontend/glsl/sources.hpp"

#include <algorithm>
#include <filesystem>
#include <stdexcept>
#include <system_error>

#include "base/exit_guard.hpp"
#include "base/files.hpp"
#include "base/paths.hpp"
#include "base/stray_characters.hpp"
#include "base/text.hpp"

namespace hone::frontend {
namespace {

namespace fs = std::filesystem;

// The name as it is spelled on disk below `folder`, whatever the case of its letters.
std::optional<fs::path> find_in_any_case(const fs::path& folder, const fs::path& name) {
  std::error_code error;
  fs::path found;
  for (fs::path part : name) {
    if (!fs::exists(folder / found / part, error)) {
      fs::directory_iterator entry(folder / found / ".", error);
      const std::string wanted = base::lower_case(base::from_path(part));
      while (entry != end(entry) && base::lower_case(base::from_path(entry->path().filename())) != wanted)
        entry.increment(error);
      if (entry == end(entry)) return std::nullopt;
      part = entry->path().filename();
    }
    found /= part;
  }
  return fs::is_regular_file(folder / found, error) ? std::optional(found) : std::nullopt;
}

}  // namespace

const SourceFile* FileCache::add(const std::string& name, std::string_view bytes) {
  std::error_code error;
  const fs::path real = finds_identities_ ? fs::canonical(base::to_path(name), error) : fs::path();
  return &files_
              .try_emplace(
                  name, SourceFile{name, real.empty() ? name : base::comparable_path(real), base::decode_text(bytes)})
              .first->second;
}

const SourceFile* FileCache::read(const std::string& path) {
  if (const auto known = files_.find(path); known != files_.end()) return &known->second;
  std::error_code error;
  const fs::file_status status = fs::status(base::to_path(path), error);
  if (!fs::exists(status) || fs::is_directory(status)) return nullptr;
  return add(path, base::read_file(path));
}

std::string explain_missing_include(std::string_view name, std::span<const std::string> folders) {
  std::string with_slashes(name);
  std::ranges::replace(with_slashes, '\\', '/');
  std::vector<std::string> causes;
  if (with_slashes != name && !base::is_windows) causes.emplace_back("a backslash does not separate folders here");
  std::string advice;
  for (const std::string& folder : folders) {
    const std::optional<fs::path> found = find_in_any_case(base::to_path(folder), base::to_path(with_slashes));
    if (!found) continue;
    if (*found != base::to_path(with_slashes)) causes.emplace_back("the letter case differs");
    advice = "; write \"" + base::from_path(*found) + "\"";
    break;
  }
  if (const std::string stray = base::mention_stray_character(name); advice.empty() && !stray.empty()) {
    causes.push_back("the name may be mistyped" + stray);
  }
  return base::join(causes, ", and ") + advice;
}

IncludeSearch::IncludeSearch(std::string_view text, std::string_view name, const CompileOptions& options)
    : options_(options), files_(!options.include_callback), main_(files_.add(std::string(name), text)) {}

const SourceFile* IncludeSearch::find(const IncludeRequest& request) {
  if (options_.include_callback) return ask_callback(request);
  std::vector<std::string> folders = options_.include_directories;
  if (request.quoted || base::to_path(request.name).has_root_path()) {
    folders.insert(folders.begin(), base::from_path(base::to_path(request.includer).parent_path()));
  }
  for (const std::string& folder : folders) {
    if (const SourceFile* file = files_.read(base::join_paths(folder, request.name))) return file;
  }
  const std::string cause = explain_missing_include(request.name, folders);
  if (cause.empty()) return nullptr;
  throw std::runtime_error("Cannot find or open include file (" + cause + ").");
}

const SourceFile* IncludeSearch::ask_callback(const IncludeRequest& request) {
  std::optional<IncludedFile> file;
  {
    const base::ExitGuardPause pause;
    file = options_.include_callback(request);
  }
  if (!file) return nullptr;
  return files_.add(file->name.empty() ? std::string(request.name) : file->name, file->content);
}

}  // namespace hone::frontend
