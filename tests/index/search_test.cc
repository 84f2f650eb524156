// Each fast path of the index, against the obvious way.

#include <gtest/gtest.h>
// RapidCheck's macros need GoogleTest's.
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <functional>
#include <limits>
#include <random>

#include "base/edit_distance.h"
#include "index/search/retriever.h"
#include "tests/index/tables.h"
#include "tools/synthetic/synthetic_task.h"

namespace akin {
namespace {

// Enough rows for several chunks of the builder, and for lists of several stretches.
const Task& Customers() {
  static const Task task =
      Task::Of(Generate({.rows = 9'000, .inputs = 150, .relatives = 0.2})).value();
  return task;
}

TermId AnyTerm() {
  return *rc::gen::resize(
      100, rc::gen::inRange<TermId>(0, Customers().index->tokens().vocabulary().size()));
}

RC_GTEST_PROP(Vocabulary, FindsEveryTermOneEditAway, ()) {
  const Vocabulary& vocabulary = Customers().index->tokens().vocabulary();
  std::u16string word(vocabulary.SpellingOf(AnyTerm()).text());
  RC_PRE(word.size() >= 4);
  word[*rc::gen::inRange<size_t>(0, word.size())] = u'a';
  std::vector<TermId> found;
  vocabulary.AppendOneEditVariants(word, found);
  for (TermId term = 0; term < vocabulary.size(); ++term) {
    const Spelling spelling = vocabulary.SpellingOf(term);
    if (spelling.script == Script::kNumber || std::abs(spelling.length - std::ssize(word)) > 1)
      continue;
    if (EditDistance(word, spelling.text()) <= 1) RC_ASSERT(std::ranges::count(found, term) > 0);
  }
}

RC_GTEST_PROP(Vocabulary, FindsTermsByHashAndByPrefix, ()) {
  const Vocabulary& vocabulary = Customers().index->tokens().vocabulary();
  const TermId term = AnyTerm();
  const std::u16string_view text = vocabulary.SpellingOf(term).text();
  RC_ASSERT(vocabulary.Find(HashOf(text)) == term);
  const auto [first, end] = vocabulary.StartingWith(text.substr(0, 2));
  for (TermId other = 0; other < vocabulary.size(); ++other) {
    if (vocabulary.SpellingOf(other).text().starts_with(text.substr(0, 2)) !=
        (other >= first && other < end))
      RC_FAIL("wrong range");
  }
}

// A title and a description of any length, from a small vocabulary.
const TokenIndex& Descriptions() {
  static const auto index = [] {
    std::mt19937 random(1);
    Lines lines(150);
    for (std::string& line : lines) {
      for (size_t word = 0, words = 5 + random() % 150; word < words; ++word) {
        for (size_t n = 500 + random() % (1 + random() % 400); n > 0; n /= 20) line += 'a' + n % 20;
        line += word == 3 ? '|' : ' ';
      }
    }
    return IndexOf(lines);
  }();
  return index->tokens();
}

RC_GTEST_PROP(Retriever, AgreesWithScoringEveryRecord,
              (bool is_long, uint8_t merged, uint8_t wanted)) {
  const TokenIndex& index = is_long ? Descriptions() : Customers().index->tokens();
  RC_ASSERT((PostingScales::Of(index) != nullptr) == is_long);
  RC_ASSERT((index.bits_per_term() == 1) == is_long);
  const RecordId size = is_long ? 60 : 600;
  const auto any_record = rc::gen::inRange<RecordId>(0, index.record_count() - size);
  const RecordId begin = *any_record;
  const RecordRange range{begin, begin + size};
  // The words of two records, some of them alternatives to one another.
  QueryTerms query;
  for (const RecordId record : {begin, *any_record}) {
    PackedRecord::ForEachTerm(index.Packed(record), [&](TermId term) {
      if (query.count == 0 || *rc::gen::inRange(0, 3) != 1) ++query.count;
      query.entries.push_back(
          {term, static_cast<uint32_t>(query.count - 1), index.vocabulary()[term].rarity});
    });
  }
  constexpr size_t kUnbounded = 1'000'000;
  SearchLimits limits{.candidates = 1U + wanted % 20,
                      .margin = std::numeric_limits<float>::infinity(),
                      .postings = kUnbounded,
                      .visits = kUnbounded,
                      .postings_for_rivals = kUnbounded,
                      .merged_postings = merged};
  Retriever retriever(index);
  std::vector<float> found;
  for (const Candidate& candidate : retriever.Find(query, range, limits))
    found.push_back(candidate.score);

  std::vector<float> all;
  for (RecordId record = range.begin; record < range.end; ++record) {
    if (const float score = retriever.Score(record); score > 0) all.push_back(score);
  }
  std::ranges::sort(all, std::greater());
  all.resize(std::min(all.size(), limits.candidates));
  RC_ASSERT(found == all);

  limits.rough_rivals = true;
  const std::span<const Candidate> rough = retriever.Find(query, range, limits);
  RC_ASSERT(rough.size() == all.size());
  RC_ASSERT(rough.front().score == all.front());
}

TEST(TokenIndex, FindsEachRecordByItsKey) {
  const TokenIndex& index = Customers().index->tokens();
  for (RecordId record = 0; record < index.record_count(); ++record) {
    RecordKey key = index.KeyOf(record);
    ASSERT_EQ(index.Find(key, index.Passing(key.exact)), record);
    ++key.fuzzy;
    ASSERT_EQ(index.Find(key, index.Passing(key.exact)), std::nullopt);
  }
}

Lines AnswersOf(const Index& index, const Rows& inputs, const Work& work = {}) {
  Lines lines;
  const std::vector<Answer> answers = index.Lookup(inputs, {.min_confidence = 0}, work).value();
  for (const Answer& answer : answers) {
    for (const Match& match : answer)
      lines.push_back(LineOf(match.row) + std::to_string(match.confidence));
  }
  return lines;
}

TEST(Index, NeitherRowOrderNorThreadsChangeAnAnswer) {
  const Task& task = Customers();
  EXPECT_EQ(AnswersOf(*Reversed(*task.index, {3}), task.inputs, {3}),
            AnswersOf(*task.index, task.inputs, {1}));
}

TEST(Index, AnImageAnswersAsItsIndexDoes) {
  const Task& task = Customers();
  std::vector<std::byte> image;
  for (const auto piece : task.index->Image())
    image.insert(image.end(), piece.begin(), piece.end());
  const auto opened = Index::Open(task.index->definition(), image, nullptr);
  EXPECT_EQ(AnswersOf(*opened.value(), task.inputs), AnswersOf(*task.index, task.inputs));
  EXPECT_TRUE(absl::IsDataLoss(
      Index::Open(task.index->definition(), std::span(image).first(image.size() - 64), nullptr)
          .status()));
}

TEST(Index, SearchingFindsWhatComparingEveryRowDoes) {
  for (const Shape shape : {Shape::kCustomers, Shape::kStreets, Shape::kKorean}) {
    const Task task =
        Task::Of(Generate({.shape = shape, .rows = 200, .inputs = 30, .relatives = 0.4})).value();
    const auto searched = task.index->Lookup(task.inputs, {}).value();
    const auto scanned = task.index->Lookup(task.inputs, {.exhaustive = true}).value();
    size_t matches = 0;
    for (size_t i = 0; i < scanned.size(); ++i) {
      if (scanned[i].empty() || scanned[i][0].verdict != Verdict::kMatch) continue;
      ++matches;
      EXPECT_EQ(LineOf(searched[i].at(0).row), LineOf(scanned[i][0].row));
    }
    EXPECT_GT(matches, 15);
  }
}

}  // namespace
}  // namespace akin
