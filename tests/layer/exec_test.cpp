// `hone exec`, and the layer as it is installed.

#include <sys/wait.h>

#include <csignal>
#include <cstdlib>

#include "tests/layer/fixture.hpp"

namespace hone::testing {
namespace {

namespace fs = std::filesystem;

class Exec : public LayerTest {
 protected:
  Exec() {
    for (const char* name : {"VK_HONE_LOG_FILE", "VK_HONE_SUMMARY", "VK_LAYER_PATH"}) set_variable(name, "");
    set_variable("HONE", HONE_BINARY_DIR "/bin/hone");
    set_variable("SAMPLE", HONE_LAYER_SAMPLE);
  }

  // Gives the wait status, and fills `output` and `errors`.
  int shell(const std::string& command) {
    const std::string line = "cd '" + folder.string() + "' && exec >output 2>errors && " + command;
    const int status = std::system(line.c_str());  // NOLINT(bugprone-command-processor): it is the shell under test
    output = read_text(folder / "output");
    errors = read_text(folder / "errors");
    return status;
  }

  int exit_code(const std::string& command) {
    const int status = shell(command);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  // The layer and `hone`, in `second`, to which they have moved.
  void install() {
    ASSERT_EQ(
        shell("'" HONE_CMAKE "' --install '" HONE_BINARY_DIR "/runtime/layer' --prefix first && mkdir first/bin && "
              "cp \"$HONE\" first/bin && mv first second"),
        0)
        << errors;
  }

  std::string output, errors;
};

TEST_F(Exec, IsSilentByDefault) {
  EXPECT_EQ(shell(R"("$HONE" exec --lower=int64 -- "$SAMPLE")"), 0);
  EXPECT_EQ(output + errors, "");
}

TEST_F(Exec, PassesItsOptionsOnAndSummarizesAtExit) {
  // The sample never destroys its instance.
  EXPECT_EQ(
      shell(
          R"("$HONE" exec -Os --lower=int64 --summary --log-level info --log-file notes --dump-dir dump sh -c 'cd / && "$SAMPLE"')"),
      0);
  EXPECT_EQ(output + errors, "");
  EXPECT_TRUE(
      contains(read_text(folder / "notes"), "bytes, lowered\nhone: summary: 1 rewritten (0 specialized, 1 lowered"));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder / "dump"), {}), 3);
}

TEST_F(Exec, EndsAsTheCommandDoes) {
  EXPECT_EQ(exit_code(R"("$HONE" exec -- sh -c 'exit 42')"), 42);
  EXPECT_EQ(WTERMSIG(shell(R"(exec "$HONE" exec -- sh -c 'kill -TERM $$')")), SIGTERM);
  EXPECT_EQ(exit_code(R"("$HONE" exec -- ./missing)"), 127);
  EXPECT_TRUE(contains(errors, "cannot run ./missing"));
  EXPECT_EQ(exit_code(R"("$HONE" exec -- ./errors)"), 126);
}

TEST_F(Exec, RefusesBadOptions) {
  for (const auto& [options, message] : {std::pair("--summary", "no command"),
                                         {"--wat true", "unknown argument: '--wat'"},
                                         {"--log-level=loud true", "'loud' is not one of"},
                                         {"--lower=int128 true", "unknown lowering 'int128'"},
                                         {"--cache-size=1G true", "'1G' is not a whole number of MiB"},
                                         {"--replace-dir absent true", "absent is not a folder"}}) {
    EXPECT_EQ(exit_code(std::string("\"$HONE\" exec ") + options), 2);
    EXPECT_TRUE(contains(errors, message));
  }
  EXPECT_EQ(exit_code(R"(VK_LAYER_PATH=. "$HONE" exec --validate true)"), 1);
  EXPECT_TRUE(contains(errors, "validation layer is not installed"));
}

TEST_F(Exec, KeepsTheUsersLayersPathsAndSettings) {
  shell(R"(VK_INSTANCE_LAYERS=A:B VK_ADD_LAYER_PATH=/mine VK_HONE_OPTIMIZATION=size "$HONE" exec --summary env)");
  EXPECT_TRUE(contains(output, "VK_INSTANCE_LAYERS=VK_LAYER_HONE_compiler:A:B\n"));
  EXPECT_TRUE(contains(output, "explicit_layer.d:/mine\n"));
  EXPECT_TRUE(contains(output, "VK_HONE_OPTIMIZATION=size\n"));
  shell(R"(VK_HONE_TUNE=radv "$HONE" exec --tune=auto env)");
  EXPECT_TRUE(contains(output, "VK_HONE_TUNE=auto\n"));
  EXPECT_EQ(shell(R"(VK_LAYER_PATH=/mine "$HONE" exec --summary "$SAMPLE")"), 0);
  EXPECT_TRUE(contains(errors, "1 rewritten"));
}

TEST_F(Exec, ValidationSeesWhatTheDriverGets) {
  // The sample keeps its device, which looks leaked once the validation layer has dropped its tables at exit.
  EXPECT_EQ(shell(R"(ASAN_OPTIONS=detect_leaks=0 "$HONE" exec --validate --lower=int64 --dump-dir dump "$SAMPLE")"), 0);
  EXPECT_EQ(output + errors, "");

  // Only a validation layer below Hone can object to a replacement.
  const std::string hash = read_text(folder / "dump/index.tsv").substr(0, 16);
  write_bytes(folder / "replace" / (hash + ".spv"),
              bytes_of(compile_shader("#version 460\nlayout(local_size_x = 1024, local_size_y = 2) in; void main() {}",
                                      "too_large.comp")));
  shell(R"("$HONE" exec --validate --replace-dir replace "$SAMPLE")");
  EXPECT_TRUE(contains(output + errors, "VUID-RuntimeSpirv-x-06432"));
}

TEST_F(Exec, WorksFromAnInstallationThatHasMoved) {
  install();
  EXPECT_EQ(shell(R"(VK_LOADER_DEBUG=layer second/bin/hone exec --summary "$SAMPLE")"), 0);
  EXPECT_TRUE(contains(errors, "1 rewritten"));
  EXPECT_TRUE(contains(errors, "second/share/vulkan/explicit_layer.d/../../../lib"));

  // Where the loader picks that installation's layer, the build tree's `hone` still gets its own.
  EXPECT_EQ(
      shell(
          R"("$HONE" exec --summary env VK_LAYER_PATH=second/share/vulkan/explicit_layer.d LD_DEBUG=files "$SAMPLE")"),
      0);
  EXPECT_TRUE(contains(errors, "1 rewritten"));
  EXPECT_TRUE(contains(errors, "calling init: " + fs::canonical(HONE_BINARY_DIR "/lib/libVkLayer_hone.so").string()));
}

TEST_F(Exec, WarnsWhereA32BitProgramHasNoLayer) {
  install();
  using namespace std::string_literals;
  const std::string stub = "MZ" + std::string(58, '\0') + "\x40\0\0\0PE\0\0"s;
  write_bytes(folder / "old.exe", stub + "\x4c\x01");
  write_bytes(folder / "new.exe", stub + "\x64\x86");
  write_bytes(folder / "cut.exe", "MZ");
  write_bytes(folder / "games/old", "\177ELF\1" + std::string(64, '\0'));
  for (const auto& [command, warning] : {std::pair("games/old", "games/old is a 32-bit program"),
                                         {"old", "old is a 32-bit program"},
                                         {"true old.exe", "old.exe is a 32-bit program"},
                                         {"true new.exe cut.exe games old", ""}}) {
    shell("PATH=games:$PATH second/bin/hone exec "s + command);
    EXPECT_TRUE(contains(errors, warning));
    EXPECT_EQ(errors.empty(), !*warning) << errors;
  }
  write_bytes(folder / "second/share/vulkan/explicit_layer.d/VkLayer_hone_32.json", "{}");
  EXPECT_EQ(shell("second/bin/hone exec true old.exe"), 0);
  EXPECT_EQ(errors, "");
}

TEST_F(Exec, AnotherBuildSharesNothingThatIsStored) {
  install();
  const auto launch = [&] {
    EXPECT_EQ(shell(R"(second/bin/hone exec --summary --cache-dir kept "$SAMPLE")"), 0);
    return errors;
  };
  launch();
  EXPECT_TRUE(contains(launch(), "1 cached"));

  // The same version, with one bit of the linker's build id changed.
  fs::path library;
  for (const auto& file : fs::recursive_directory_iterator(folder / "second")) {
    if (file.path().filename() == "libVkLayer_hone.so") library = file.path();
  }
  std::string bytes = read_text(library);
  const std::string_view note("\4\0\0\0\24\0\0\0\3\0\0\0GNU\0", 16);
  bytes.at(bytes.find(note) + note.size()) ^= 1;
  write_bytes(library, bytes);
  EXPECT_TRUE(contains(launch(), "0 cached"));
}

TEST_F(Exec, AVariableIsEnoughToEnableAnInstalledLayer) {
  install();
  set_variable("XDG_DATA_HOME", folder / "second/share");
  set_variable("VK_HONE_SUMMARY", "true");
  for (const auto& [command, summaries] : {std::pair("", 0),
                                           {"ENABLE_HONE=1", 1},
                                           {"ENABLE_HONE=1 DISABLE_HONE=1", 0},
                                           {"second/bin/hone exec", 1},
                                           {"ENABLE_HONE=1 second/bin/hone exec", 1}}) {
    EXPECT_EQ(shell(std::string(command) + R"( "$SAMPLE")"), 0) << command;
    EXPECT_EQ(std::ranges::count(errors, '\n'), summaries) << command << "\n" << errors;
    EXPECT_EQ(errors.starts_with("hone: summary: 1 rewritten"), summaries == 1) << command;
  }
}

TEST_F(Exec, ReportComparesTheDumpedPairs) {
  ASSERT_EQ(shell(R"("$HONE" exec --lower=int64 --dump-dir dump "$SAMPLE" && "$HONE" report --json dump)"), 0)
      << errors;
  const std::string hash = read_text(folder / "dump/index.tsv").substr(0, 16);
  EXPECT_TRUE(contains(output, "\"" + hash + " (compute main)\""));
  for (const auto& [field, suffix] : {std::pair("before", ".in.spv"), {"after", ".out.spv"}}) {
    const std::uintmax_t size = fs::file_size(folder / "dump" / (hash + suffix));
    EXPECT_TRUE(contains(output, "\"" + std::string(field) + "\": " + std::to_string(size)));
  }

  // Release 0.2.1 wrote no index, and a shader that could not be lowered has no output.
  fs::remove(folder / "dump/index.tsv");
  fs::copy(folder / "dump" / (hash + ".in.spv"), folder / "dump/failed.in.spv");
  EXPECT_EQ(shell(R"("$HONE" report --json dump)"), 0);
  EXPECT_TRUE(contains(output, "\"" + hash + "\""));
  EXPECT_TRUE(contains(output, "\"failed\""));
  EXPECT_EQ(exit_code(R"(mkdir empty && "$HONE" report empty)"), 2);
}

TEST_F(Exec, LibraryExportsOneSymbolAndNeedsOnlyTheCLibrary) {
  set_variable("LIBRARY", HONE_BINARY_DIR "/lib/libVkLayer_hone.so");
  shell("'" HONE_NM "' --dynamic --defined-only \"$LIBRARY\" | cut -d ' ' -f 3");
  EXPECT_EQ(output, "vkNegotiateLoaderLayerInterfaceVersion\n");
  // ld.so is part of the C library.
  shell("'" HONE_READELF
        "' --dynamic \"$LIBRARY\" | grep NEEDED | grep -o '\\[[a-z+_]*' | grep -v -e ld -e san | sort");
  EXPECT_EQ(output, "[libc\n[libm\n");
}

}  // namespace
}  // namespace hone::testing
