// What only a Windows program can set up or see.

#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "base/files.hpp"
#include "base/meeting_point.hpp"
#include "base/paths.hpp"
#include "base/program.hpp"
#include "base/readable_memory.hpp"
#include "base/shared_files.hpp"
#include "base/windows/pipe.hpp"
#include "base/worker.hpp"
#include "hone/hone.h"

// Only after windows.h.
#include <sddl.h>

namespace hone::base {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

// It comes first, since each worker runs this program again up to here.
TEST(Worker, ACrashOrAHangCostsOneRequest) {
  Worker worker([](const Message& request, const auto& note) -> Message {
    note({"begun"});
    if (request.at(0) == "crash") RaiseException(EXCEPTION_ACCESS_VIOLATION, 0, 0, nullptr);
    if (request.at(0) == "hang") Sleep(INFINITE);
    return {request[0] + "!"};
  });
  const Worker::Reply crash = worker.ask({"crash"}, 60s);
  EXPECT_EQ(crash.accident, "crashed: exception 0xC0000005");
  EXPECT_EQ(crash.message, Message{"begun"});
  EXPECT_EQ(worker.ask({"well"}, 60s).message, Message{"well!"});
  EXPECT_TRUE(worker.ask({"hang"}, 100ms).timed_out);
}

class Folder : public ::testing::Test {
 protected:
  Folder() { fs::create_directories(folder); }
  ~Folder() override {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  }

  Handle hold(DWORD sharing) const {
    return own(CreateFileW(wide(file).c_str(), GENERIC_READ, sharing, nullptr, OPEN_EXISTING, 0, nullptr));
  }
  [[nodiscard]] auto count() const { return std::distance(fs::directory_iterator(folder), fs::directory_iterator()); }

  const fs::path folder = fs::temp_directory_path() / (L"hone-\u5149\u0416-" + std::to_wstring(GetCurrentProcessId()));
  const std::string file = from_path(folder / L"\U0001f600.spv");
};

TEST_F(Folder, AFileThatIsOpenForAMomentIsStillReplaced) {
  write_output(file, "old");
  std::jthread scanner([held = hold(FILE_SHARE_READ)]() mutable {
    std::this_thread::sleep_for(5ms);
    held = {};
  });
  write_output(file, "new");
  EXPECT_EQ(read_file(file), "new");
}

TEST_F(Folder, AFileThatStaysOpenIsWrittenInPlaceOrLeftWhole) {
  write_output(file, "the old bytes");
  Handle held = hold(FILE_SHARE_READ);
  EXPECT_THROW(write_output(file, "new"), std::system_error);
  EXPECT_EQ(read_file(file), "the old bytes");
  held = hold(FILE_SHARE_READ | FILE_SHARE_WRITE);
  write_output(file, "new");
  EXPECT_EQ(read_file(file), "new");
  EXPECT_EQ(count(), 1);
}

TEST_F(Folder, OneThatOthersCanWriteToIsRefused) {
  EXPECT_NO_THROW(make_private_folder(folder / "new" / "own"));
  SECURITY_ATTRIBUTES open_to_all{sizeof open_to_all};
  ASSERT_TRUE(ConvertStringSecurityDescriptorToSecurityDescriptorW(L"D:(A;;FA;;;WD)", SDDL_REVISION_1,
                                                                   &open_to_all.lpSecurityDescriptor, nullptr));
  ASSERT_TRUE(CreateDirectoryW((folder / "open").c_str(), nullptr));
  ASSERT_TRUE(SetFileSecurityW((folder / "open").c_str(), DACL_SECURITY_INFORMATION, open_to_all.lpSecurityDescriptor));
  EXPECT_THROW(make_private_folder(folder / "open"), std::system_error);
}

// Loads the DLL as another language's binding would.
#define FROM_DLL(name) \
  reinterpret_cast<decltype(&(name))>(find_in_library(from_path(program_folder() / "..\\..\\bin\\hone-c.dll"), #name))

bool dll_compiles(std::string_view source, const std::string& include_folder = ".") {
  hone_options* options = FROM_DLL(hone_options_create)();
  FROM_DLL(hone_options_add_include_directory)(options, include_folder.c_str());
  hone_result* result = FROM_DLL(hone_compile)(source.data(), source.size(), "a.comp", options);
  const bool succeeded = FROM_DLL(hone_result_status)(result) == HONE_STATUS_SUCCESS;
  FROM_DLL(hone_result_destroy)(result);
  FROM_DLL(hone_options_destroy)(options);
  return succeeded;
}

TEST_F(Folder, TheDllTakesUtf8WhateverTheCodePage) {
  write_output(from_path(folder / L"\u5f71.h"), "void main() {}");
  const std::string source = narrow(L"#version 310 es\n#include <\u5f71.h>\n");
  EXPECT_FALSE(dll_compiles(source));
  EXPECT_TRUE(dll_compiles(source, from_path(folder)));
}

[[noreturn]] void exit_while_the_dll_compiles() {
  static std::atomic<bool> has_compiled = false;
  std::thread([] {
    for (;;) has_compiled = dll_compiles("#version 310 es\nvoid main() {}");
  }).detach();
  while (!has_compiled) std::this_thread::sleep_for(1ms);
  std::exit(7);
}

TEST(Exit, DoesNotWaitForThreadsThatTheSystemHasEnded) {
  EXPECT_EXIT(exit_while_the_dll_compiles(), ::testing::ExitedWithCode(7), "");
}

TEST(MeetingPoint, APipeThatAnotherOwnsIsNotUsed) {
  const std::string name = "test-" + std::to_string(GetCurrentProcessId());
  int starts = 0;
  const auto start = [&](const Handle&, const std::string&) { ++starts; };
  connect_or_start(name, start);
  EXPECT_EQ(starts, 1);

  // Only an administrator may give it away, and only to that group.
  SECURITY_ATTRIBUTES anothers{sizeof anothers};
  ASSERT_TRUE(ConvertStringSecurityDescriptorToSecurityDescriptorW(L"O:BAD:(A;;FA;;;WD)", SDDL_REVISION_1,
                                                                   &anothers.lpSecurityDescriptor, nullptr));
  const Handle taken = own(CreateNamedPipeW(wide(pipe_path(name)).c_str(), PIPE_ACCESS_DUPLEX, PIPE_TYPE_BYTE,
                                            PIPE_UNLIMITED_INSTANCES, 1 << 16, 1 << 16, 0, &anothers));
  if (!taken) GTEST_SKIP() << "this needs an administrator";
  EXPECT_THROW(connect_or_start(name, start), ChannelError);
  EXPECT_EQ(starts, 1);
}

TEST(ReadableMemory, StopsBeforeAMissingPage) {
  constexpr std::size_t page = readable_copy_size;
  auto* pages = static_cast<char*>(VirtualAlloc(nullptr, 2 * page, MEM_RESERVE, PAGE_NOACCESS));
  ASSERT_NE(VirtualAlloc(pages, page, MEM_COMMIT, PAGE_READWRITE), nullptr);
  pages[page - 1] = 'x';
  std::string copy(page, ' ');
  EXPECT_TRUE(copy_readable(pages + page - 1, copy.data()));
  EXPECT_EQ(copy[0], 'x');
  EXPECT_FALSE(copy_readable(pages + page, copy.data()));
}

}  // namespace
}  // namespace hone::base
