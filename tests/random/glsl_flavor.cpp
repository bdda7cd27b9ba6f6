#include "tests/random/glsl_flavor.hpp"

#include "tests/random/themes/floats.hpp"
#include "tests/random/themes/resources.hpp"
#include "tests/random/themes/stages.hpp"

namespace hone::random {
namespace {

using namespace themes;

void make_fragment(Chooser& choose, Flavor& flavor) {
  flavor.stage = "fragment";
  flavor.id = "uint(gl_FragCoord.x) + 4u * uint(gl_FragCoord.y)";
  flavor.layout = "layout(location = 0) out uvec4 color;";
  flavor.banned = {"mine"};
  flavor.discard = choose.word("discard; demote;");
  flavor.is_small ? flavor.add(color_rules) : flavor.add(first_derivative_rules);
}

// These stages may run more than once for a vertex, so their results are outputs, not stores.
void make_vertex_stage(Flavor& flavor, const char* stage, const char* id, const char* layout) {
  flavor.stage = stage;
  flavor.id = id;
  flavor.layout = layout;
  flavor.banned = {"mine", "slots[", "words["};
  flavor.add(color_rules);
  flavor.add(output_rules);
  std::erase_if(flavor.rules, [](const Rule& rule) { return rule.symbol == 'r'; });
}

void make_vertex(Flavor& flavor) {
  make_vertex_stage(flavor, "vertex", "gl_VertexIndex", "layout(location = 0) in uvec4 given;");
  flavor.add(point_rules, output_declarations);
  flavor.add(vertex_rules);
}

void make_tessellation(Chooser& choose, Flavor& flavor) {
  if (choose.one_in(2)) {
    make_vertex_stage(flavor, "tesscontrol", "gl_InvocationID", "layout(vertices = 8) out;");
    flavor.add(control_rules, control_declarations);
    flavor.has_second_entry_point = false;  // only main() may have barriers
  } else {
    make_vertex_stage(flavor, "tesseval", "2 * gl_PrimitiveID + int(gl_TessCoord.x)",
                      "layout(isolines, point_mode) in;");
    flavor.add(point_rules, output_declarations);
    flavor.add(evaluation_rules);
  }
  flavor.layout += "\nlayout(location = 0) in uvec4 given[];";
}

void make_geometry(Flavor& flavor) {
  make_vertex_stage(
      flavor, "geometry", "gl_PrimitiveIDIn",
      "layout(points) in;\nlayout(points, max_vertices = 4) out;\nlayout(location = 0) in uvec4 given[];");
  flavor.add(geometry_rules, output_declarations);
}

// A relaxed operation has the bits of whichever width computes it, though it be precise.
void add_float_type(Chooser& choose, Flavor& flavor, bool may_relax) {
  const std::span<const Rule> types[] = {single_rules, half_rules, double_rules, single_rules, relaxed_rules};
  flavor.add(types[choose.below(std::size(types) - !may_relax)], float_declarations);
  flavor.add(float_rules);
}

void add_exact_floats(Chooser& choose, Flavor& flavor) {
  const std::uint32_t reason = choose.below(8);
  if (reason == 7) {
    flavor.layout +=
        "\n#extension GL_EXT_spirv_intrinsics : require\nspirv_execution_mode(capabilities = [4468], "
        "extensions = [\"SPV_KHR_float_controls\"], 4463, 64);";  // RoundingModeRTZ
    flavor.notes += "// Needs: --lower=float64\n";
    flavor.has_second_entry_point = false;
    flavor.add(double_rules, float_declarations);
    flavor.add(float_rules);
    return flavor.add(toward_zero_rules);
  }
  const bool is_precise = reason < 4;
  add_float_type(choose, flavor, !is_precise);
  flavor.add(exact_rules);
  is_precise ? flavor.add(precise_rules) : flavor.add(invariant_rules);
  if (reason == 4) flavor.notes += "// Needs: --strict-float\n";
  if (reason <= 4) return;
  make_vertex(flavor);
  flavor.layout += "\ninvariant gl_Position;";
}

void add_specialization(Chooser& choose, Flavor& flavor) {
  flavor.add(specialization_rules, specialization_declarations);
  flavor.notes += "// Constants:" + choose.expand(" 0=`3 0 1 2` 2=`2 1 3 4` 3=`1 0 5 31` 4=`1 0`", {});
  if (flavor.stage == "compute" && choose.one_in(2)) {
    flavor.layout = "layout(local_size_x_id = 5) in;";
    flavor.notes += " 5=8";
    flavor.rules.push_back({'e', "(gl_WorkGroupSize.x + $lU)"});
  }
  flavor.notes += "\n";
}

}  // namespace

void Flavor::add(std::span<const Rule> more_rules, std::span<const Declaration> more_declarations) {
  rules.insert(rules.end(), more_rules.begin(), more_rules.end());
  declarations.insert(declarations.end(), more_declarations.begin(), more_declarations.end());
}

Flavor choose_flavor(Chooser& choose, Theme theme) {
  Flavor flavor{.is_small = theme > Theme::fragment};
  flavor.add({}, shared_declarations);
  // Before 1.4, glslang converts specialization constants in a way that is not valid.
  if (choose.one_in(3) && theme != Theme::specialization) flavor.notes += "// Version: 1.3\n";
  if (flavor.is_small) {
    if (choose.one_in(4)) flavor.notes += "// Debug: " + choose.word("-g -gVS") + "\n";
    flavor.has_second_entry_point = choose.one_in(6);
  }
  const bool suits_fragments =
      (theme >= Theme::images && theme <= Theme::fixed_addresses) || theme == Theme::specialization;
  if (theme == Theme::fragment || theme == Theme::helpers || (suits_fragments && choose.one_in(3)))
    make_fragment(choose, flavor);
  switch (theme) {
    case Theme::compute:
    case Theme::fragment: break;
    case Theme::images:
      flavor.add(image_rules, image_declarations);
      if (flavor.stage == "fragment") flavor.add(implicit_sample_rules);
      if (!choose.one_in(4)) break;
      flavor.layout += "\n#extension GL_KHR_memory_scope_semantics : require\n#pragma use_vulkan_memory_model";
      flavor.add(memory_model_rules);
      break;
    case Theme::addresses: flavor.add(moving_address_rules); [[fallthrough]];
    case Theme::fixed_addresses:
      flavor.add(address_rules, address_declarations);
      choose.one_in(3) ? flavor.add(wide_address_rules) : flavor.add(push_rules);
      break;
    case Theme::narrow_buffers:
      flavor.add(narrow_storage_rules, narrow_declarations);
      if (choose.one_in(2)) flavor.add(narrow_arithmetic_rules);
      break;
    case Theme::exact_floats: add_exact_floats(choose, flavor); break;
    case Theme::close_floats:
      add_float_type(choose, flavor, true);
      flavor.add(close_rules);
      break;
    case Theme::helpers:
      flavor.banned = {"mine", "slots[", "words["};
      flavor.add(helper_rules, helper_declarations);
      flavor.discard == "demote;" ? flavor.add(demote_rules) : flavor.add(discard_rules);
      break;
    case Theme::specialization: add_specialization(choose, flavor); break;
    case Theme::vertex: make_vertex(flavor); break;
    case Theme::tessellation: make_tessellation(choose, flavor); break;
    case Theme::geometry: make_geometry(flavor); break;
  }
  if (flavor.has_second_entry_point) flavor.notes += "// Entry points: main second\n";
  return flavor;
}

}  // namespace hone::random
