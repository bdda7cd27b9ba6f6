// Values as bytes and back. Both ends are one build on one machine, so a number travels as it lies in memory.
#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "base/channel.hpp"
#include "frontend/glsl/request.hpp"

namespace hone::resident {

// The members of a struct, as a tuple of references. A member added to the struct stops the build until it is listed.
#define HONE_WIRE_STRUCT(Type, ...)                     \
  template <typename T>                                 \
    requires std::same_as<std::remove_const_t<T>, Type> \
  auto members_of(T& value) {                           \
    auto& [__VA_ARGS__] = value;                        \
    return std::tie(__VA_ARGS__);                       \
  }

HONE_WIRE_STRUCT(Define, name, text)
HONE_WIRE_STRUCT(BindingBase, kind, base, stage)
HONE_WIRE_STRUCT(GlslOptions, standard, limits, auto_bind_uniforms, auto_map_locations, auto_combined_image_sampler,
                 hlsl_offsets, invert_y, nan_clamp, binding_bases, ignore_file_extension)
HONE_WIRE_STRUCT(Location, file, line, column)
HONE_WIRE_STRUCT(Diagnostic, severity, message, location, source_line, included_from)
HONE_WIRE_STRUCT(frontend::SourceFile, name, identity, text)
HONE_WIRE_STRUCT(frontend::BindingShift, resource, stage, set, base)
HONE_WIRE_STRUCT(frontend::ResourceSet, stage, words)
HONE_WIRE_STRUCT(frontend::BlockBacking, block, backing)
HONE_WIRE_STRUCT(frontend::ImplicitBlock, name, set, binding)
HONE_WIRE_STRUCT(frontend::Unit, name, stage)
HONE_WIRE_STRUCT(frontend::ProgramRequest, units, switches, preamble, processes, limits_file, source_entry_point,
                 glsl_version, reflection_options, shifts, resource_sets, backings, uniform_block, counter_block,
                 omits_source_text, command_line, current_folder)
HONE_WIRE_STRUCT(frontend::GlslRequest, task, stage, vulkan_minor, spirv_minor, defines, debug_info, source_debug_info,
                 glsl, relaxed_rules, entry_point, ignores_file_name, default_stage, program)
HONE_WIRE_STRUCT(frontend::UnitOutput, log, preprocessed)
HONE_WIRE_STRUCT(frontend::StageModule, stage, spirv, log)
HONE_WIRE_STRUCT(frontend::ProgramOutput, limits_log, units, link_log, has_compiled, has_linked, modules, generator)
HONE_WIRE_STRUCT(frontend::GlslOutput, spirv, preprocessed, diagnostics, included_files, lacks_stage, program)
#undef HONE_WIRE_STRUCT

template <typename T>
concept Plain = std::is_arithmetic_v<T> || std::is_enum_v<T>;

template <typename T>
concept Sequence = requires(T& sequence) { sequence.data(); };

template <typename T>
concept Optional = requires(T& optional) { optional.has_value(); };

template <typename T>
void encode_into(std::string& bytes, const T& value) {
  if constexpr (Plain<T>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (Optional<T>) {
    encode_into(bytes, value.has_value());
    if (value) encode_into(bytes, *value);
  } else if constexpr (Sequence<T>) {
    encode_into(bytes, value.size());
    if constexpr (Plain<typename T::value_type>) {
      bytes.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof value[0]);
    } else {
      for (const auto& element : value) encode_into(bytes, element);
    }
  } else {
    std::apply([&](const auto&... member) { (encode_into(bytes, member), ...); }, members_of(value));
  }
}

template <typename... Values>
std::string encode(const Values&... values) {
  std::string bytes;
  (encode_into(bytes, values), ...);
  return bytes;
}

// Takes values from a message in the order in which they were encoded. Throws base::ChannelError past its end.
class Decoder {
 public:
  explicit Decoder(std::string message) : message_(std::move(message)) {}

  template <typename T>
  T take() {
    T value{};
    if constexpr (Plain<T>) {
      copy_to(&value, sizeof value);
    } else if constexpr (Optional<T>) {
      if (take<bool>()) value = take<typename T::value_type>();
    } else if constexpr (Sequence<T>) {
      const auto size = take<std::size_t>();
      require(size);
      value.resize(size);
      if constexpr (Plain<typename T::value_type>) {
        copy_to(value.data(), size * sizeof value[0]);
      } else {
        for (auto& element : value) element = take<typename T::value_type>();
      }
    } else {
      std::apply([&]<typename... Members>(Members&... member) { ((member = take<Members>()), ...); },
                 members_of(value));
    }
    return value;
  }

 private:
  void require(std::size_t size) const {
    if (size > message_.size() - position_) throw base::ChannelError("the message is cut short");
  }

  void copy_to(void* destination, std::size_t size) {
    require(size);
    position_ += message_.copy(static_cast<char*>(destination), size, position_);
  }

  std::string message_;
  std::size_t position_ = 0;
};

}  // namespace hone::resident
