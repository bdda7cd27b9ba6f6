// A program for `hone exec` to run. It exits with 0 if its shader gives the right answer.

#include <cstdio>
#include <exception>

#include "tests/layer/application.hpp"

int main() try {
  using namespace hone::testing;
  // Never destroyed, as in many real programs.
  static auto* const app = new Application;
  const Words code = compile_shader(R"(#version 460
    #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
    layout(binding = 0) buffer Memory { uint64_t value; };
    void main() { value *= value; })",
                                    "square.comp");
  app->memory[0] = 0xffff'ffff;
  app->dispatch(app->make_compute_pipeline(stage_info(VK_SHADER_STAGE_COMPUTE_BIT, app->make_module(code))));
  return app->memory[0] == 0xffff'fffe'0000'0001 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
