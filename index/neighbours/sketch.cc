#include "index/neighbours/sketch.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <tuple>

#include "base/processor.h"
#include "matcher/align/near_linker.h"
#include "matcher/model/rarity.h"

namespace akin {

void Fingerprint::Set(uint64_t key) {
  constexpr uint64_t kMultiplier = 0x9E3779B97F4A7C15;
  const uint64_t hash = key * kMultiplier;
  const uint64_t bit = (hash ^ hash >> 32) * kMultiplier >> (64 - kBitsOfHash);
  bits[bit / 64] |= uint64_t{1} << bit % 64;
}

void Fingerprint::Add(std::u16string_view word, size_t most) {
  uint32_t pair = 0;
  for (size_t i = 0; i < std::min(most, word.size() + 1); ++i) {
    pair = pair << 16 | (i < word.size() ? word[i] : 0);
    Set(pair);
  }
}

void Fingerprint::AddWhole(uint64_t hash, float count) {
  const float chance = static_cast<float>(hash >> 48) * 0x1p-16F;
  for (size_t i = 0; i < static_cast<size_t>(count + chance); ++i) Set(hash + i);
}

bool Sketch::SharesTermBefore(Rank rank, const Sketch& other) const {
  for (size_t i = 0, j = 0; ranks[i] < rank && other.ranks[j] < rank;) {
    if (ranks[i] == other.ranks[j]) return true;
    ++(ranks[i] < other.ranks[j] ? i : j);
  }
  return false;
}

std::vector<Rank> RankTerms(const Vocabulary& vocabulary) {
  constexpr size_t kSteps = 2048;
  constexpr float kStepsInNat = 64;
  const auto by_rarity = Lists<TermId>::Collect(kSteps, [&](auto add) {
    for (TermId term = 0; term < vocabulary.size(); ++term) {
      const auto step = static_cast<size_t>(vocabulary[term].rarity * kStepsInNat);
      add(kSteps - 1 - std::min(step, kSteps - 1), term);
    }
  });
  auto ranks = ArrayOf<Rank>(vocabulary.size());
  for (Rank next = 0; const TermId term : by_rarity.items.all()) ranks[term] = next++;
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
  const bool has_others = std::ranges::any_of(query.entries, [&](const QueryTerms::Entry& entry) {
    return std::ranges::count(terms_, entry.term) == 0;
  });
  readings_.clear();
  for (const QueryTerms::Entry& entry : query.entries) {
    const bool follows = !readings_.empty() && readings_.back().clause == entry.clause;
    const uint32_t place = follows ? readings_.back().place + 1 : 0;
    // A word that only this record has leads to no block, unless it has a synonym or a near
    // spelling in another record. The query then has terms that this record lacks.
    if (!has_others && index_.vocabulary()[entry.term].records == 1) continue;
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

// Of the words that are not doubtful.
float RecordReader::KnownWeight() const {
  float known = 0;
  for (size_t i = 0; i < weights_.size(); ++i) known += tokenized_.words[i].known ? weights_[i] : 0;
  return known;
}

// When grouping by text, common words count as much as rare ones.
Fingerprint RecordReader::FingerprintOf(const QueryTerms& query, bool by_text) const {
  // With more bits set, unrelated records would share too many.
  constexpr float kMostBits = 160;
  // The words of a huge group weigh next to nothing, and are still all that its members share.
  constexpr float kFewestKnownBits = 16;
  const float room = kMostBits / std::accumulate(weights_.begin(), weights_.end(), 1e-6F);
  const bool is_in_full = by_text && room >= 1;
  const float wanted = std::max(1.0F, kFewestKnownBits / std::max(KnownWeight(), 0.01F));
  // A short record has too few pairs to pass kMostBits by much, so its scale needs no cap.
  const float scale =
      weights_.size() <= kLongestName && room >= 1 ? wanted : std::min(wanted, room);
  Fingerprint fingerprint;
  const auto add = [&](std::u16string_view text, float weight) {
    fingerprint.Add(text, is_in_full ? SIZE_MAX : static_cast<size_t>(std::lrint(scale * weight)));
  };
  for (const TokenizedRow::Field& field : tokenized_.fields) {
    for (size_t i = field.begin; i < field.end; ++i) {
      const Word& word = tokenized_.words[i];
      field.size() > NearLinker::kMostWords ? fingerprint.AddWhole(word.hash, scale * weights_[i])
                                            : add(word.text(), weights_[i]);
    }
  }
  // A synonym, a nickname or a word in another script may have none of the pairs of the word
  // itself.
  uint32_t done = UINT32_MAX;
  for (const QueryTerms::Entry& entry : query.entries) {
    if (entry.clause == done || std::ranges::count(terms_, entry.term) > 0) continue;
    done = entry.clause;
    add(index_.vocabulary().SpellingOf(entry.term).text(), entry.gain);
  }
  return fingerprint;
}

Sketch RecordReader::SketchOf(RecordId record, Expansion farthest, bool by_text,
                              std::span<const Rank> ranks) {
  // A word that so few records have may be a typo, since a large table has each typo several
  // times. When grouping by text, even real words that are spelt alike must meet.
  const size_t doubtful = by_text ? 64 : 1 + std::min<size_t>(index_.record_count() / 100'000, 7);
  Load(record, doubtful);
  for (const TermId term : terms_) PrefetchLine(&ranks[term]);
  const float known = KnownWeight();
  // With this many known words, a duplicate shares some exactly, so typos need not be expanded.
  const bool is_rich = !by_text && known >= 2 * index_.unique_rarity();
  const Expansion expansion = is_rich ? Expansion::kNone : farthest;
  const QueryTerms& query = query_builder_.Find(tokenized_, terms_, weights_, expansion);
  ChooseReadings(query, ranks);
  Sketch sketch{.fingerprint = FingerprintOf(query, by_text),
                .terms = static_cast<uint8_t>(readings_.size())};
  for (const uint64_t bits : sketch.fingerprint.bits) sketch.bit_count += CountBits(bits);
  // Of the readings of one word, only the likeliest counts. Guesses may all be wrong, so the known
  // words make up a whole without them.
  float whole = 0;
  for (const Reading& reading : readings_) whole += reading.place == 0 ? reading.gain : 0;
  if (known > 0) whole = std::min(whole, known);
  whole = std::max(whole, std::numeric_limits<float>::min());
  for (size_t i = 0; i < readings_.size(); ++i) {
    sketch.ranks[i] = readings_[i].rank;
    sketch.shares[i] = std::lrint(Sketch::kWhole * std::min(1.0F, readings_[i].gain / whole));
  }
  return sketch;
}

}  // namespace akin
