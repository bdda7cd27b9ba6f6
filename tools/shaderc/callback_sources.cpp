#include "tools/shaderc/callback_sources.hpp"

#include <memory>
#include <stdexcept>

#include "base/exit_guard.hpp"
#include "base/text.hpp"

namespace hone::shaderc {

CallbackSources::CallbackSources(const std::string& name, std::string_view bytes, IncludeCallbacks callbacks)
    : callbacks_(callbacks), files_{{name, name, base::decode_text(bytes)}}, open_files_{main().name} {}

const frontend::SourceFile* CallbackSources::find(const IncludeRequest& request) {
  if (callbacks_.resolve == nullptr || callbacks_.release == nullptr) {
    throw std::runtime_error("#error unexpected include directive");
  }
  while (open_files_.size() > 1 && open_files_.back() != request.includer) open_files_.pop_back();
  IncludedFile file = request.quoted ? ask(request, IncludeKind::relative) : IncludedFile();
  if (file.name.empty()) file = ask(request, IncludeKind::standard);
  if (file.name.empty()) throw std::runtime_error(file.content);
  files_.push_back({file.name, file.name, base::decode_text(file.content)});
  open_files_.push_back(files_.back().name);
  return &files_.back();
}

IncludedFile CallbackSources::ask(const IncludeRequest& request, IncludeKind kind) const {
  const base::ExitGuardPause pause;
  const auto release = [&](Include* include) { callbacks_.release(callbacks_.user_data, include); };
  const std::unique_ptr<Include, decltype(release)> include(
      callbacks_.resolve(callbacks_.user_data, std::string(request.name).c_str(), kind,
                         std::string(request.includer).c_str(), open_files_.size()),
      release);
  if (!include) return {"", "the include callback returned null"};
  const auto copy = [](const char* text, std::size_t length) {
    return text != nullptr ? std::string(text, length) : "";
  };
  return {copy(include->name, include->name_length), copy(include->content, include->content_length)};
}

}  // namespace hone::shaderc
