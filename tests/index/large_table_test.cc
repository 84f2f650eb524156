// The cheaper searches that large tables get, tried on small ones.

#include <gmock/gmock.h>

#include <random>

#include "tests/index/groups.h"

namespace akin {
namespace {

// Words that have nothing to do with each other.
Lines RareWords(size_t count) {
  std::mt19937 random(1);
  Lines words(count, std::string(10, 'a'));
  for (std::string& word : words) {
    for (char& letter : word) letter += static_cast<char>(random() % 26);
  }
  return words;
}

// Each word with one slip, of each sort and in each place in turn.
Lines WithSlips(Lines words) {
  for (size_t i = 0; i < words.size(); ++i) {
    std::string& word = words[i];
    const size_t at = i / 3 % word.size();
    const char other = word[at] == 'q' ? 'z' : 'q';
    word.replace(at, i % 3 == 0 ? 0 : 1, i % 3 == 1 ? 0 : 1, other);
  }
  return words;
}

TEST(LargeTable, ALookupFindsARareWordOneSlipAway) {
  const Lines words = RareWords(300);
  const auto index = IndexOf(words);
  const std::vector<Answer> answers =
      index->Lookup(RowsOf(WithSlips(words)), {.threshold = 0.7, .small_table = 0}).value();
  Lines found;
  for (const Answer& answer : answers) found.push_back(answer.empty() ? "" : LineOf(answer[0].row));
  EXPECT_EQ(found, words);
}

TEST(LargeTable, TheQuickSearchIsSureOfWhatTheFullOneIs) {
  for (const Shape shape : {Shape::kCustomers, Shape::kKorean}) {
    const Task task =
        Task::Of(Generate({.shape = shape, .rows = 1000, .inputs = 100, .relatives = 0.4})).value();
    const auto quick = task.index->Lookup(task.inputs, {.small_table = 0}).value();
    const auto full = task.index->Lookup(task.inputs, {}).value();
    size_t sure = 0;
    for (size_t i = 0; i < quick.size(); ++i) {
      if (quick[i].empty() || quick[i][0].confidence < 0.97) continue;
      ++sure;
      EXPECT_EQ(LineOf(quick[i][0].row), LineOf(full[i].at(0).row));
      EXPECT_EQ(full[i][0].verdict, Verdict::kMatch);
    }
    EXPECT_GT(sure, 50);
  }
}

TEST(LargeTable, RunnersUpFillTheAnswerAndChangeNoWinner) {
  const Task task = Task::Of(Generate({.rows = 1000, .inputs = 50, .relatives = 0.4})).value();
  LookupOptions options{.min_confidence = 0, .small_table = 0};
  const auto one = task.index->Lookup(task.inputs, options).value();
  options.max_matches = 5;
  const auto five = task.index->Lookup(task.inputs, options).value();
  for (size_t i = 0; i < one.size(); ++i) {
    ASSERT_EQ(five[i].size(), 5);
    if (one[i].empty() || one[i][0].confidence < 0.5) continue;
    EXPECT_EQ(LineOf(five[i][0].row), LineOf(one[i][0].row));
    EXPECT_EQ(five[i][0].confidence, one[i][0].confidence);
  }
}

TEST(LargeTable, RareWordsOneSlipApartAreGroupedUnderAThreshold) {
  const Lines words = RareWords(150);
  const Lines rows = Plus(words, WithSlips(words));
  Sets pairs;
  for (int row = 1; row <= 150; ++row) pairs.push_back({row, row + 150});
  EXPECT_EQ(Groups(rows, {.threshold = 0.7}), pairs);
  EXPECT_EQ(Groups(rows, {.threshold = 0.7, .small_table = 0}), pairs);
}

TEST(LargeTable, SynonymsWithNoLettersInCommonAreGrouped) {
  const auto with_synonyms = [](Definition& definition) {
    definition.synonyms = {{"Zaire", "Congo"}};
  };
  EXPECT_THAT(Groups(Plus(RareWords(100), {"Zaire", "Congo"}), {.threshold = 0.9, .small_table = 0},
                     with_synonyms),
              testing::Contains(std::vector{101, 102}));
}

TEST(LargeTable, LongTextsThatDifferByAWordAreGrouped) {
  const Lines words = RareWords(3000);
  std::mt19937 random(2);
  Lines rows(60);
  for (std::string& row : rows) {
    for (int i = 0; i < 500; ++i) row += words[random() % words.size()] + " ";
  }
  for (size_t i = 0; i < 5; ++i) rows.push_back(rows[i] + "again");
  for (const std::optional<double> threshold : {std::optional<double>(), std::optional(0.9)}) {
    const Sets sets = Groups(rows, {.threshold = threshold, .small_table = 0});
    EXPECT_EQ(sets.size(), 60);
    for (int row = 1; row <= 5; ++row) EXPECT_EQ(sets[row - 1], (std::vector{row, row + 60}));
  }
}

TEST(LargeTable, ExactColumnsStillFilter) {
  Lines rows;
  for (const char* country : {"|GB", "|IE"}) {
    for (const std::string& word : RareWords(60)) {
      rows.push_back(word + " works" + country);
      rows.push_back(word + " work" + country);
    }
  }
  const Sets sets = Groups(rows, {.threshold = 0.85, .small_table = 0}, Exact(1));
  ASSERT_EQ(sets.size(), 120);
  for (int row = 1; const std::vector<int>& set : sets) {
    EXPECT_THAT(set, testing::ElementsAre(row, row + 1));
    row += 2;
  }
}

TEST(LargeTable, NeitherRowOrderNorThreadsChangeTheGroups) {
  const Task task = Task::Of(Generate({.rows = 400, .relatives = 0.3, .seed = 104})).value();
  Lines reversed = Canonicals(*Reversed(*task.index, {3}), {.small_table = 0}, {3});
  std::ranges::reverse(reversed);
  EXPECT_EQ(reversed, Canonicals(*task.index, {.small_table = 0}, {1}));
}

}  // namespace
}  // namespace akin
