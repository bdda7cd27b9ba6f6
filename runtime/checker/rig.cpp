#include "runtime/checker/rig.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "runtime/checker/script_text.hpp"
#include "runtime/checker/unjudged.hpp"
#include "runtime/script/execute/limits.hpp"
#include "runtime/script/execute/requirements.hpp"
#include "runtime/script/parse/parse.hpp"
#include "runtime/script/shaders.hpp"

namespace hone::checker {
namespace {

using script::Access;

constexpr std::size_t version_count = 3;
const std::string version_names[version_count] = {"original", "candidate", "watched"};

// Any three in a row include an extreme, and every second one is harmless.
constexpr WatchBlock::Junk junk_values[] = {
    {0, 0},     {~0U, std::numeric_limits<float>::quiet_NaN()},
    {1, 1},     {0x5bd1e995, -1000},
    {3, 0.37F}, {1 << 20, 1000},
    {7, -1},    {0x80000001, 3},
};

void choose(WatchBlock& block, const Variation& variation) {
  // Primes above the size of any workgroup.
  constexpr std::uint32_t multipliers[] = {1, 1, 2053, 2063, 4099, 3001, 2081, 5003, 3571};
  block.multiplier = multipliers[variation.order % std::size(multipliers)];
  block.offset = variation.order < 2 ? 0 : variation.order * 37 + 1;
  block.mirrors = variation.order % 2;
  for (std::size_t kind = 0; kind < block.junk.size(); ++kind) {
    for (std::size_t i = 0; i < block.junk[kind].size(); ++i) {
      block.junk[kind][i] = junk_values[(variation.junk[kind] + 2 * i) % std::size(junk_values)];
    }
  }
  block.is_noisy = variation.noise != 0;
  if (!block.is_noisy) return;
  // Neighbouring runs have opposite noise, so two are enough to cross an edge that a value lies on.
  std::mt19937 random((variation.noise + 1) / 2);
  for (std::array<float, 4>& shares : block.noise) {
    for (float& share : shares) {
      share = (static_cast<float>(random() >> 8) * 0x1p-23F - 1) * (variation.noise % 2 == 0 ? -1.0F : 1.0F);
    }
  }
}

script::Script write_script(const Scene& scene, std::uint32_t bit_count,
                            std::span<const runtime::SpecializationValue> constants) {
  if (scene.entry_point.name.find_first_of(" \t\r\n#\\") != std::string::npos || scene.entry_point.name.empty()) {
    throw Unjudged("no script can name its entry point");
  }
  std::string text = "#!amber\n";
  for (const Resource& resource : scene.resources) text += declare(resource, *listed_layout(resource));
  const Resource block{.name = "watch", .size = sizeof(WatchBlock) + (bit_count + 31) / 32 * sizeof(std::uint32_t)};
  text += declare(block, *listed_layout(block)) + declare_surroundings(scene);
  for (const std::string& name : version_names) {
    text += "SHADER " + std::string(scene.stage->name) + " " + name + " SPIRV-ASM\nEND\n";
    const std::string binding = "  BIND BUFFER watch AS storage" + descriptor_place(0, scene.free_binding);
    text += declare_pipeline(scene, name, constants, name == version_names[Rig::watched] ? binding : "");
  }
  for (const std::string& name : version_names) text += run_command(scene, name, {});
  return script::parse(text, {});
}

}  // namespace

Rig::Rig(const Scene& scene, std::array<script::Module, 3> versions, std::uint32_t bit_count,
         std::span<const runtime::SpecializationValue> constants, runtime::Device& device)
    : scene_(scene), script_(write_script(scene, bit_count, constants)), uploaded_(scene.resources.size()) {
  for (const std::string& feature : scene.features) script::require(device.context(), feature);
  for (std::size_t i = 0; i + version_count < script_.shaders.size(); ++i) {
    modules_.push_back({script::translate(script_.shaders[i], "")});
  }
  // First with the original in the candidate's place, to tell whose fault a problem is.
  modules_.insert(modules_.end(), {versions[original], versions[original], std::move(versions[watched])});
  for (const script::Module& module : modules_) {
    if (const auto missing = device.missing_for(module.spirv)) throw script::Unsupported(*missing);
  }
  if (const auto invalidity = script::check_limits(script_, modules_, device.context()))
    throw Unjudged(invalidity->what());
  const script::Module& other = modules_[modules_.size() - version_count + candidate] = std::move(versions[candidate]);
  if (const auto missing = device.missing_for(other.spirv)) throw script::Unsupported(*missing + " for the new module");
  if (const auto invalidity = script::check_limits(script_, modules_, device.context())) misfit = invalidity->what();

  execution_.emplace(script_, modules_, device);
  execute(std::span(script_.commands).first(script_.commands.size() - version_count));
}

void Rig::execute(std::span<const script::Command> commands) {
  if (const auto failure = execution_->run(commands)) throw runtime::DeviceError(failure->mismatch.message);
}

void Rig::upload(const Data& data) {
  script::Storage& storage = execution_->storage();
  for (script::Index i = 0; i < uploaded_.size(); ++i) {
    if (uploaded_[i] == data.contents[i] && !scene_.resources[i].is_output) continue;
    uploaded_[i] = data.contents[i];
    const std::span bytes = storage.buffer(i, Access::write).bytes;
    std::ranges::copy(*uploaded_[i], bytes.begin());
    for (const auto [offset, target] : scene_.resources[i].addresses) {
      const VkDeviceAddress address = storage.buffer(*scene_.heap, Access::read).address + target;
      std::memcpy(&bytes[offset], &address, sizeof address);
    }
  }
}

Outputs Rig::run(Version version, const Data& data) {
  upload(data);
  script::Command command = script_.commands[script_.commands.size() - version_count + version];
  if (auto* dispatch = std::get_if<script::Dispatch>(&command.action)) dispatch->groups = data.groups;
  execute(std::span(&command, 1));
  Outputs outputs(scene_.resources.size());
  for (script::Index i = 0; i < outputs.size(); ++i) {
    if (!scene_.resources[i].is_output) continue;
    const std::span bytes = execution_->storage().buffer(i, Access::read).bytes;
    outputs[i].assign(bytes.begin(), bytes.end());
  }
  return outputs;
}

WatchedRun Rig::watch(const Data& data, const Variation& variation) {
  script::Storage& storage = execution_->storage();
  WatchBlock block{.fuel = fuel, .heap_bytes = scene_.heap_bytes};
  const VkDeviceAddress heap = scene_.heap ? storage.buffer(*scene_.heap, Access::read).address : 0;
  std::memcpy(block.heap_address.data(), &heap, sizeof heap);
  choose(block, variation);
  const std::span bytes = storage.buffer(scene_.resources.size(), Access::write).bytes;
  std::ranges::fill(bytes, std::byte{});
  std::memcpy(bytes.data(), &block, sizeof block);

  Outputs outputs = run(watched, data);
  std::memcpy(&block, bytes.data(), sizeof block);
  std::vector<std::uint32_t> reached((bytes.size() - sizeof block) / sizeof(std::uint32_t));
  std::ranges::copy(bytes.subspan(sizeof block), std::as_writable_bytes(std::span(reached)).begin());
  return {std::move(outputs), block.troubles, block.iterations, std::move(reached)};
}

}  // namespace hone::checker
