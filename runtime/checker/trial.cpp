#include "runtime/checker/trial.hpp"

#include <algorithm>

namespace hone::checker {
namespace {

// Why a set of data gives no verdict. Of several, the last one listed is reported: it got furthest.
enum class Obstacle { endless, out_of_bounds, silent, undefined_arithmetic, unstable, uninitialized, race, none };

constexpr const char* obstacle_texts[] = {
    "its loops do not end soon enough on any data that was tried",
    "it goes out of bounds on all data that was tried",
    "it writes nothing",
    "it disagrees with itself: most of what it writes is undefined, infinite or NaN on the data that was tried",
    "it disagrees with itself: its results swing with the rounding of floats",
    "it disagrees with itself: its results depend on values that it never initialized",
    "it disagrees with itself: its results depend on the order of its invocations",
};

Variation with_junk(Undefined kind, std::uint32_t round) {
  Variation variation;
  variation.junk[static_cast<std::size_t>(kind)] = round;
  return variation;
}

// The verdict on one set of data, which the watched shader has got through without trouble.
class Hearing {
 public:
  using Watch = std::function<WatchedRun(const Data&, const Variation&)>;
  using Run = std::function<Outputs(Rig::Version, const Data&)>;

  Hearing(const Scene& scene, const Data& data, const Outputs& baseline, std::vector<Difference> written, Watch watch,
          Run run)
      : scene_(scene),
        data_(data),
        baseline_(baseline),
        written_(std::move(written)),
        watch_(std::move(watch)),
        run_(std::move(run)) {}

  Obstacle hold() {
    constexpr std::uint32_t rounds = 3;
    if (const Obstacle obstacle = look_for_disagreement(1, rounds); obstacle != Obstacle::none) return obstacle;
    expected_ = run_(Rig::original, data_);
    actual_ = run_(Rig::candidate, data_);
    differences_ = differences(scene_, expected_, actual_);
    std::erase_if(differences_, [&](const Difference& difference) { return freedom_.is_released(difference.place); });
    if (differences_.empty()) return Obstacle::none;

    // The original as the driver compiles it may round differently from the watched copy, and both are right.
    freedom_.widen(differences(scene_, expected_, baseline_));
    const std::size_t surprise = look_for_excuses();
    if (suspects().empty()) return has_enough_left() ? Obstacle::none : Obstacle::unstable;
    // Values that the noise alone moves only now and then: the candidate may have moved a few more.
    if (suspects().size() <= 4 * surprise) return Obstacle::unstable;
    if (const Obstacle obstacle = look_for_disagreement(rounds + 1, 5 * rounds); obstacle != Obstacle::none)
      return obstacle;
    if (suspects().empty()) return Obstacle::undefined_arithmetic;
    if (!is_repeatable()) return Obstacle::race;

    finding = {data_, expected_, actual_, suspects(), {}, written_.size()};
    for (const Difference& difference : finding->differences)
      finding->tolerances.push_back(freedom_.tolerance(difference));
    return Obstacle::none;
  }

  [[nodiscard]] std::size_t written() const { return written_.size(); }

  std::optional<Finding> finding;

 private:
  Obstacle look_for_disagreement(std::uint32_t first_round, std::uint32_t last_round) {
    for (std::uint32_t round = first_round; round <= last_round; ++round) {
      const WatchedRun shuffled = watch_(data_, {.order = round});
      if (shuffled.troubles || !differences(scene_, baseline_, shuffled.outputs).empty()) return Obstacle::race;
      const WatchedRun littered = watch_(data_, with_junk(Undefined::memory, round));
      if (littered.troubles || !differences(scene_, baseline_, littered.outputs).empty())
        return Obstacle::uninitialized;
      if (!scene_.draw.empty()) {
        // An output that was never written is no result.
        const WatchedRun unwritten = watch_(data_, with_junk(Undefined::output, round));
        if (unwritten.troubles) return Obstacle::uninitialized;
        const std::vector<Difference> found = differences(scene_, baseline_, unwritten.outputs);
        freedom_.release(found);
        std::erase_if(written_, [&](const Difference& value) {
          return std::ranges::binary_search(found, value.place, {}, &Difference::place);
        });
      }
      // This is the fault of made-up data rather than of the shader, so it costs only the values that it touches.
      const WatchedRun undefined = watch_(data_, with_junk(Undefined::arithmetic, round));
      freedom_.release(differences(scene_, baseline_, undefined.outputs));
      if (undefined.troubles || !has_enough_left()) return Obstacle::undefined_arithmetic;
    }
    return Obstacle::none;
  }

  [[nodiscard]] bool has_enough_left() const {
    const std::size_t lost = std::ranges::count_if(written_, [&](const Difference& value) {
      const auto differing = std::ranges::lower_bound(differences_, value.place, {}, &Difference::place);
      if (differing != differences_.end() && differing->place == value.place) return freedom_.is_vague(*differing);
      return freedom_.is_released(value.place);
    });
    return 2 * lost <= written_.size();
  }

  [[nodiscard]] std::vector<Difference> suspects() const {
    std::vector<Difference> left = differences_;
    std::erase_if(left, [&](const Difference& difference) { return freedom_.allows(difference); });
    return left;
  }

  // Runs with noise until it explains every difference. Returns the most values that one of the later runs moved
  // further than all before it did.
  std::size_t look_for_excuses() {
    constexpr std::uint32_t most_runs = 192;
    std::size_t surprise = 0;
    for (std::uint32_t run = 1; run <= most_runs && !suspects().empty(); ++run) {
      const Variation variation{.junk = {0, 0, run / 2}, .noise = run};
      const std::size_t moved = freedom_.widen(differences(scene_, expected_, watch_(data_, variation).outputs));
      if (run > most_runs / 3) surprise = std::max(surprise, moved);
    }
    return surprise;
  }

  // Two workgroups that add to one value give the same in any order, and lose an update only now and then. So the
  // original must always give the same, and a value counts only if the candidate always gets it wrong.
  bool is_repeatable() {
    constexpr int repeats = 16;
    for (int i = 0; i < repeats; ++i) {
      for (const Difference& difference : differences(scene_, expected_, run_(Rig::original, data_))) {
        if (!freedom_.allows(difference)) return false;
      }
      const std::vector<Difference> again = differences(scene_, expected_, run_(Rig::candidate, data_));
      std::erase_if(differences_, [&](const Difference& difference) {
        return !std::ranges::binary_search(again, difference.place, {}, &Difference::place);
      });
    }
    return !suspects().empty();
  }

  const Scene& scene_;
  const Data& data_;
  const Outputs& baseline_;
  std::vector<Difference> written_;
  Watch watch_;
  Run run_;
  Freedom freedom_{scene_};
  Outputs expected_;
  Outputs actual_;
  std::vector<Difference> differences_;
};

class Search {
 public:
  Search(const Scene& scene, Rig& rig, const TrialSettings& settings, std::vector<std::uint32_t>& reached)
      : scene_(scene), rig_(rig), settings_(settings), reached_(reached), maker_(scene, settings.seed) {}

  TrialResult run(std::uint32_t bit_count) && {
    // All limits are counts, so that a run does not depend on the machine's speed.
    constexpr std::size_t first_fresh = 14, most_tries = 400, patience = 50;
    constexpr std::uint64_t most_iterations = 40'000'000;
    constexpr std::uint32_t usual_fuel = 2048, most_fuel = 32768;
    rig_.fuel = usual_fuel;
    for (std::size_t tries = 0, last_gain = 0; tries < most_tries && iterations_ < most_iterations; ++tries) {
      const bool has_enough = result_.judged_sets >= least_sets;
      if (result_.finding || (has_enough && count_bits(reached_, bit_count) == bit_count)) break;
      if (tries > last_gain + (has_enough ? patience : 3 * patience)) break;
      if (tries == first_fresh && obstacle_ == Obstacle::endless) rig_.fuel = most_fuel;
      const bool is_fresh = tries < first_fresh || parents_.empty() || tries % 4 == 0;
      // The later parents got further.
      const std::size_t parent = is_fresh ? 0 : std::max(maker_.below(parents_.size()), maker_.below(parents_.size()));
      if (try_data(is_fresh ? maker_.fresh() : maker_.changed(parents_[parent]))) last_gain = tries;
    }
    if (result_.judged_sets == 0) result_.obstacle = obstacle_texts[static_cast<std::size_t>(obstacle_)];
    return std::move(result_);
  }

 private:
  static constexpr std::size_t least_sets = 7;

  WatchedRun watch(const Data& data, const Variation& variation) {
    settings_.announce(Rig::watched);
    WatchedRun run = rig_.watch(data, variation);
    iterations_ += run.iterations;
    return run;
  }

  static bool adds_to(std::span<const std::uint32_t> known, std::span<const std::uint32_t> more) {
    return !std::ranges::equal(known, more, [](std::uint32_t old, std::uint32_t word) { return (word & ~old) == 0; });
  }
  static void add_to(std::span<std::uint32_t> known, std::span<const std::uint32_t> more) {
    std::ranges::transform(known, more, known.begin(), std::bit_or());
  }

  std::vector<Difference> written_by(const Data& data, const Outputs& outputs) const {
    Outputs initial(outputs.size());
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      if (!outputs[i].empty()) initial[i] = *data.contents[i];
    }
    return differences(scene_, initial, outputs);
  }

  // Returns whether the data brought anything new.
  bool try_data(const Data& data) {
    const WatchedRun baseline = watch(data, {});
    if (baseline.troubles & WatchBlock::out_of_fuel) return false;
    obstacle_ = std::max(obstacle_, baseline.troubles ? Obstacle::out_of_bounds : Obstacle::silent);
    if (baseline.troubles) return false;
    // Data that gets further is worth changing, even if it gives no verdict itself.
    const bool gets_further = adds_to(seen_, baseline.reached);
    add_to(seen_, baseline.reached);
    if (gets_further) parents_.push_back(data);

    std::vector<Difference> written = written_by(data, baseline.outputs);
    const std::size_t count = written.size();
    const bool is_gain = adds_to(reached_, baseline.reached) || count > 2 * most_written_;
    if (!is_gain && (count == 0 || result_.judged_sets >= least_sets)) return gets_further;
    Hearing hearing(scene_, data, baseline.outputs, std::move(written), std::bind_front(&Search::watch, this),
                    [&](Rig::Version version, const Data& given) {
                      settings_.announce(version);
                      return rig_.run(version, given);
                    });
    if (const Obstacle obstacle = hearing.hold(); obstacle != Obstacle::none) {
      obstacle_ = std::max(obstacle_, obstacle);
      return gets_further;
    }
    result_.finding = std::move(hearing.finding);
    // That both versions write nothing is worth knowing, but is not enough to pass.
    result_.judged_sets += result_.finding || hearing.written() != 0;
    add_to(reached_, baseline.reached);
    most_written_ = std::max(most_written_, count);
    if (is_gain && !gets_further) parents_.push_back(data);
    return is_gain;
  }

  const Scene& scene_;
  Rig& rig_;
  const TrialSettings& settings_;
  std::vector<std::uint32_t>& reached_;
  std::vector<std::uint32_t> seen_ = std::vector<std::uint32_t>(reached_.size());  // on any data without trouble
  DataMaker maker_;
  std::vector<Data> parents_;
  TrialResult result_;
  Obstacle obstacle_ = Obstacle::endless;
  std::uint64_t iterations_ = 0;
  std::size_t most_written_ = 0;
};

}  // namespace

std::uint32_t count_bits(std::span<const std::uint32_t> words, std::uint32_t count) {
  std::uint32_t set = 0;
  for (std::uint32_t bit = 0; bit < count; ++bit) set += words[bit / 32] >> bit % 32 & 1;
  return set;
}

TrialResult run_trial(const Scene& scene, Rig& rig, const TrialSettings& settings, std::uint32_t bit_count,
                      std::vector<std::uint32_t>& reached) {
  reached.resize((bit_count + 31) / 32);
  return Search(scene, rig, settings, reached).run(bit_count);
}

}  // namespace hone::checker
