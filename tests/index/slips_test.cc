// Whether Mark and Mary at one address are two people depends on the rest of their table.

#include <gtest/gtest.h>

#include <random>

#include "tests/index/groups.h"

namespace akin {
namespace {

// People who each have a surname and a house of their own.
class Households {
 public:
  void Add(int count, std::string_view one, std::string_view other) {
    for (int i = 0; i < count; ++i) {
      const std::string rest = " " + Word() + "|" + std::to_string(1 + random_() % 300) + " " +
                               Word() + " Road|" + Word();
      for (const std::string_view given : {one, other}) lines_.push_back(std::string(given) + rest);
    }
  }

  // Of the first `count` households, those whose two rows are grouped.
  int GroupedOfFirst(int count) const {
    const Sets sets = Groups(lines_, {}, [](Definition& definition) {
      definition.columns[0].kind = ColumnKind::kPerson;
      definition.columns[1].kind = definition.columns[2].kind = ColumnKind::kAddress;
    });
    return static_cast<int>(std::ranges::count_if(
        sets, [&](const std::vector<int>& set) { return set.size() == 2 && set[1] <= 2 * count; }));
  }

 private:
  std::string Word() {
    std::string word(8, 'a');
    for (char& letter : word) letter += static_cast<char>(random_() % 26);
    return word;
  }

  std::mt19937 random_{1};
  Lines lines_;
};

TEST(Slips, AreAssumedInATableFullOfTyposThatHasNoRelatives) {
  Households table;
  table.Add(25, "Mark", "Mary");
  table.Add(300, "Richard", "Ricahrd");
  EXPECT_EQ(table.GroupedOfFirst(25), 25);
}

TEST(Slips, AreNotAssumedWhereRelativesShareHomes) {
  Households table;
  table.Add(25, "Mark", "Mary");
  table.Add(300, "Richard", "Ricahrd");
  table.Add(25, "Peter", "Susan");
  EXPECT_EQ(table.GroupedOfFirst(25), 0);
}

TEST(Slips, AreNotAssumedWhereOtherTyposAreFew) {
  Households table;
  table.Add(25, "Mark", "Mary");
  table.Add(100, "Richard", "Ricahrd");
  table.Add(200, "Richard", "Richard");
  EXPECT_EQ(table.GroupedOfFirst(25), 0);
}

TEST(Slips, AreNotAssumedFromAFewPairs) {
  Households table;
  table.Add(10, "Mark", "Mary");
  table.Add(300, "Richard", "Ricahrd");
  EXPECT_EQ(table.GroupedOfFirst(10), 0);
}

}  // namespace
}  // namespace akin
