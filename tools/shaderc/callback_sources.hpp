// Includes, by way of an application's libshaderc callbacks.
#pragma once

#include <deque>
#include <vector>

#include "frontend/glsl/sources.hpp"
#include "tools/shaderc/abi.hpp"

namespace hone::shaderc {

class CallbackSources final : public frontend::Sources {
 public:
  // Throws std::invalid_argument where the bytes are not text.
  CallbackSources(const std::string& name, std::string_view bytes, IncludeCallbacks callbacks);

  [[nodiscard]] const frontend::SourceFile& main() const override { return files_.front(); }
  const frontend::SourceFile* find(const IncludeRequest& request) override;

 private:
  [[nodiscard]] IncludedFile ask(const IncludeRequest& request, IncludeKind kind) const;

  IncludeCallbacks callbacks_;
  std::deque<frontend::SourceFile> files_;
  std::vector<std::string_view> open_files_;
};

}  // namespace hone::shaderc
