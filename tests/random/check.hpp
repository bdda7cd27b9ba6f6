// Checks one program: each way of optimizing it must give a valid module that computes what the original does.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/worker.hpp"

namespace hone::random {

struct Finding {
  // "mismatch", "refusal" (an error or an invalid module), "crash" or "hang" in Hone, "accident" while running
  // Hone's output, or, where Hone is not at fault, "bad program", "bad driver" and "unsupported".
  std::string kind;
  std::string flags;  // those of `hone compile`, and --specialize-all; empty if the input itself fails
  std::string detail;

  [[nodiscard]] bool follows_optimization() const { return !flags.empty(); }
  [[nodiscard]] bool blames_hone() const { return follows_optimization() && kind != "bad driver"; }
};

enum class Judge { device, interpreter };

// Does the work in a child process, which a crash or a hang may take down.
class Checker {
 public:
  explicit Checker(Judge judge);
  ~Checker();

  std::optional<Finding> check(const std::string& program, const std::vector<std::string>& variants);
  // Whether the judge has a feature of Vulkan's, such as geometryShader.
  bool has(const std::string& feature);
  // The first pass after which the program shows this finding.
  std::string guilty_pass(const std::string& program, const Finding& finding);

 private:
  base::Worker::Reply ask(const std::string& program, const std::vector<std::string>& variants);

  std::string scratch_path_;
  base::Worker worker_;
  std::map<std::string, bool> features_;
};

}  // namespace hone::random
