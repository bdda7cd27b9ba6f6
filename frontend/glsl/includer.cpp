#include "frontend/glsl/includer.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "base/files.hpp"
#include "base/text.hpp"

namespace hone::frontend {
namespace {

// What follows the keyword, if the line is that directive.
std::optional<std::string_view> directive_argument(std::string_view line, std::string_view keyword) {
  line = base::trim(line);
  if (!line.starts_with('#')) return std::nullopt;
  line = base::trim(line.substr(1));
  if (!line.starts_with(keyword)) return std::nullopt;
  return base::trim(line.substr(keyword.size()));
}

bool renumbers_lines(std::string_view text) {
  while (!text.empty()) {
    if (directive_argument(base::take_line(text), "line")) return true;
  }
  return false;
}

}  // namespace

Includer::Includer(Shader& shader, const SourceFile& main, Sources& sources, PragmaOnce pragma_once)
    : shader_(shader), sources_(sources), pragma_once_(pragma_once), files_{&main} {
  inclusions_.push_back({&main});
}

Includer::IncludeResult* Includer::includeLocal(const char* name, const char*, std::size_t depth) {
  return include(name, true, depth);
}

// glslang also comes here after includeLocal() has refused, and reports this answer in place of that one.
Includer::IncludeResult* Includer::includeSystem(const char* name, const char*, std::size_t depth) {
  if (std::exchange(is_retry_, false)) return refuse(refusal_);
  return include(name, false, depth);
}

void Includer::releaseInclude(IncludeResult* result) {
  if (result != nullptr && result->userData != nullptr) {
    note_pragma_once();
    current_ = inclusions_[current_].parent;
  }
  delete result;
}

Includer::IncludeResult* Includer::include(std::string_view name, bool quoted, std::size_t depth) {
  if (is_past_limit_) return refuse(refusal_);
  is_past_limit_ = depth > max_include_depth || inclusions_.size() > max_inclusions;
  if (depth > max_include_depth) {
    return refuse("includes nest more than " + std::to_string(max_include_depth) +
                  " deep; does a file include itself without a guard or #pragma once?");
  }
  if (is_past_limit_) return refuse("more than " + std::to_string(max_inclusions) + " includes");

  const SourceFile* file = nullptr;
  std::string reason = "Cannot find or open include file.";
  try {
    file = sources_.find({name, inclusions_[current_].file->name, quoted});
  } catch (const std::exception& error) {
    reason = error.what();
  }
  shader_.reclaim_thread();  // a callback may have compiled another shader
  if (file == nullptr) {
    is_retry_ = quoted;
    return refuse(reason);
  }

  note_pragma_once();
  const std::size_t length = included_once_.contains(file->identity) ? 0 : file->text.size();
  included_bytes_ += length;
  is_past_limit_ = included_bytes_ > base::max_file_size;
  if (is_past_limit_)
    return refuse("the includes add up to more than " + std::to_string(base::max_file_size >> 20) + " MiB");
  if (std::ranges::count(included_files_, file->name) == 0) {
    included_files_.push_back(file->name);
    files_.push_back(file);
  }
  Inclusion& inclusion = inclusions_.emplace_back(Inclusion{file, current_, std::string(name), log_length_});
  current_ = inclusions_.size() - 1;
  return new IncludeResult(file->name, file->text.data(), length, &inclusion);
}

Includer::IncludeResult* Includer::refuse(std::string reason) {
  refusal_ = std::move(reason);
  return new IncludeResult("", refusal_.data(), refusal_.size(), nullptr);
}

// Watching the log, rather than the text, respects comments and #if. This runs whenever the current file changes.
void Includer::note_pragma_once() {
  const std::string_view news = shader_->getInfoLog() + log_length_;
  if (pragma_once_ == PragmaOnce::honoured && news.find(pragma_once_warning) != std::string_view::npos) {
    included_once_.insert(inclusions_[current_].file->identity);
  }
  log_length_ += news.size();
}

std::size_t Includer::file_name_length(std::string_view text) const {
  std::size_t length = 0;
  const auto consider = [&](const std::string& name) {
    if (text.starts_with(name) && text.substr(name.size()).starts_with(':')) length = std::max(length, name.size());
  };
  consider(files_.front()->name);
  std::ranges::for_each(included_files_, consider);
  return length;
}

// glslang does not tell where a directive is: the nth request for a name is taken to be the nth line that has it.
std::uint32_t Includer::directive_line(std::size_t index) const {
  const Inclusion& inclusion = inclusions_[index];
  auto earlier = std::count_if(inclusions_.begin() + 1, inclusions_.begin() + index, [&](const Inclusion& other) {
    return other.parent == inclusion.parent && other.written_name == inclusion.written_name;
  });
  std::string_view text = inclusions_[inclusion.parent].file->text;
  for (std::uint32_t line = 1; !text.empty(); ++line) {
    const auto argument = directive_argument(base::take_line(text), "include");
    if (!argument || argument->empty()) continue;
    if (argument->substr(1, argument->find_first_of("\">", 1) - 1) == inclusion.written_name && earlier-- == 0) {
      return line;
    }
  }
  return 0;
}

void Includer::add_context(Diagnostic& diagnostic, std::size_t log_offset) const {
  // The parser reads ahead, so a message may come after its file has ended: take the last reading begun before it.
  std::size_t index = inclusions_.size();
  while (index-- > 0) {
    const Inclusion& inclusion = inclusions_[index];
    if (inclusion.log_offset > log_offset || inclusion.file->name != diagnostic.location.file) continue;
    const std::string& text = inclusion.file->text;
    if (!renumbers_lines(text)) diagnostic.source_line = base::line_at(text, diagnostic.location.line);
    for (; index != 0; index = inclusions_[index].parent) {
      diagnostic.included_from.push_back({inclusions_[inclusions_[index].parent].file->name, directive_line(index)});
    }
    return;
  }
}

}  // namespace hone::frontend
