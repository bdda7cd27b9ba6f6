// Writes each shader to the dump folder as it came and as it left, and keeps the folder's index.
#pragma once

#include <filesystem>
#include <mutex>
#include <set>
#include <span>
#include <string>

#include "runtime/layer/log.hpp"
#include "runtime/layer/shader.hpp"

namespace hone::layer {

// Safe to use from many threads. Failures are logged.
class Dumps {
 public:
  Dumps(const Settings& settings, const Log& log);

  void add_input(const Label& label, std::span<const std::uint32_t> code);
  void add_output(const Label& label, std::span<const std::uint32_t> code) const;

 private:
  bool write(const std::filesystem::path& path, std::span<const std::uint32_t> code) const;
  void add_to_index(const Label& label);

  std::filesystem::path folder_;
  const Log& log_;
  std::mutex index_mutex_;
  std::set<std::string> indexed_;
};

}  // namespace hone::layer
