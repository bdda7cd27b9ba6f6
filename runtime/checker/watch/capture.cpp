// Copies a vertex shader's outputs to a buffer.
#include <algorithm>
#include <functional>

#include "frontend/reader/spirv_reader.hpp"
#include "passes/passes.hpp"
#include "runtime/checker/watch/watch.hpp"
#include "runtime/checker/watch/wrapper.hpp"

namespace hone::checker {
namespace {

using namespace ir;

constexpr Word words_per_location = 4;

std::optional<Word> first_word_of(spv::BuiltIn which) {
  switch (which) {
    case spv::BuiltIn::Position: return 0;
    case spv::BuiltIn::PointSize: return 4;
    case spv::BuiltIn::Layer: return 5;
    case spv::BuiltIn::ViewportIndex: return 6;
    case spv::BuiltIn::PrimitiveShadingRateKHR: return 7;
    case spv::BuiltIn::ClipDistance: return 8;
    case spv::BuiltIn::CullDistance: return 16;
    default: return std::nullopt;
  }
}

class Capturer {
 public:
  Capturer(Module& module, const CaptureSettings& settings) : wrapper_(module, settings.binding), settings_(settings) {
    const Value instance = wrapper_.built_in(spv::BuiltIn::InstanceIndex, 1);
    const Value earlier = builder_.binary(Op::IMul, instance, module.uint_constant(settings.vertices_per_instance));
    const Value vertex = builder_.binary(Op::IAdd, earlier, wrapper_.built_in(spv::BuiltIn::VertexIndex, 1));
    start_ = builder_.binary(Op::IMul, vertex, module.uint_constant(settings.words_per_vertex));
  }

  Captured run() && {
    for (const Variable output : global_variables(module_, StorageClass::Output)) {
      if (std::ranges::count(module_.entry_points[0].interface, output.id()) == 0) continue;
      capture_part(output, [&](Decoration decoration) { return output.decoration(decoration); });
    }
    return {wrapper_.write(), std::move(values_)};
  }

 private:
  using Decorations = std::function<std::optional<Word>(Decoration)>;

  // A variable or a member, which may say where it lies.
  void capture_part(Value pointer, const Decorations& decoration) {
    if (const auto built_in = usable_built_in(module_, decoration(Decoration::BuiltIn))) {
      if (!first_word_of(*built_in)) return;
      next_ = *first_word_of(*built_in);
      return capture(pointer, 0, 1);
    }
    if (const auto location = decoration(Decoration::Location)) {
      next_ = CaptureSettings::built_in_words + *location * words_per_location;
    }
    capture(pointer, decoration(Decoration::Component).value_or(0), words_per_location);
  }

  // Each scalar or vector starts at a multiple of `alignment` words, plus its component.
  void capture(Value pointer, Word component, Word alignment) {
    const Type type = pointer.type().pointee();
    const auto part = [&](Word index) {
      return builder_.access_chain(pointer, std::array{module_.uint_constant(index)});
    };
    if (!type.scalar().is_scalar()) {
      for (Word i = 0; i < type.length(); ++i) {
        if (!type.is(Op::TypeStruct)) {
          capture(part(i), component, alignment);
        } else if (usable_built_in(module_, type.member_decoration(i, Decoration::BuiltIn)) != unusable_built_in) {
          capture_part(part(i), [&](Decoration decoration) { return type.member_decoration(i, decoration); });
        }
      }
      return;
    }
    next_ += component;
    for (Word i = 0; i < type.components(); ++i) capture_scalar(builder_.load(type.is_vector() ? part(i) : pointer));
    next_ = (next_ + alignment - 1) / alignment * alignment;
  }

  void capture_scalar(Value value) {
    const bool is_float = value.type().is_float();
    const bool is_signed = value.type().is_signed();
    if (value.type().width() < 32) {
      value = builder_.compute(is_float    ? Op::FConvert
                               : is_signed ? Op::SConvert
                                           : Op::UConvert,
                               is_float ? module_.float_type(32) : module_.uint_type(), {value});
    }
    const Word count = value.type().width() / 32;
    if (next_ + count > settings_.words_per_vertex) return;
    using spirv::ScalarType;
    const auto kind = is_float    ? ScalarType::floating
                      : is_signed ? ScalarType::signed_integer
                                  : ScalarType::unsigned_integer;
    values_.push_back({next_, {kind, count * 32}});
    const Value words = builder_.bitcast(module_.vector_type(module_.uint_type(), count), value);
    for (Word i = 0; i < count; ++i) {
      const Value place = wrapper_.word(builder_, builder_.binary(Op::IAdd, start_, module_.uint_constant(next_++)));
      builder_.store(place, count == 1 ? words : builder_.extract(words, i));
    }
  }

  Wrapper wrapper_;
  const CaptureSettings& settings_;
  Module& module_ = wrapper_.module;
  Builder& builder_ = wrapper_.after;
  Value start_;
  Word next_ = 0;
  std::vector<Captured::Value> values_;
};

}  // namespace

Captured capture_outputs(std::span<const std::uint32_t> spirv, const hone::EntryPoint& entry_point,
                         const CaptureSettings& settings) {
  Module module;
  frontend::read_spirv(spirv, module);
  passes::strip_debug(module);
  passes::select_entry_point(module, {.entry_point = entry_point});
  return Capturer(module, settings).run();
}

}  // namespace hone::checker
