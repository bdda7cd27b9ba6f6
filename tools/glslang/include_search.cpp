#include "tools/glslang/include_search.hpp"

#include <algorithm>
#include <ranges>
#include <stdexcept>

#include "base/paths.hpp"

namespace hone::tools::glslang {
namespace {

std::string with_slashes(std::string path) {
  std::ranges::replace(path, '\\', '/');
  return path;
}

std::string folder_of(const std::string& path) {
  const std::size_t slash = path.find_last_of("/\\");
  return slash == std::string::npos ? "." : path.substr(0, slash);
}

}  // namespace

void IncludeStack::add_unit(const std::string& name, std::string_view bytes) {
  const frontend::SourceFile* file = files_.add(name, bytes);
  if (main_ == nullptr) main_ = file;
}

const frontend::SourceFile* IncludeStack::find(const IncludeRequest& request) {
  const std::string name(request.name);
  if (request.includer.empty()) {
    open_files_ = {name};
    return files_.read(name);
  }
  while (open_files_.size() > 1 && open_files_.back() != request.includer) open_files_.pop_back();

  std::vector<std::string> folders;
  if (request.quoted) std::ranges::transform(open_files_ | std::views::reverse, std::back_inserter(folders), folder_of);
  folders.insert(folders.end(), folders_.begin(), folders_.end());
  if (base::to_path(name).has_root_path()) folders.emplace_back();
  for (const std::string& folder : folders) {
    const frontend::SourceFile* file =
        files_.read(with_slashes(folder.empty() ? name : std::string(folder).append("/").append(name)));
    if (file == nullptr) continue;
    open_files_.push_back(file->name);
    return file;
  }
  const std::string cause = frontend::explain_missing_include(with_slashes(name), folders);
  throw std::runtime_error("Could not process include directive" + (cause.empty() ? "" : " (" + cause + ")"));
}

}  // namespace hone::tools::glslang
