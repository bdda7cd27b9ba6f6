#include "runtime/layer/dumps.hpp"

#include "base/files.hpp"
#include "base/paths.hpp"
#include "base/shared_files.hpp"
#include "base/text.hpp"
#include "runtime/layer/dump_format.hpp"
#include "spirv/binary.hpp"

namespace hone::layer {

namespace fs = std::filesystem;

Dumps::Dumps(const Settings& settings, const Log& log) : folder_(base::to_path(settings.dump_dir)), log_(log) {
  if (folder_.empty()) return;
  for (const std::string& line : base::split(base::read_if_regular(folder_ / dump_index_name).value_or(""), '\n')) {
    indexed_.insert(line.substr(0, line.find('\t')));
  }
}

void Dumps::add_input(const Label& label, std::span<const std::uint32_t> code) {
  if (folder_.empty()) return;
  // A file of this name has this code already, or else the user's edits.
  const fs::path path = folder_ / (label.hash + std::string(input_suffix));
  std::error_code error;
  if (fs::exists(path, error) || write(path, code)) add_to_index(label);
}

void Dumps::add_output(const Label& label, std::span<const std::uint32_t> code) const {
  if (!folder_.empty()) write(folder_ / (label.hash + std::string(output_suffix)), code);
}

bool Dumps::write(const fs::path& path, std::span<const std::uint32_t> code) const try {
  fs::create_directories(folder_);
  base::replace_file(base::from_path(path), spirv::as_bytes(code));
  return true;
} catch (const std::system_error& error) {
  log_.write(LogLevel::error, "cannot write " + base::from_path(path) + ": " + error.code().message());
  return false;
}

void Dumps::add_to_index(const Label& label) {
  const std::scoped_lock lock(index_mutex_);
  if (!indexed_.insert(label.hash).second) return;
  const fs::path path = folder_ / dump_index_name;
  const std::string line = label.hash + '\t' + label.stage + '\t' + label.entry_point + '\t' + label.constants + '\n';
  try {
    if (!base::AppendedFile(path).append(line)) log_.write(LogLevel::error, "cannot write " + base::from_path(path));
  } catch (const std::system_error& error) {
    log_.write(LogLevel::error, error.what());
  }
}

}  // namespace hone::layer
