// An index that has taken changes, against one that is built afresh from the same rows.

#include <gmock/gmock.h>

#include <algorithm>
#include <future>
#include <random>

#include "tests/index/tables.h"
#include "tools/synthetic/synthetic_task.h"

namespace akin {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const Task& FewCustomers() {
  static const Task task = Task::Of(Generate({.rows = 3'000, .inputs = 200})).value();
  return task;
}

// Too many rows to be built again for each change.
std::shared_ptr<const Index> LargeIndexWith(Lines lines, const Adjust& adjust = {}) {
  for (int i = 0; i < 1'200; ++i) lines.push_back("filler " + std::to_string(i) + "|elsewhere");
  return IndexOf(lines, adjust);
}

std::shared_ptr<const Index> Changed(const Index& index, const Lines& removed, const Lines& added) {
  return index.Change(RowsOf(removed), RowsOf(added)).value();
}

Lines Found(const Index& index, const std::string& input, const LookupOptions& options = {}) {
  Lines lines;
  const std::vector<Answer> answers = index.Lookup(RowsOf({input}), options).value();
  for (const Match& match : answers[0]) {
    lines.push_back(LineOf(match.row) + (match.verdict == Verdict::kMatch ? "" : "?"));
  }
  return lines;
}

TEST(Change, IsSeenAtOnceAndOnlyInTheNewVersion) {
  const auto before = LargeIndexWith({"Northwind Traders|Leeds"});
  const auto after = Changed(*before, {"Northwind Traders|Leeds"}, {"Southgate Motors|York"});
  EXPECT_EQ(after->pending(), 1);
  for (const bool exhaustive : {false, true}) {
    const LookupOptions options{.exhaustive = exhaustive, .rest = true, .explain = true};
    for (const char* input : {"Northwind Traders|Leeds", "Nortwind Traders|Leeds"}) {
      EXPECT_THAT(Found(*after, input, options), IsEmpty());
      EXPECT_THAT(Found(*before, input, options), ElementsAre("Northwind Traders|Leeds"));
    }
    for (const char* input : {"Southgate Motors|York", "Soutgate Motors|York"}) {
      EXPECT_THAT(Found(*after, input, options), ElementsAre("Southgate Motors|York"));
      EXPECT_THAT(Found(*before, input, options), IsEmpty());
    }
  }
}

TEST(Change, MakesAndPartsTwins) {
  const auto twins = Changed(*LargeIndexWith({"Acme|Leeds"}), {}, {"ACME|Leeds"});
  EXPECT_THAT(Found(*twins, "acme|leeds", {.min_confidence = 0.4, .max_matches = 3}),
              ElementsAre("ACME|Leeds?", "Acme|Leeds?"));
  for (const auto& index : {twins, twins->Compact().value()}) {
    EXPECT_THAT(Found(*Changed(*index, {"Acme|Leeds"}, {}), "acme|leeds"),
                ElementsAre("ACME|Leeds"));
  }
}

TEST(Change, KeepsToTheExactColumns) {
  const auto index = Changed(*LargeIndexWith({}, Exact(1)), {}, {"Southgate Motors|York"});
  EXPECT_THAT(Found(*index, "Soutgate Motors|York"), ElementsAre(HasSubstr("Southgate")));
  EXPECT_THAT(Found(*index, "Southgate Motors|elsewhere"), IsEmpty());
}

TEST(Change, RefusesWhatItCannotDo) {
  const auto index = LargeIndexWith({"Acme|Leeds"});
  EXPECT_TRUE(absl::IsInternal(index->Change(RowsOf({"ACME|Leeds"}), {}).status()));
  EXPECT_THAT(std::string(index->Change({}, RowsOf({"a|b", "\xff|b"})).status().message()),
              HasSubstr("row 2"));
}

TEST(Change, BuildsASmallIndexAgain) {
  const auto index = Changed(*IndexOf({"Acme|Leeds", "|"}), {"|"}, {"Zenith|York"});
  EXPECT_EQ(index->pending(), 0);
  EXPECT_EQ(index->size(), 2);
}

// Rows come and go at random, blank ones and copies among them.
TEST(Change, AgreesWithAFreshBuild) {
  const Task& task = FewCustomers();
  const Definition& definition = task.index->definition();
  Lines present;
  Lines absent = {"x|||||", "y|||||"};
  for (size_t i = 0; i < task.index->size(); ++i) {
    (i % 10 == 0 ? absent : present).push_back(LineOf(task.index->row(i)));
    if (i % 100 == 1) absent.push_back("copy" + present.back());
  }
  present.emplace_back("z|||||");
  auto index = Index::Build(definition, RowsOf(present)).value();
  std::mt19937 random(1);
  const auto draw = [&](Lines& from, size_t count) {
    std::ranges::shuffle(from, random);
    Lines drawn(from.end() - static_cast<ptrdiff_t>(count), from.end());
    from.resize(from.size() - count);
    return drawn;
  };
  for (int round = 0; round < 8; ++round) {
    const Lines removed = draw(present, 30);
    const Lines added = draw(absent, 50);
    // The version before goes on answering, with searchers that the two share.
    auto reading = std::async([&, old = index] { return old->Lookup(task.inputs, {}).ok(); });
    index = Changed(*index, removed, added);
    ASSERT_TRUE(index->Lookup(task.inputs, {}).ok());
    ASSERT_TRUE(reading.get());
    present.insert(present.end(), added.begin(), added.end());
    absent.insert(absent.end(), removed.begin(), removed.end());
    ASSERT_EQ(index->size(), present.size());
  }
  ASSERT_GT(index->pending(), 300);

  const auto fresh = Index::Build(definition, RowsOf(present)).value();
  const auto compacted = index->Compact().value();
  EXPECT_EQ(compacted->pending(), 0);
  const auto expected = fresh->Lookup(task.inputs, {}).value();
  const auto settled = compacted->Lookup(task.inputs, {}).value();
  const auto live = index->Lookup(task.inputs, {}).value();
  for (size_t i = 0; i < expected.size(); ++i) {
    ASSERT_EQ(settled[i].size(), expected[i].size());
    if (expected[i].empty()) {
      EXPECT_TRUE(live[i].empty() || live[i][0].confidence < 0.2) << LineOf(task.inputs[i]);
      continue;
    }
    EXPECT_EQ(LineOf(settled[i][0].row), LineOf(expected[i][0].row));
    EXPECT_EQ(settled[i][0].confidence, expected[i][0].confidence);
    if (expected[i][0].confidence < 0.2) continue;
    ASSERT_EQ(live[i].size(), 1) << LineOf(task.inputs[i]);
    EXPECT_EQ(LineOf(live[i][0].row), LineOf(expected[i][0].row));
    EXPECT_NEAR(live[i][0].confidence, expected[i][0].confidence, 0.1) << LineOf(task.inputs[i]);
  }
}

}  // namespace
}  // namespace akin
