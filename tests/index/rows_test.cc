#include "base/rows.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "base/null.h"

namespace akin {
namespace {

TEST(Rows, FollowTheStoredFormat) {
  const Rows rows = {{"ok", kNull, ""}};
  EXPECT_EQ(rows[0].packed(), std::string_view("\3ok\0\1", 5));
  const std::vector<std::string_view> cells = rows[0].Cells();
  EXPECT_THAT(cells, testing::ElementsAre("ok", "", ""));
  EXPECT_TRUE(IsNull(cells[1]));
  EXPECT_FALSE(IsNull(cells[2]));
}

TEST(Rows, PutNullBeforeEmpty) {
  const Rows rows = {{"a", kNull}, {"a", ""}};
  EXPECT_TRUE(rows[0].Precedes(rows[1]));
  EXPECT_FALSE(rows[1].Precedes(rows[0]));
}

RC_GTEST_PROP(Rows, GiveBackWhatTheyTook, ()) {
  const auto row = *rc::gen::container<std::vector<std::string>>(
      rc::gen::scale(3, rc::gen::arbitrary<std::string>()));
  Rows rows;
  rows.Add(row);
  const std::vector<std::string_view> cells = rows[0].Cells();
  RC_ASSERT(std::vector<std::string>(cells.begin(), cells.end()) == row);
}

}  // namespace
}  // namespace akin
