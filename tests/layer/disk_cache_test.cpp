// Rewrites that are kept between launches.

#include "runtime/layer/disk_cache.hpp"

#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "tests/layer/fixture.hpp"

namespace hone::testing {
namespace {

namespace fs = std::filesystem;
using layer::Hash;

std::vector<fs::path> entries_in(const fs::path& folder) {
  std::vector<fs::path> entries;
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(folder)) {
    if (file.path().filename().string().size() == 32) entries.push_back(file.path());
  }
  return entries;
}

class Launches : public LayerTest {
 protected:
  // Runs a module without variants and one with, and returns how many of them came from the cache.
  int launch() {
    start({hone_layer, probe_layer});
    EXPECT_EQ(compute(app->make_module(fixed_)), seed * default_factor + 1);
    EXPECT_EQ(compute(app->make_module(specializable_), &constants_.info), constants_.expected(1));
    EXPECT_EQ(summary("rewritten"), 2);
    return summary("cached");
  }

  fs::path cache = folder / "cache/hone";

 private:
  Words fixed_ = fixed_shader();
  Words specializable_ = specializable_shader("a.comp");
  Constants constants_;
};

TEST_F(Launches, TheSecondCompilesNothing) {
  probe().hides_int64 = true;
  EXPECT_EQ(launch(), 0);
  const std::vector<Words> first = probe().compiled;
  EXPECT_EQ(launch(), 2);
  EXPECT_EQ(summary("parsed"), 0);
  EXPECT_EQ(summary("lowered"), 2);
  EXPECT_EQ(probe().compiled, first);
  EXPECT_EQ(fs::status(cache / "rewrites").permissions(), fs::perms::owner_all);
}

TEST_F(Launches, OtherSettingsAndDevicesGetTheirOwnCode) {
  launch();
  probe().hides_int64 = true;
  EXPECT_EQ(launch(), 0);
  set_variable("VK_HONE_STRICT_FLOAT", "false");
  EXPECT_EQ(launch(), 0);
}

TEST_F(Launches, AShaderThatCannotBeOptimizedIsTriedOnce) {
  set_variable("VK_HONE_LOG_LEVEL", "warning");
  Words code = fixed_shader();
  code.insert(code.end() - 2, 1 << 16 | 0xfff0);
  std::vector<std::string> warnings;
  for (const int parsed : {1, 0}) {
    start({hone_layer, probe_layer});
    EXPECT_EQ(probe().modules.at(app->make_module(code)), code);
    warnings.push_back(log());
    EXPECT_EQ(summary("parsed"), parsed);
  }
  EXPECT_TRUE(contains(warnings[1], "is passed on as it is: "));
  EXPECT_EQ(warnings[0], warnings[1]);
}

TEST_F(Launches, SettingsMoveTheCacheOrTurnItOff) {
  set_variable("VK_HONE_CACHE_SIZE", "0");
  launch();
  set_variable("VK_HONE_CACHE_SIZE", "8");
  set_variable("VK_HONE_CACHE_DIR", folder / "else/where");
  EXPECT_EQ(launch(), 0);
  EXPECT_FALSE(entries_in(folder / "else/where").empty());
  EXPECT_FALSE(fs::exists(cache));
}

TEST_F(Launches, ACacheThatCannotBeWrittenCostsOnlySpeed) {
  write_bytes(cache, "a file in its place");
  EXPECT_EQ(launch(), 0);
  EXPECT_TRUE(log().starts_with("hone: summary")) << log();
  set_variable("VK_HONE_LOG_LEVEL", "warning");
  EXPECT_EQ(launch(), 0);
  EXPECT_TRUE(contains(log(), "rewrites are not kept for the next launch: cannot create"));
}

class Store : public LayerTest {
 protected:
  Store() {
    settings.cache_dir = folder / "store";
    settings.cache_mebibytes = 1;
  }

  static Hash key(int number) { return Hash::of(std::to_string(number)); }
  static std::string bytes(int number) { return std::string(3000 + number % 7 * 1000, static_cast<char>(number)); }

  [[nodiscard]] fs::path path_of(int number) const {
    const std::string name = key(number).name();
    return folder / "store/rewrites" / name.substr(0, 1) / name;
  }

  [[nodiscard]] std::uintmax_t size_on_disk() const {
    std::uintmax_t total = 0;
    for (const auto& file : fs::recursive_directory_iterator(settings.cache_dir)) {
      if (file.is_regular_file()) total += file.file_size();
    }
    return total;
  }

  layer::Settings settings;
  layer::Log silent{{.log_level = layer::LogLevel::off}};
};

TEST_F(Store, ADamagedOrForeignEntryIsAMiss) {
  layer::DiskCache cache(settings, silent);
  cache.store(key(2), bytes(2));
  const std::function<void(const fs::path&, std::string)> harms[] = {
      [](const fs::path& path, const std::string& whole) { write_bytes(path, whole.substr(0, whole.size() - 1)); },
      [](const fs::path& path, const std::string& whole) { write_bytes(path, whole + '\0'); },
      [](const fs::path& path, std::string whole) { write_bytes(path, whole.replace(100, 1, "x")); },
      [](const fs::path& path, const std::string&) { write_bytes(path, ""); },
      [&](const fs::path& path, const std::string&) { fs::copy(path_of(2), path); },
      [](const fs::path& path, const std::string&) { mkfifo(path.c_str(), 0600); },
  };
  for (const auto& harm : harms) {
    cache.store(key(1), bytes(1));
    ASSERT_EQ(cache.find(key(1)), bytes(1));
    const std::string whole = read_text(path_of(1));
    fs::remove(path_of(1));
    harm(path_of(1), whole);
    EXPECT_EQ(cache.find(key(1)), std::nullopt);
  }
}

TEST_F(Store, AFolderThatOthersCanWriteIsNotTrusted) {
  layer::DiskCache(settings, silent).store(key(1), bytes(1));
  const fs::path rewrites = folder / "store/rewrites";
  fs::permissions(rewrites, fs::perms::others_read, fs::perm_options::add);
  EXPECT_EQ(layer::DiskCache(settings, silent).find(key(1)), bytes(1));
  EXPECT_EQ(fs::status(rewrites).permissions(), fs::perms::owner_all);
  fs::permissions(rewrites, fs::perms::all);
  EXPECT_EQ(layer::DiskCache(settings, silent).find(key(1)), std::nullopt);
}

TEST_F(Store, KeepsToItsSizeAndDropsWhatWasUsedLongestAgo) {
  layer::DiskCache cache(settings, silent);
  for (const int number : {0, 1}) cache.store(key(number), bytes(number));
  const fs::path foreign = path_of(0).replace_filename("notes"),
                 left_by_a_kill = path_of(0).replace_filename(".hone-1-1");
  for (const fs::path& path : {foreign, left_by_a_kill}) write_bytes(path, "some bytes");
  const auto yesterday = fs::file_time_type::clock::now() - std::chrono::hours(24);
  for (const fs::path& path : {foreign, left_by_a_kill}) fs::last_write_time(path, yesterday);

  for (int number = 2; number < 600; ++number) {
    cache.store(key(number), bytes(number));
    ASSERT_EQ(cache.find(key(number)), bytes(number));
    fs::last_write_time(path_of(number), yesterday + std::chrono::seconds(number));
    fs::last_write_time(path_of(0), yesterday);
    ASSERT_EQ(cache.find(key(0)), bytes(0)) << "it was just used";
    if (number == 2) fs::last_write_time(path_of(1), yesterday);
  }
  EXPECT_EQ(cache.find(key(1)), std::nullopt);
  EXPECT_LE(size_on_disk(), 1U << 20);
  EXPECT_GT(size_on_disk(), 1U << 19);
  EXPECT_TRUE(fs::exists(foreign));
  EXPECT_FALSE(fs::exists(left_by_a_kill));
}

TEST_F(Store, SurvivesBeingClearedAndALimitOnFileSizes) {
  layer::DiskCache cache(settings, silent);
  cache.store(key(1), bytes(1));
  fs::remove_all(settings.cache_dir);
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{100, before.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  cache.store(key(2), bytes(2));  // SIGXFSZ would end the test
  setrlimit(RLIMIT_FSIZE, &before);
  cache.store(key(3), bytes(3));
  EXPECT_EQ(entries_in(settings.cache_dir), std::vector{path_of(3)});
}

TEST_F(Store, ProcessesShareItAndMayBeKilledAtAnyTime) {
  constexpr int keys = 400, writers = 4;
  const auto churn = [&](int first) {
    layer::DiskCache cache(settings, silent);
    for (int number = first;; number = (number + 1) % keys) {
      if (cache.find(key(number)).value_or(bytes(number)) != bytes(number)) _exit(1);
      cache.store(key(number), bytes(number));
    }
  };
  for (int round = 0; round < 5; ++round) {
    std::vector<pid_t> processes;
    for (int writer = 0; writer < writers; ++writer) {
      if (processes.emplace_back(fork()) == 0) churn(round * 80 + writer);
      ASSERT_GT(processes.back(), 0);
    }
    // Until they have passed what the round before reached.
    while (!fs::exists(path_of(round * 80 + 70))) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    for (const pid_t process : processes) {
      int status = 0;
      kill(process, SIGKILL);
      waitpid(process, &status, 0);
      EXPECT_TRUE(WIFSIGNALED(status)) << "it read the wrong bytes";
    }
  }
  layer::DiskCache cache(settings, silent);
  std::size_t found = 0;
  for (int number = 0; number < keys; ++number) found += cache.find(key(number)) == bytes(number);
  EXPECT_EQ(found, entries_in(settings.cache_dir).size());
  EXPECT_GT(found, 0U);
  EXPECT_LE(size_on_disk(), 1U << 20);
}

}  // namespace
}  // namespace hone::testing
