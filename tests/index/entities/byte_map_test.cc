#include "index/entities/byte_map.h"

#include <map>
#include <random>
#include <string>
#include <vector>

#include "gtest/gtest.h"

namespace akin {
namespace {

TEST(ByteMap, AgreesWithAnOrderedMapAndLeavesItsCopiesAlone) {
  using Twin = std::map<std::string, std::string>;
  std::mt19937 random;
  std::vector<std::pair<ByteMap, Twin>> versions(1);
  for (int version = 0; version < 12; ++version) {
    auto [map, twin] = versions.back();
    for (int i = 0; i < 700; ++i) {
      const std::string key = std::to_string(random() % 6000);
      const std::string value(random() % 4 == 0 ? 0 : random() % 200, static_cast<char>(random()));
      map.Set(key, value);
      twin[key] = value;
      if (value.empty()) twin.erase(key);
    }
    versions.emplace_back(std::move(map), std::move(twin));
  }
  for (const auto& [map, twin] : versions) {
    Twin listed;
    map.ForEach([&](std::string_view key, std::string_view value) { listed.emplace(key, value); });
    EXPECT_TRUE(listed == twin);
    EXPECT_EQ(map.size(), twin.size());
    for (const auto& [key, value] : twin) ASSERT_EQ(map.Find(key), value);
    EXPECT_EQ(map.Find("absent"), "");
  }
}

}  // namespace
}  // namespace akin
