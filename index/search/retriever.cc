#include "index/search/retriever.h"

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <cmath>
#include <cstring>
#include <functional>
#include <limits>
#include <numeric>
#include <ranges>

#include "base/processor.h"

namespace akin {
namespace {

constexpr uint32_t kNoEntry = UINT32_MAX;
constexpr size_t kBlock = 128;
constexpr size_t kListsFetchedAhead = 3;
constexpr size_t kRecordsInCacheLine = 64 / sizeof(RecordId);
constexpr float kInfinity = std::numeric_limits<float>::infinity();

constexpr auto kBetter = [](const Candidate& a, const Candidate& b) {
  return a.score != b.score ? a.score > b.score : a.record < b.record;
};

// A bound and a record, as one number that sorts by the bound.
uint64_t WithBound(RecordId record, float bound) {
  return uint64_t{std::bit_cast<uint32_t>(bound)} << 32 | ~record;
}
RecordId RecordOf(uint64_t bounded) { return ~static_cast<RecordId>(bounded); }
float BoundOf(uint64_t bounded) {
  return std::bit_cast<float>(static_cast<uint32_t>(bounded >> 32));
}

// Adds what each record could still earn, and marks those that reach `bar`. This is the hottest
// loop of a search.
AKIN_VECTORISED void Bound(std::span<const Signature> signatures,
                           std::span<const Retriever::SignatureTest> tests, float bar,
                           float* __restrict bounds, uint8_t* __restrict reached) {
  constexpr size_t kLanes = 16;
  std::array<uint32_t, kBlock> low;
  std::array<uint32_t, kBlock> high;
  for (size_t i = 0; i < signatures.size(); ++i) {
    low[i] = static_cast<uint32_t>(signatures[i]);
    high[i] = static_cast<uint32_t>(signatures[i] >> 32);
  }
  const size_t count = (signatures.size() + kLanes - 1) / kLanes * kLanes;
  for (size_t i = signatures.size(); i < count; ++i) {
    low[i] = high[i] = 0;
    bounds[i] = -kInfinity;
  }
  for (const Retriever::SignatureTest test : tests) {
    const auto if_so = std::bit_cast<uint32_t>(test.if_so);
    const auto otherwise = std::bit_cast<uint32_t>(test.otherwise);
    for (size_t i = 0; i < count; ++i) {
      const uint32_t unexpected =
          ((low[i] & static_cast<uint32_t>(test.bits)) ^ static_cast<uint32_t>(test.expected)) |
          ((high[i] & static_cast<uint32_t>(test.bits >> 32)) ^
           static_cast<uint32_t>(test.expected >> 32));
      bounds[i] += std::bit_cast<float>(unexpected == 0 ? if_so : otherwise);
    }
  }
  for (size_t i = 0; i < count; ++i) reached[i] = bounds[i] >= bar ? 1 : 0;
}

}  // namespace

Retriever::Retriever(const TokenIndex& index)
    : index_(index), scales_(PostingScales::Of(index)), seen_(index.record_count() / 64 + 1) {}

void Retriever::Prepare(const QueryTerms& query, RecordRange range) {
  query_ = &query;
  lists_.clear();
  buckets_.assign(std::bit_ceil(16 * query.entries.size() + 1), kNoEntry);
  next_entries_.resize(query.entries.size());
  retired_.assign(query.entries.size(), 0);
  unread_.assign(query.count, 0);
  earned_.resize(query.count);
  for (const QueryTerms::Entry& entry : query.entries) index_.PrefetchPostings(entry.term);
  for (uint32_t i = 0; i < query.entries.size(); ++i) {
    const QueryTerms::Entry& entry = query.entries[i];
    uint32_t other = next_entries_[i] = std::exchange(buckets_[BucketOf(entry.term)], i);
    while (other != kNoEntry && query.entries[other].term != entry.term)
      other = next_entries_[other];
    if (other == kNoEntry) lists_.push_back({entry.term, index_.PostingsOf(entry.term, range)});
    unread_[entry.clause] = std::max(unread_[entry.clause], entry.gain);
  }
  std::ranges::sort(lists_, {}, [](const List& list) {
    return uint64_t{list.postings.records.size()} << 32 | list.term;
  });
  // Most searches end within the first few.
  for (const List& list : lists_ | std::views::take(kListsFetchedAhead)) {
    PrefetchLine(list.postings.records.data());
    PrefetchLine(list.postings.signatures.data());
  }
}

// With one bit for a term, one test does for all the terms of a clause.
void Retriever::PrepareTests() {
  tests_.clear();
  uint32_t clause = kNoEntry;
  for (size_t i = 0; i < query_->entries.size(); ++i) {
    if (retired_[i] != 0) continue;
    const QueryTerms::Entry& entry = query_->entries[i];
    const Signature bits = index_.SignatureOf(entry.term);
    if (index_.bits_per_term() > 1) {
      tests_.push_back({.bits = bits, .expected = bits, .if_so = entry.gain});
    } else if (std::exchange(clause, entry.clause) != entry.clause) {
      tests_.push_back({.bits = bits, .otherwise = unread_[clause]});
    } else {
      tests_.back().bits |= bits;
    }
  }
}

// Takes `term` out of the clauses. Gives what it adds to a record's bound.
float Retriever::Retire(TermId term) {
  const std::vector<QueryTerms::Entry>& entries = query_->entries;
  float gain = 0;
  for (uint32_t i = buckets_[BucketOf(term)]; i != kNoEntry; i = next_entries_[i]) {
    if (entries[i].term != term) continue;
    retired_[i] = 1;
    gain += entries[i].gain;
    float& unread = unread_[entries[i].clause] = 0;
    size_t other = i;
    while (other > 0 && entries[other - 1].clause == entries[i].clause) --other;
    for (; other < entries.size() && entries[other].clause == entries[i].clause; ++other) {
      if (retired_[other] == 0) unread = std::max(unread, entries[other].gain);
    }
  }
  return gain;
}

// A record that is also in an earlier list was judged there, so only unread lists count here.
// `gains` has one for each record, or one for all.
void Retriever::Read(TokenIndex::Postings postings, std::span<const float> gains) {
  std::array<float, kBlock> bounds;
  std::array<uint8_t, kBlock> reached;
  BoundedCandidate best = 0;
  for (size_t begin = 0; begin < postings.records.size(); begin += kBlock) {
    const size_t count = std::min(kBlock, postings.records.size() - begin);
    const float bar = std::max({bar_, rough_bar_, queue_bar_});
    for (size_t i = 0; i < count; i += kRecordsInCacheLine)
      PrefetchLine(&postings.records[begin + i]);
    if (gains.size() == 1) {
      std::fill_n(bounds.begin(), count, gains.front());
    } else {
      std::ranges::copy(gains.subspan(begin, count), bounds.begin());
    }
    Bound(postings.signatures.subspan(begin, count), tests_, bar, bounds.data(), reached.data());
    for (size_t first = 0; first < count; first += sizeof(uint64_t)) {
      uint64_t marks = 0;
      std::memcpy(&marks, &reached[first], sizeof marks);
      for (; marks != 0; marks &= marks - 1) {
        const size_t i = first + std::countr_zero(marks) / CHAR_BIT;
        best =
            std::max(best, queue_.emplace_back(WithBound(postings.records[begin + i], bounds[i])));
      }
    }
  }
  // One visit now may raise the bar, and spare the rest.
  if (best != 0) Visit(best);
  if (queue_.size() > 2 * limits_.visits) TrimQueue();
}

void Retriever::TrimQueue() {
  std::erase_if(queue_, [bar = WithBound(UINT32_MAX, std::max(bar_, rough_bar_))](
                            BoundedCandidate bounded) { return bounded < bar; });
  if (queue_.size() <= limits_.visits) return;
  std::ranges::nth_element(
      queue_, queue_.begin() + std::ssize(std::span(queue_).first(limits_.visits)), std::greater());
  queue_bar_ = std::nextafter(BoundOf(queue_[limits_.visits]), kInfinity);
  queue_.resize(limits_.visits);
}

float Retriever::Score(RecordId record) {
  constexpr float kCostOfOtherWords = 0.25F;
  std::ranges::fill(earned_, 0);
  size_t words = 0;
  size_t matched = 0;
  PackedRecord::ForEachField(index_.Packed(record), [&](uint32_t, std::span<const uint32_t> cells) {
    words += cells.size();
    // Whether a word is in the query is a toss-up, so that is not left to a branch.
    if (suspects_.size() < cells.size()) suspects_.resize(cells.size());
    size_t suspects = 0;
    for (const uint32_t cell : cells) {
      const TermId term = suspects_[suspects] = PackedRecord::TermOf(cell);
      suspects += buckets_[BucketOf(term)] != kNoEntry ? 1 : 0;
    }
    const float scale = ScaleInValue(cells.size());
    for (const TermId term : std::span(suspects_).first(suspects)) {
      bool is_matched = false;
      for (uint32_t i = buckets_[BucketOf(term)]; i != kNoEntry; i = next_entries_[i]) {
        const QueryTerms::Entry& entry = query_->entries[i];
        if (entry.term != term) continue;
        is_matched = true;
        earned_[entry.clause] = std::max(earned_[entry.clause], scale * entry.gain);
      }
      matched += is_matched ? 1 : 0;
    }
  });
  const float unmatched = static_cast<float>(words - matched) / static_cast<float>(words + 1);
  all_earned_ = std::accumulate(earned_.begin(), earned_.end(), 0.0F);
  return all_earned_ * (1 - kCostOfOtherWords * unmatched);
}

bool Retriever::WasMisled() {
  if (queue_bar_ == 0 || best_.empty()) return false;
  Signature signature = 0;
  PackedRecord::ForEachTerm(index_.Packed(best_.front().record),
                            [&](TermId term) { signature |= index_.SignatureOf(term); });
  Score(best_.front().record);
  const auto is_claimed = [&, previous = UINT32_MAX](const QueryTerms::Entry& entry) mutable {
    const bool is_first = std::exchange(previous, entry.clause) != entry.clause;
    return is_first && earned_[entry.clause] == 0 &&
           (index_.SignatureOf(entry.term) & ~signature) == 0;
  };
  return std::ranges::any_of(query_->entries, is_claimed);
}

void Retriever::Admit(Candidate candidate) {
  if (candidate.score < bar_) return;
  best_.insert(std::ranges::upper_bound(best_, candidate, kBetter), candidate);
  if (best_.front().record == candidate.record) {  // It will most likely be compared.
    index_.PrefetchTerms(candidate.record);
    index_.PrefetchMembers(candidate.record);
  }
  const float top = best_.front().score;
  const float left = std::max(0.0F, query_->weight - top);
  bar_ = std::max(bar_, top - limits_.margin - limits_.slack * left);
  while (best_.size() > limits_.candidates || best_.back().score < bar_) best_.pop_back();
  if (best_.size() < limits_.candidates) return;
  bar_ = best_.back().score;
  constexpr float kLittleMore = 1.001F;
  if (limits_.rough_rivals)
    rough_bar_ = std::max(rough_bar_, std::min(top, kLittleMore * best_.back().earned));
}

void Retriever::Visit(BoundedCandidate bounded) {
  const RecordId record = RecordOf(bounded);
  if (BoundOf(bounded) < std::max(bar_, rough_bar_)) return;
  if (!MarkSeen(record)) return;
  if (std::ranges::binary_search(limits_.except, record)) return;
  const float score = Score(record);
  Admit({record, score, all_earned_});
}

// Those with the highest bounds, together, so that their cache misses overlap.
void Retriever::VisitBatch(size_t size) {
  const size_t kept = queue_.size() - std::min(size, queue_.size());
  const std::span<BoundedCandidate> batch = std::span(queue_).subspan(kept);
  std::partial_sort(queue_.rbegin(), queue_.rbegin() + std::ssize(batch), queue_.rend(),
                    std::greater());
  for (const BoundedCandidate bounded : batch) index_.PrefetchPlace(RecordOf(bounded));
  for (const BoundedCandidate bounded : batch) index_.PrefetchWords(RecordOf(bounded));
  for (const BoundedCandidate bounded : batch | std::views::reverse) Visit(bounded);
  queue_.resize(kept);
}

void Retriever::VisitQueue() {
  std::erase_if(queue_, [&](BoundedCandidate bounded) {
    return BoundOf(bounded) < std::max(bar_, rough_bar_);
  });
  for (size_t size = limits_.candidates + 1; !queue_.empty(); size *= 3) {
    VisitBatch(size);
    TrimQueue();
  }
}

bool Retriever::MarkSeen(RecordId record) {
  const uint64_t bit = uint64_t{1} << record % 64;
  if ((seen_[record / 64] & bit) != 0) return false;
  seen_[record / 64] |= bit;
  touched_.push_back(record);
  return true;
}

float Retriever::Unread() const { return std::accumulate(unread_.begin(), unread_.end(), 0.0F); }

// What a record in no list so far must be able to earn, for reading on to be worth it.
float Retriever::ReadingBar(size_t postings_read) const {
  constexpr float kPlausibleShare = 0.55F;
  if (postings_read <= limits_.postings_for_rivals) return std::max(bar_, rough_bar_);
  if (postings_read > limits_.postings) return kInfinity;
  return std::max({bar_, kPlausibleShare * attainable_, best_.empty() ? 0 : best_.front().score});
}

// Reads the shortest lists as one. Gives how many, and adds their postings to `read`.
size_t Retriever::MergeShortLists(RecordRange range, size_t& read) {
  // So many words fill a signature, which then says nothing.
  constexpr size_t kMergedOfLongText = 10'000;
  const size_t most = std::max(limits_.merged_postings, scales_ != nullptr ? kMergedOfLongText : 0);
  size_t merged = 0;
  while (merged < lists_.size() && read + lists_[merged].postings.records.size() <= most) {
    read += lists_[merged++].postings.records.size();
  }
  accumulator_.Reset(read, range.size());
  for (const List& list : std::span(lists_).first(merged)) {
    const float gain = Retire(list.term);
    if (scales_ == nullptr) {
      accumulator_.Add(list.postings, [&](size_t) { return gain; });
      continue;
    }
    const std::span<const uint8_t> scales = (*scales_)[list.postings];
    accumulator_.Add(list.postings, [&](size_t i) {
      return gain * PostingScales::kUnit * static_cast<float>(scales[i]);
    });
  }
  if (merged == 0) return 0;
  PrepareTests();
  Read(accumulator_.postings(), accumulator_.gains());
  return merged;
}

std::span<const Candidate> Retriever::Find(const QueryTerms& query, RecordRange range,
                                           const SearchLimits& limits) {
  // Long lists are read a stretch at a time, so that the bar can rise as they are.
  constexpr size_t kStretch = 1024;
  Prepare(query, range);
  limits_ = limits;
  attainable_ = std::min(Unread(), query.weight);
  bar_ = limits.floor * attainable_;
  rough_bar_ = queue_bar_ = 0;
  queue_.clear();
  if (limits.resume) {
    for (const Candidate& found : best_) queue_.push_back(WithBound(found.record, kInfinity));
  }
  best_.clear();
  for (const RecordId record : touched_) seen_[record / 64] = 0;
  touched_.clear();

  VisitQueue();

  size_t read = 0;
  const size_t merged = MergeShortLists(range, read);
  for (const List& list : std::span(lists_).subspan(merged)) {
    const float unread = Unread();
    if (unread < ReadingBar(read)) break;
    const float gain = Retire(list.term);
    PrepareTests();
    const auto& [records, signatures] = list.postings;
    for (size_t begin = 0; begin < records.size(); begin += kStretch) {
      const size_t count = std::min(kStretch, records.size() - begin);
      read += count;
      if (unread < ReadingBar(read)) break;
      Read({records.subspan(begin, count), signatures.subspan(begin, count)}, {&gain, 1});
    }
  }
  VisitQueue();
  return best_;
}

}  // namespace akin
