// Lowering 8- and 16-bit types for the tests, with the checks that every output must pass.
#pragma once

#include <set>
#include <spirv-tools/libspirv.hpp>

#include "base/text.hpp"
#include "tests/int64/support.hpp"

namespace hone::test {

#define NARROW_TEST INT64_TEST

inline constexpr const char* every_narrow_type = "float16,int16,int8,storage16,storage8";
inline constexpr const char* only_arithmetic = "float16,int16,int8";
inline constexpr const char* only_storage = "storage16,storage8";

inline CompileOptions narrowing(const std::string& names, OptimizationLevel level, Stage stage = Stage::compute) {
  CompileOptions options = lowering(level, stage);
  options.lower = base::split(names, ',');
  return options;
}

inline std::set<std::string> capabilities_in(const std::string& text) {
  std::set<std::string> names;
  for (std::size_t at = 0; (at = text.find("OpCapability ", at)) != text.npos;) {
    at += std::string_view("OpCapability ").size();
    names.insert(text.substr(at, text.find('\n', at) - at));
  }
  return names;
}

// Throws unless the result is valid, has no trace of what was lowered, and needs no capability or block layout that the
// input did not.
inline Spirv narrowed(const Spirv& input, const CompileOptions& options) {
  const Result result = optimize(input, options);
  if (result.status != Status::success) throw std::runtime_error("lowering failed: " + messages_of(result));
  const std::string text = text_of(result.spirv);
  const auto require = [&](bool holds, const std::string& complaint) {
    if (!holds) throw std::runtime_error(complaint + " in\n" + text);
  };
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_3);
  spvtools::ValidatorOptions rules;
  rules.SetScalarBlockLayout(!tools.Validate(input));
  std::string complaint;
  tools.SetMessageConsumer([&](auto, const char*, const auto&, const char* message) { complaint = message; });
  const bool is_valid = tools.Validate(result.spirv.data(), result.spirv.size(), rules);
  require(is_valid, complaint);

  const auto lowers = [&](const char* name) { return std::ranges::count(options.lower, name) != 0; };
  const std::set<std::string> before = capabilities_in(text_of(input));
  for (const std::string& capability : capabilities_in(text)) {
    const bool is_storage = count_of(capability, "Storage") || count_of(capability, "BitAccess");
    const std::string name = !is_storage                  ? base::lower_case(capability)
                             : count_of(capability, "16") ? "storage16"
                             : count_of(capability, "8")  ? "storage8"
                                                          : "";
    require(before.contains(capability) && !lowers(name.c_str()), capability + " is declared");
  }
  require(!(lowers("int8") && lowers("storage8") && count_of(text, "OpTypeInt 8")), "a byte is left");
  require(!(lowers("int16") && lowers("storage16") && count_of(text, "OpTypeInt 16")), "a short is left");
  require(!(lowers("float16") && lowers("storage16") && count_of(text, "OpTypeFloat 16")), "a half is left");
  return result.spirv;
}

inline Spirv narrowed(const std::string& source, const CompileOptions& options) {
  return narrowed(unlowered(source, options), options);
}

}  // namespace hone::test
