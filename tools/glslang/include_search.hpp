// Finds files as glslang's own program does.
#pragma once

#include <string>
#include <vector>

#include "frontend/glsl/sources.hpp"

namespace hone::tools::glslang {

// "name" is looked for beside each file that is being read, from the innermost out, and then like <name> in `folders`.
class IncludeStack final : public frontend::Sources {
 public:
  explicit IncludeStack(std::vector<std::string> folders) : folders_(std::move(folders)) {}

  // A file of the command line. The first is main().
  void add_unit(const std::string& name, std::string_view bytes);

  [[nodiscard]] const frontend::SourceFile& main() const override { return *main_; }
  const frontend::SourceFile* find(const IncludeRequest& request) override;

 private:
  std::vector<std::string> folders_;
  frontend::FileCache files_{false};
  const frontend::SourceFile* main_ = nullptr;
  std::vector<std::string> open_files_;
};

}  // namespace hone::tools::glslang
