// What an application may do around a compilation.
#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>
#include <thread>

#include "hone/hone.hpp"

namespace {

using namespace std::chrono_literals;

constexpr std::string_view shader = R"(#version 310 es
layout(binding = 0) buffer Data { int result; };
int before() { return result + 1; }
#include <value.h>
void main() { result = before() * VALUE; })";

hone::CompileResult compile_while(const std::function<void()>& during_include) {
  hone::CompileOptions options;
  options.include_callback = [&](const hone::IncludeRequest&) {
    during_include();
    return hone::IncludedFile{"value.h", "#define VALUE 3\n"};
  };
  return hone::compile(shader, "a.comp", options);
}

TEST(HostProgram, CompilesInsideAnIncludeCallback) {
  const hone::CompileResult plain = compile_while([] {});
  ASSERT_EQ(plain.status, hone::Status::success);
  const auto innermost = [] { EXPECT_FALSE(hone::compile("#version 310 es\nvoid main() { x; }", "b.comp").ok()); };
  EXPECT_EQ(compile_while([&] { EXPECT_EQ(compile_while(innermost).spirv, plain.spirv); }).spirv, plain.spirv);
}

std::atomic<int> successes = 0;
std::atomic<int> refusals = 0;

[[noreturn]] void exit_while_threads_compile() {
  // This runs after all that compiling has registered, when the validator's tables are gone.
  std::atexit([] {
    const int before = successes;
    std::this_thread::sleep_for(100ms);
    if (successes > before + 2 || refusals == 0) std::_Exit(1);
  });
  for (int i = 0; i < 2; ++i) {
    std::thread([] {
      for (;; std::this_thread::sleep_for(1ms)) {
        ++(hone::compile("#version 310 es\nvoid main() {}", "a.comp").ok() ? successes : refusals);
      }
    }).detach();
  }
  while (successes == 0) std::this_thread::sleep_for(1ms);
  std::exit(0);
}

[[noreturn]] void exit_while_a_callback_waits() {
  static std::atomic<bool> is_waiting = false;
  std::thread([] {
    compile_while([] {
      is_waiting = true;
      std::this_thread::sleep_for(1h);
    });
  }).detach();
  while (!is_waiting) std::this_thread::sleep_for(1ms);
  compile_while([] { std::exit(0); });
  std::abort();
}

TEST(HostProgram, ExitsDuringACompilation) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(exit_while_threads_compile(), testing::ExitedWithCode(0), "");
  EXPECT_EXIT(exit_while_a_callback_waits(), testing::ExitedWithCode(0), "");
}

}  // namespace
