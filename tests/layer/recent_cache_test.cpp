#include "runtime/layer/recent_cache.hpp"

#include <gtest/gtest.h>

namespace hone::testing {
namespace {

TEST(RecentCache, ForgetsTheLeastRecentlyUsed) {
  const auto key = [](std::uint8_t number) { return layer::Hash{{number}}; };
  layer::RecentCache<int> cache(20);
  cache.insert(key(1), std::make_shared<int>(1), 10);
  cache.insert(key(2), std::make_shared<int>(2), 10);
  EXPECT_EQ(*cache.insert(key(2), std::make_shared<int>(-2), 10), 2);
  EXPECT_TRUE(cache.find(key(1)));
  cache.insert(key(3), std::make_shared<int>(3), 10);
  EXPECT_TRUE(cache.find(key(1)) && cache.find(key(3)));
  EXPECT_FALSE(cache.find(key(2)));
  EXPECT_EQ(*cache.insert(key(4), std::make_shared<int>(4), 21), 4);
  EXPECT_FALSE(cache.find(key(4)));
}

}  // namespace
}  // namespace hone::testing
