#include "index/grouping/sketch.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <tuple>
#include <utility>

#include "base/vectorised.h"
#include "matcher/model/rarity.h"

namespace akin {
namespace {

// A bit for each term of `mine` that `theirs` has too.
AKIN_VECTORISED uint32_t Among(const Sketch& mine, const Sketch& theirs) {
  constexpr size_t kLanes = 8;
  using Lanes [[gnu::vector_size(kLanes * sizeof(Rank))]] = Rank;
  constexpr Lanes kBits = {1, 2, 4, 8, 16, 32, 64, 128};
  Lanes bits{};
  for (size_t first = 0; first < Sketch::kTerms; first += kLanes) {
    Lanes ranks;
    std::memcpy(&ranks, &mine.ranks[first], sizeof ranks);
    Lanes met{};
    for (const Rank rank : theirs.ranks) met |= ranks == rank;
    bits |= met & (ranks != Sketch::kNoRank) & kBits << static_cast<int>(first);
  }
  uint32_t found = 0;
  for (size_t i = 0; i < kLanes; ++i) found |= bits[i];
  return found;
}

}  // namespace

int Sketch::SharedWith(const Sketch& other) const {
  int shared = 0;
  uint32_t counted = 0;
  for (uint32_t found = Among(*this, other); found != 0; found &= found - 1) {
    const int i = std::countr_zero(found);
    shared += (counted >> words[i] & 1) != 0 ? 0 : shares[i];
    counted |= 1U << words[i];
  }
  return std::min(shared, kWhole);
}

std::vector<Rank> RankTerms(const Vocabulary& vocabulary) {
  std::vector<std::pair<float, TermId>> order(vocabulary.size());
  for (TermId term = 0; term < order.size(); ++term) order[term] = {-vocabulary[term].rarity, term};
  std::ranges::sort(order);
  auto ranks = ArrayOf<Rank>(order.size());
  for (Rank next = 0; const auto& [commonness, term] : order) ranks[term] = next++;
  return ranks;
}

void RecordReader::Load(RecordId record, size_t doubtful) {
  index_.Unpack(record, tokenized_, &terms_);
  WeighWords(tokenized_, columns_, weights_);
  for (size_t i = 0; i < terms_.size(); ++i)
    tokenized_.words[i].known = index_.vocabulary()[terms_[i]].records > doubtful;
}

const QueryTerms& RecordReader::QueryOf(RecordId record, size_t doubtful, Expansion expansion) {
  Load(record, doubtful);
  std::ranges::replace_if(
      terms_, [&](TermId term) { return index_.vocabulary()[term].records == 1; }, kNoTerm);
  return query_builder_.Find(tokenized_, terms_, weights_, expansion);
}

// As many as a sketch holds, in its order. The likeliest reading of each word goes before others.
void RecordReader::ChooseReadings(const QueryTerms& query, std::span<const Rank> ranks) {
  constexpr uint32_t kMostForOneClause = 4;
  readings_.clear();
  for (const QueryTerms::Entry& entry : query.entries) {
    const bool follows = !readings_.empty() && readings_.back().clause == entry.clause;
    const uint32_t place = follows ? readings_.back().place + 1 : 0;
    // A word that only this record has is of use where another record's word may be a slip for it.
    const bool is_alone =
        !follows && (&entry == &query.entries.back() || (&entry + 1)->clause != entry.clause);
    if (is_alone && index_.vocabulary()[entry.term].records == 1 &&
        std::ranges::count(terms_, entry.term) > 0)
      continue;
    const Rank rank = ranks[entry.term];
    if (place < kMostForOneClause && std::ranges::count(readings_, rank, &Reading::rank) == 0) {
      readings_.push_back({rank, entry.clause, place, entry.gain});
    }
  }
  if (readings_.size() > Sketch::kTerms) {
    std::ranges::nth_element(
        readings_, readings_.begin() + Sketch::kTerms, {},
        [](Reading reading) { return std::tuple(reading.place, -reading.gain, reading.rank); });
    readings_.resize(Sketch::kTerms);
  }
  std::ranges::sort(readings_, {}, &Reading::rank);
}

Sketch RecordReader::SketchOf(RecordId record, size_t doubtful, std::span<const Rank> ranks) {
  Load(record, doubtful);
  const QueryTerms& query = query_builder_.Find(tokenized_, terms_, weights_, Expansion::kNear);
  ChooseReadings(query, ranks);
  Sketch sketch{};
  sketch.ranks.fill(Sketch::kNoRank);
  std::array<float, Sketch::kTerms> best{};
  for (size_t i = 0; i < readings_.size(); ++i) {
    const Reading& reading = readings_[i];
    sketch.ranks[i] = reading.rank;
    sketch.words[i] =
        std::ranges::find(readings_, reading.clause, &Reading::clause) - readings_.begin();
    best[sketch.words[i]] = std::max(best[sketch.words[i]], reading.gain);
  }
  const float whole = std::min(std::accumulate(best.begin(), best.end(), 0.0F), query.weight);
  for (size_t i = 0; i < readings_.size(); ++i) {
    sketch.shares[i] = std::lround(Sketch::kWhole * std::min(1.0F, readings_[i].gain / whole));
  }
  return sketch;
}

}  // namespace akin
