// Runs an Application on the chain Hone, validation, probe, driver, and fails a test that upsets any of them.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <optional>

#include "tests/layer/application.hpp"
#include "tests/layer/probe_layer.hpp"
#include "tests/layer/spirv_facts.hpp"

#define SKIP_WITHOUT(extension) \
  if (!app->has(extension)) GTEST_SKIP() << "the device lacks " << (extension)

namespace hone::testing {

inline constexpr const char* hone_layer = "VK_LAYER_HONE_compiler";
inline constexpr const char* validation_layer = "VK_LAYER_KHRONOS_validation";
inline constexpr const char* probe_layer = "VK_LAYER_HONE_probe";

// The shaders below compute memory[slot] = memory[0] * factor + slot in 64 bits, negated if `negate` is set.
inline constexpr std::uint64_t seed = 0x1'0000'0003;
inline constexpr std::uint64_t default_factor = 0x7'0000'0001;

// `body` follows a definition of `void record(uint slot)`. The factor and `negate` are specialization constants 3
// and 4, or with fixed_shader() plain constants.
Words specializable_shader(std::string_view name, std::string_view body = "void main() { record(1); }");
Words fixed_shader(std::uint64_t factor = default_factor);

// Values for a specializable_shader(), with an entry that no shader has.
struct Constants {
  explicit Constants(std::uint64_t chosen_factor = 0x5'0000'0002, bool chosen_negate = false);
  Constants(const Constants&) = delete;

  [[nodiscard]] std::uint64_t expected(std::uint32_t slot) const;

  std::uint64_t factor;
  VkBool32 negate;
  std::uint32_t unused = 0;
  VkSpecializationInfo info;
};

::testing::AssertionResult contains(const std::string& text, const std::string& part);
std::string read_text(const std::filesystem::path& path);
void write_bytes(const std::filesystem::path& path, std::string_view bytes);
std::string_view bytes_of(const Words& code);

class LayerTest : public ::testing::Test {
 protected:
  LayerTest();
  ~LayerTest() override;

  // Sets a variable until the test ends.
  void set_variable(const std::string& name, const std::string& value);

  // Ends the running application, if any, and starts another.
  void start(std::vector<const char*> layers = {hone_layer, validation_layer, probe_layer},
             const void* instance_chain = nullptr);
  void stop();

  // What the compute pipeline with this stage leaves in memory[1].
  std::uint64_t compute(VkShaderModule module, const VkSpecializationInfo* constants = nullptr);

  [[nodiscard]] std::string log() const { return read_text(folder / "log"); }
  // Stops the application, and gives the number before `what` in its summary.
  int summary(const std::string& what);

  std::filesystem::path folder;
  std::optional<Application> app;

 private:
  std::vector<std::string> validation_messages_;
  std::vector<std::pair<std::string, std::optional<std::string>>> saved_variables_;
};

enum class Int64 { native, missing, forced };
void PrintTo(Int64 mode, std::ostream* out);  // GoogleTest's name

// For what must work whether the device has 64-bit integers, lacks them, or has them and is told not to use them.
class Int64Test : public LayerTest, public ::testing::WithParamInterface<Int64> {
 protected:
  Int64Test();

  // That many stages reached the driver, each specialized and optimized, and lowered exactly if it had to be.
  void expect_compiled(std::size_t stages);
};

}  // namespace hone::testing
