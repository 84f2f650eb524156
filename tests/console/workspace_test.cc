// What the browser's tests cannot wait for, or do not run under the sanitizers.

#include <chrono>
#include <memory>
#include <string>
#include <utility>

#include "cleanse/workspace/arguments.h"
#include "cleanse/workspace/quota.h"
#include "cleanse/workspace/registry.h"
#include "cleanse/workspace/result.h"
#include "cleanse/workspace/upload.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace akin::workspace {
namespace {

using testing::ElementsAre;

TEST(Registry, RemovesOnlyWhatHasGoneUnused) {
  Registry<int> registry("number", 2);
  const std::string idle = *registry.Add("owner", std::make_shared<int>(1));
  const std::string used = *registry.Add("owner", std::make_shared<int>(2));
  EXPECT_TRUE(absl::IsResourceExhausted(registry.Add("owner", std::make_shared<int>(3)).status()));
  const auto since = std::chrono::steady_clock::now();
  ASSERT_TRUE(registry.Find("owner", used).ok());
  registry.RemoveUnusedSince(since);
  EXPECT_TRUE(absl::IsNotFound(registry.Find("owner", idle).status()));
  registry.Remove("another", used);
  EXPECT_EQ(**registry.Find("owner", used), 2);
}

TEST(Upload, TakesItsRoomAndGivesItBack) {
  const auto quota = std::make_shared<Quota>(10);
  const auto receive = [&](std::string_view bytes) {
    return Upload::Receive("a.csv", [&] { return std::exchange(bytes, {}); }, Reservation(quota));
  };
  auto first = receive("name\nKim\n");
  ASSERT_TRUE(first.ok());
  EXPECT_TRUE(absl::IsResourceExhausted(receive("name\n").status()));
  first->reset();
  EXPECT_TRUE(receive("name\nPark\n").ok());
}

TEST(ShellCommand, QuotesWhatAShellWouldRead) {
  EXPECT_EQ(ShellCommand({"akin", AsPath("-a b.csv")},
                         {{"--on", "it's|$x"}, {"--merge"}, {"--key", "-id"}, {"--exact", ""}}),
            R"(akin './-a b.csv' --on 'it'\''s|$x' --merge --key=-id --exact '')");
}

Result FourAnswers() {
  return {Result::Shape::kLookup,
          {.header = {"size", "_Confidence", "_Verdict"},
           .rows = {{"10", "0.5799", "review"},
                    {"", "0.0000", "none"},
                    {"Large", "0.5800", "review"},
                    {"9", "1.0000", "match"}}}};
}

TEST(Result, AcceptsFromTheThresholdOn) {
  const Result result = FourAnswers();
  EXPECT_THAT(*result.Select({.accept_percent = 58, .verdict = v1::VERDICT_MATCH}),
              ElementsAre(2, 3));
  EXPECT_THAT(*result.Select({.accept_percent = 59, .verdict = v1::VERDICT_MATCH}), ElementsAre(3));
  EXPECT_EQ(result.histogram()[0].answers, 0U);
  EXPECT_DOUBLE_EQ(result.histogram()[58].expected_wrong, 0.42);
}

TEST(Result, SortsAndSearchesAsASpreadsheetDoes) {
  const Result result = FourAnswers();
  EXPECT_THAT(*result.Select({.sort_column = 0}), ElementsAre(3, 0, 2, 1));
  EXPECT_THAT(*result.Select({.sort_column = 0, .descending = true}), ElementsAre(2, 0, 3, 1));
  EXPECT_THAT(*result.Select({.text = "lARG"}), ElementsAre(2));
}

}  // namespace
}  // namespace akin::workspace
