// Which types one run of a script gets from Hone in place of the device.
//
// The script is first checked as if all that the device lacks were emulated. A skip then names what no option would
// help with, or else the option.
#pragma once

#include "runtime/script/harness/harness.hpp"

namespace hone::script {

class Emulation {
 public:
  Emulation(const Settings& settings, bool is_native, const runtime::Abilities& offered);

  [[nodiscard]] spirv::TypeFeatures features() const { return allowed_; }
  [[nodiscard]] spirv::TypeFeatures to_lower(std::span<const std::uint32_t> spirv) const;

  // Removes those that emulation can meet.
  void waive(std::vector<std::string>& requirements);

  // The rest throw Unsupported.

  void check_module(std::span<const std::uint32_t> spirv, const runtime::Device& device);
  // Unless the settings allow all the emulation that the script has shown to need.
  void require_permission() const;
  // If Hone's `message` refuses a type that the device lacks, and that --lower did not name.
  void skip_if_refused(std::span<const std::uint32_t> spirv, const std::string& message) const;
  // For what emulation covers only in part, such as a rounding mode that a shader also asks of 32-bit floats.
  static void skip_if_unmet_before(std::span<const std::uint32_t> spirv, const std::string& need,
                                   const runtime::Device& device);

 private:
  spirv::TypeFeatures lacking_ = 0;
  spirv::TypeFeatures forced_ = 0;
  spirv::TypeFeatures allowed_ = 0;
  spirv::TypeFeatures needed_ = 0;
  bool is_native_;
  const runtime::Abilities& offered_;
};

}  // namespace hone::script
