#include "tests/layer/fixture.hpp"

#include <unistd.h>

#include <cstddef>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "runtime/layer/settings.hpp"

namespace hone::testing {
namespace {

Words recording_shader(std::string_view name, const std::string& constants, std::string_view body) {
  const bool is_mesh = name.ends_with(".mesh") || name.ends_with(".task");
  const bool traces_rays = name.find(".r") != std::string_view::npos;
  return compile_shader(
      std::string("#version 460\n#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require\n") +
          (is_mesh ? "#extension GL_EXT_mesh_shader : require\n" : "") +
          (traces_rays ? "#extension GL_EXT_ray_tracing : require\n" : "") + constants + R"(
    layout(binding = 0) buffer Memory { uint64_t memory[]; };
    void record(uint slot) {
      uint64_t value = memory[0] * factor + slot;
      if (negate) value = -value;
      memory[slot] = value;
    }
  )" + std::string(body),
      name);
}

constexpr VkSpecializationMapEntry constant_entries[] = {
    {4, offsetof(Constants, negate), 4}, {99, offsetof(Constants, unused), 4}, {3, offsetof(Constants, factor), 8}};

}  // namespace

Words specializable_shader(std::string_view name, std::string_view body) {
  return recording_shader(name,
                          "layout(constant_id = 3) const uint64_t factor = " + std::to_string(default_factor) +
                              "ul; layout(constant_id = 4) const bool negate = false;",
                          body);
}

Words fixed_shader(std::uint64_t factor) {
  return recording_shader("fixed.comp",
                          "const uint64_t factor = " + std::to_string(factor) + "ul; const bool negate = false;",
                          "void main() { record(1); }");
}

Constants::Constants(std::uint64_t chosen_factor, bool chosen_negate)
    : factor(chosen_factor), negate(chosen_negate), info{3, constant_entries, offsetof(Constants, info), this} {}

std::uint64_t Constants::expected(std::uint32_t slot) const {
  const std::uint64_t value = seed * factor + slot;
  return negate ? -value : value;
}

::testing::AssertionResult contains(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "'" << part << "' is not in:\n" << text;
}

std::string read_text(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

void write_bytes(const std::filesystem::path& path, std::string_view bytes) {
  std::filesystem::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << bytes;
}

std::string_view bytes_of(const Words& code) { return {reinterpret_cast<const char*>(code.data()), code.size() * 4}; }

LayerTest::LayerTest() : folder(std::filesystem::temp_directory_path() / ("hone-layer-" + std::to_string(getpid()))) {
  std::filesystem::create_directories(folder);
  probe() = {};
  for (const std::string_view key : layer::setting_keys()) set_variable(layer::environment_variable(key), "");
  set_variable("VK_HONE_LOG_FILE", folder / "log");
  set_variable("VK_HONE_SUMMARY", "true");
  set_variable("VK_LAYER_SETTINGS_PATH", folder);
  for (const char* name : {"VK_INSTANCE_LAYERS", "ENABLE_HONE", "DISABLE_HONE"}) set_variable(name, "");
  set_variable("VK_LAYER_PATH", HONE_TEST_LAYER_PATH);
  // Hone's cache goes here. So does the validation layer's, which would skip a module that passed in an earlier run.
  set_variable("XDG_CACHE_HOME", folder / "cache");
  set_variable("XDG_DATA_HOME", folder / "data");
}

LayerTest::~LayerTest() {
  stop();
  for (; !saved_variables_.empty(); saved_variables_.pop_back()) {
    const auto& [name, value] = saved_variables_.back();
    value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str());
  }
  std::filesystem::remove_all(folder);
}

void LayerTest::set_variable(const std::string& name, const std::string& value) {
  const char* old = std::getenv(name.c_str());
  saved_variables_.emplace_back(name, old ? std::optional<std::string>(old) : std::nullopt);
  value.empty() ? unsetenv(name.c_str()) : setenv(name.c_str(), value.c_str(), 1);
}

void LayerTest::start(std::vector<const char*> layers, const void* instance_chain) {
  stop();
  std::filesystem::remove(folder / "log");
  probe().compiled.clear();
  app.emplace(ApplicationOptions{std::move(layers), instance_chain, &validation_messages_});
  app->memory[0] = seed;
}

void LayerTest::stop() {
  app.reset();
  EXPECT_EQ(std::exchange(validation_messages_, {}), std::vector<std::string>{});
  EXPECT_EQ(std::exchange(probe().faults, {}), std::vector<std::string>{});
  EXPECT_EQ(probe().modules.size(), 0U) << "shader modules leaked";
}

std::uint64_t LayerTest::compute(VkShaderModule module, const VkSpecializationInfo* constants) {
  app->memory[1] = 0;
  app->dispatch(app->make_compute_pipeline(stage_info(VK_SHADER_STAGE_COMPUTE_BIT, module, constants)));
  return app->memory[1];
}

int LayerTest::summary(const std::string& what) {
  stop();
  const std::string text = log();
  const std::size_t end = text.find(" " + what, text.find("hone: summary:"));
  if (end == std::string::npos) return -1;
  return std::stoi(text.substr(text.find_last_not_of("0123456789", end - 1) + 1));
}

void PrintTo(Int64 mode, std::ostream* out) {
  *out << (mode == Int64::native ? "native" : mode == Int64::missing ? "missing" : "forced");
}

Int64Test::Int64Test() {
  probe().hides_int64 = GetParam() == Int64::missing;
  if (GetParam() == Int64::forced) set_variable("VK_HONE_LOWER", "int64");
}

void Int64Test::expect_compiled(std::size_t stages) {
  EXPECT_EQ(probe().compiled.size(), stages);
  for (const Words& code : probe().compiled) {
    EXPECT_FALSE(has_specialization_constants(code));
    EXPECT_EQ(count_instructions(code, spv::OpFunctionCall), 0);
    EXPECT_EQ(declares_int64(code), GetParam() == Int64::native);
  }
}

}  // namespace hone::testing
