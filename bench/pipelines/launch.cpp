#include "bench/pipelines/launch.hpp"

#include <chrono>
#include <ctime>

#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/program.hpp"
#include "base/worker.hpp"
#include "runtime/device/compute.hpp"
#include "runtime/layer/settings.hpp"

namespace hone::bench {
namespace {

constexpr std::size_t buffer_floats = 16384;

void set_up(const Conditions& conditions) {
  const std::string driver_cache = (conditions.folder / "driver").string();
  std::filesystem::create_directories(driver_cache);
  for (const char* name : {"XDG_CACHE_HOME", "MESA_SHADER_CACHE_DIR", "__GL_SHADER_DISK_CACHE_PATH"}) {
    base::set_variable(name, driver_cache);
  }
  base::set_variable("MESA_SHADER_CACHE_DISABLE", conditions.has_driver_cache ? "false" : "true");
  base::set_variable("__GL_SHADER_DISK_CACHE", conditions.has_driver_cache ? "1" : "0");
  base::set_variable("VK_LAYER_PATH", (base::program_folder() / "../share/vulkan/explicit_layer.d").string());
  base::set_variable("VK_INSTANCE_LAYERS", conditions.has_layer ? std::string(layer::layer_name) : "");
  base::set_variable("ENABLE_HONE", "");
  base::set_variable("VK_HONE_CACHE_DIR", (conditions.folder / "layer").string());
  base::set_variable("VK_HONE_LOG_FILE", (conditions.folder / "log").string());
  base::set_variable("VK_HONE_SUMMARY", "true");
}

base::Message run(const Workload& workload) {
  runtime::Device device;
  std::vector<float> inputs(buffer_floats);
  for (std::size_t index = 0; index < inputs.size(); ++index)
    inputs[index] = static_cast<float>(index * 37 % 101) / 101;
  const runtime::Buffer buffer(device, inputs);

  std::vector<runtime::ComputePipeline> pipelines;
  const std::clock_t cpu_start = std::clock();
  const auto wall_start = std::chrono::steady_clock::now();
  for (const std::vector<std::uint32_t>& code : workload.shaders) {
    for (const Material& material : workload.materials) {
      runtime::ComputeShader shader{.spirv = code, .bindings = {{.buffer = &buffer}}};
      for (std::uint32_t id = 0; id < material.size(); ++id) {
        shader.specializations.push_back({id, runtime::bytes_of(material[id])});
      }
      pipelines.emplace_back(device, shader).dispatch();
    }
  }
  const std::chrono::duration<double, std::milli> wall = std::chrono::steady_clock::now() - wall_start;
  const double cpu = 1000 * static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC;

  const std::vector<char> results = buffer.read<char>();
  double on_device = 0;
  for (runtime::ComputePipeline& pipeline : pipelines) on_device += 1000 * pipeline.dispatch();
  return {std::to_string(cpu), std::to_string(wall.count()), std::to_string(on_device),
          std::to_string(std::hash<std::string_view>()({results.data(), results.size()})), device.info().name};
}

double milliseconds_in_summary(const std::filesystem::path& log) {
  const std::string text = base::read_if_regular(log).value_or("");
  std::filesystem::remove(log);
  const std::size_t end = text.rfind(" ms");
  if (end == std::string::npos) throw std::runtime_error("the layer was not loaded, or wrote no summary");
  return std::stod(text.substr(text.rfind(' ', end - 1)));
}

}  // namespace

Launch launch(const Workload& workload, const Conditions& conditions) {
  base::Worker process([&](const base::Message&, const auto&) {
    try {
      set_up(conditions);
      return run(workload);
    } catch (const std::exception& error) {
      return base::Message{error.what()};
    }
  });
  const base::Worker::Reply reply = process.ask({}, std::chrono::minutes(10));
  if (!reply.accident.empty()) throw std::runtime_error("a launch " + reply.accident);
  const base::Message& fields = reply.message;
  if (fields.size() == 1) throw std::runtime_error(fields[0]);
  return {.cpu = std::stod(fields[0]),
          .wall = std::stod(fields[1]),
          .in_layer = conditions.has_layer ? milliseconds_in_summary(conditions.folder / "log") : 0,
          .on_device = std::stod(fields[2]),
          .results = fields[3],
          .device = fields[4]};
}

}  // namespace hone::bench
