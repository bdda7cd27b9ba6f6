// Lowers the operations for which Hone has better code than the driver that --tune names.
#include "passes/lower/for_driver.hpp"

#include "passes/passes.hpp"

namespace hone::passes {
namespace {

struct Driver {
  std::string_view name;
  std::string_view slow_operations;  // as --lower names them
};

// Mesa divides 64-bit integers a bit at a time, in about eight times as many instructions as Hone needs.
constexpr Driver drivers[] = {{"none", {}}, {"radv", "int64-divmod"}, {"anv", "int64-divmod"}};

}  // namespace

std::vector<std::string_view> tuning_names() {
  std::vector<std::string_view> names;
  for (const Driver& driver : drivers) names.push_back(driver.name);
  return names;
}

bool lower_for_driver(ir::Module& module, const Options& options, Result& result) {
  const auto* const driver = std::ranges::find(drivers, options.tune, &Driver::name);
  if (driver == std::end(drivers) || driver->slow_operations.empty()) return false;
  return lower_int64(module, {.lower = {std::string(driver->slow_operations)}}, result);
}

}  // namespace hone::passes
