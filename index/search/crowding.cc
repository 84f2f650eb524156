#include "index/search/crowding.h"

#include <algorithm>
#include <iterator>
#include <vector>

namespace akin {
namespace {

// In order.
void SubjectTerms(const TokenIndex& index, std::span<const FuzzyColumn> columns, RecordId record,
                  std::vector<TermId>& terms) {
  terms.clear();
  index.ForEachField(record, [&](size_t column, std::span<const uint32_t> cells) {
    for (const uint32_t cell : cells) {
      const TermId term = PackedRecord::TermOf(cell);
      if (columns[column].subject && index.vocabulary()[term].script != Script::kDelimiter)
        terms.push_back(term);
    }
  });
  std::ranges::sort(terms);
}

}  // namespace

Crowding Crowding::Of(const TokenIndex& index, std::span<const FuzzyColumn> columns) {
  constexpr size_t kSampled = 128;
  constexpr size_t kMostOthers = 48;
  // A table of a few rows shows nothing, and is taken for a usual one.
  constexpr float kUsual = 0.2F;
  constexpr float kWeightOfUsual = 20;
  Crowding crowding{kUsual * kWeightOfUsual, kUsual * kWeightOfUsual};
  float count = kWeightOfUsual;
  std::vector<TermId> own;
  std::vector<TermId> other;
  std::vector<TermId> shared;
  // Records are numbered by their hashes, so the first are a fair sample.
  for (RecordId record = 0; record < std::min(kSampled, index.record_count()); ++record) {
    SubjectTerms(index, columns, record, own);
    if (own.empty()) continue;
    std::vector<TermId> rarest = own;
    std::ranges::stable_sort(rarest, {},
                             [&](TermId term) { return index.vocabulary()[term].records; });
    bool has_namesake = false;
    bool has_sibling = false;
    // A record that lacks at most one of the terms has one of any two.
    for (const TermId term : std::span(rarest).first(std::min<size_t>(2, rarest.size()))) {
      const std::span<const RecordId> records =
          index.PostingsOf(term, index.Passing(index.KeyOf(record).exact)).records;
      for (const RecordId neighbour : records.last(std::min(kMostOthers, records.size()))) {
        if (neighbour == record) continue;
        SubjectTerms(index, columns, neighbour, other);
        shared.clear();
        std::ranges::set_intersection(own, other, std::back_inserter(shared));
        const size_t differing = std::max(own.size(), other.size()) - shared.size();
        has_namesake = has_namesake || differing == 0;
        has_sibling = has_sibling || (differing == 1 && shared.size() > 1);
      }
    }
    crowding.namesakes += has_namesake ? 1 : 0;
    crowding.siblings += has_sibling ? 1 : 0;
    ++count;
  }
  return {crowding.namesakes / count, crowding.siblings / count};
}

void Crowding::AddTo(Signals& signals) const {
  constexpr float kManyNamesakes = 0.15F;
  const float alike = std::min(signals["subject_input_covered"], signals["subject_row_covered"]);
  const float others = signals["others_agree"] + signals["others_differ"];
  const float differing = others > 0 ? signals["others_differ"] / others : 0;
  const float has_namesakes = std::min(namesakes / kManyNamesakes, 1.0F);
  signals["likely_namesake"] = has_namesakes * differing;
  signals["unique_subject"] = (1 - has_namesakes) * differing * alike;
  signals["likely_sibling"] = siblings * std::min(4 * (1 - alike), 1.0F);
}

}  // namespace akin
