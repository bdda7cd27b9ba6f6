// How the programs reach glslang. All three ways give the same output:
//
// 1. The resident helper, which keeps glslang's tables between commands.
// 2. A helper for this command alone, so that a shader that exhausts or crashes glslang still fails alone.
// 3. In this process, where no other can be started.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "frontend/glsl/request.hpp"
#include "tools/resident/budget.hpp"

namespace hone::resident {

// For many threads. It does nothing until it is used.
class Client {
 public:
  // In way 3, an exhausted budget prints `format_fatal(file, message)` and ends the process.
  using FormatFatal = std::function<std::string(const std::string& file, const std::string& message)>;

  explicit Client(FormatFatal format_fatal);
  ~Client();

  frontend::GlslOutput run(const frontend::GlslRequest& request, frontend::Sources& sources);

 private:
  class OwnHelper;
  struct Task;

  std::optional<frontend::GlslOutput> ask_resident(const Task& task);
  std::optional<frontend::GlslOutput> ask_own_helper(const Task& task);
  frontend::GlslOutput run_here(const Task& task) const;

  FormatFatal format_fatal_;
  std::atomic<bool> has_given_up_on_resident_ = false;
  std::mutex mutex_;
  std::vector<std::unique_ptr<OwnHelper>> idle_helpers_;
};

}  // namespace hone::resident
