// Runs many scripts in worker processes, and finds out whose fault each failure is. No Vulkan header is included.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hone/hone.hpp"
#include "runtime/device/device.hpp"
#include "spirv/emulation.hpp"

namespace hone::script {

using Compiler = std::function<CompileResult(std::string_view source, std::string_view name, const CompileOptions&)>;

struct Settings {
  runtime::DeviceOptions device;
  Options options;
  spirv::TypeFeatures emulate = spirv::feature::int64;  // wherever the device lacks them
  Compiler compiler = compile;
  bool native = false;  // leaves the compiler out
  bool bisect = false;
  std::uint32_t workers = 1;
  std::chrono::duration<double> timeout{60};  // for each run of a script
  bool times_each_step = false;               // the timeout starts again with each step of a run
  std::string image_folder;                   // for the pictures of failures; none are written without it
  // Writes a picture whole, or throws std::runtime_error. It is called in the workers.
  std::function<void(const std::string& path, std::string_view bytes)> write_file;
};

enum class Verdict { passed, failed, unsupported };

enum class Fault {
  unknown,  // the script cannot run without Hone
  script,   // it is malformed or invalid
  hone,
  driver,  // it fails without Hone too
  input,   // of `hone check`: the shader cannot be read, or is invalid
  other,   // of `hone check`: the module that takes the place of Hone's output
};

struct TestResult {
  std::string path;
  Verdict verdict = Verdict::failed;
  std::string message;     // the failure, or what is unsupported
  std::uint32_t line = 0;  // 0 where there is none
  Fault fault = Fault::unknown;
  std::string guilty_pass;  // with Settings::bisect
  std::string guilty_shader;
  std::string bisect_note;  // where bisecting found no pass, why
  std::string actual_image;
  std::string difference_image;
  double seconds = 0;
  // Of `hone check`.
  bool is_unjudged = false;  // the message of a skipped test is a reason, not something that is missing
  std::string reproducer;
  std::uint32_t blocks = 0;
  std::uint32_t blocks_run = 0;
};

struct DeviceDescription {
  std::string summary;  // its name, driver and kind
  std::string driver;
  std::string driver_version;
  std::string vulkan_version;
  std::string pci_id;
};

struct Report {
  DeviceDescription device;
  std::vector<TestResult> results;  // in the order of the paths
};

// Calls `on_start` once the device is open, and `on_result` as each script finishes. Throws runtime::DeviceError if no
// device can be opened. It forks, so the calling process must have no other threads and no open device.
Report run_tests(std::span<const std::string> paths, const Settings& settings,
                 const std::function<void(const TestResult&)>& on_result = {},
                 const std::function<void(const DeviceDescription&)>& on_start = {});

}  // namespace hone::script
