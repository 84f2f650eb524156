#include "index/retriever.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "matcher/evidence.h"

namespace akin {
namespace {

constexpr uint32_t kNoLead = UINT32_MAX;
constexpr size_t kBlock = 128;

constexpr auto kBetter = [](const Candidate& a, const Candidate& b) {
  return a.score != b.score ? a.score > b.score : a.record < b.record;
};

// The hottest loop of a search. The compiler vectorises it, once for each instruction set.
[[gnu::target_clones("avx2", "default")]] void Bound(std::span<const Signature> signatures,
                                                     std::span<const Retriever::Prospect> prospects,
                                                     float gain, float* bounds) {
  std::fill_n(bounds, signatures.size(), gain);
  for (const Retriever::Prospect prospect : prospects) {
    if (prospect.terms == 0) continue;
    for (size_t i = 0; i < signatures.size(); ++i) {
      const Signature met = signatures[i] & prospect.terms;
      const auto hit = static_cast<uint32_t>(met | met >> 32);
      bounds[i] +=
          std::bit_cast<float>(std::bit_cast<uint32_t>(prospect.gain) & (hit != 0 ? ~0U : 0));
    }
  }
}

}  // namespace

Retriever::Retriever(const TokenIndex& index)
    : index_(index), seen_(index.record_count() / 64 + 1) {}

size_t Retriever::SlotOf(TermId term) const {
  const size_t mask = slots_.size() - 1;
  size_t i = (term * 0x85EBCA6BU >> 12) & mask;
  while (slots_[i].term != term && slots_[i].term != kNoTerm) i = (i + 1) & mask;
  return i;
}

void Retriever::Prepare(const Clues& clues, RecordRange range) {
  clues_ = &clues;
  lists_.clear();
  slots_.assign(std::bit_ceil(4 * clues.leads.size() + 1), {kNoTerm, kNoLead});
  next_leads_.resize(clues.leads.size());
  retired_.assign(clues.leads.size(), 0);
  prospects_.assign(clues.count, {});
  earned_.resize(clues.count);
  for (uint32_t i = 0; i < clues.leads.size(); ++i) {
    const Clues::Lead& lead = clues.leads[i];
    Slot& slot = slots_[SlotOf(lead.term)];
    if (slot.term == kNoTerm) lists_.push_back({lead.term, index_.PostingsOf(lead.term, range)});
    slot.term = lead.term;
    next_leads_[i] = std::exchange(slot.lead, i);
    Prospect& prospect = prospects_[lead.clue];
    prospect.terms |= SignatureOf(lead.term);
    prospect.gain = std::max(prospect.gain, lead.gain);
  }
  std::ranges::sort(lists_, {}, [](const List& list) {
    return uint64_t{list.postings.records.size()} << 32 | list.term;
  });
}

// Takes `term` out of the prospects. Gives what it adds to a record's bound.
float Retriever::Retire(TermId term) {
  const std::vector<Clues::Lead>& leads = clues_->leads;
  float gain = 0;
  for (uint32_t i = slots_[SlotOf(term)].lead; i != kNoLead; i = next_leads_[i]) {
    retired_[i] = 1;
    gain += leads[i].gain;
    Prospect& prospect = prospects_[leads[i].clue] = {};
    size_t other = i;
    while (other > 0 && leads[other - 1].clue == leads[i].clue) --other;
    for (; other < leads.size() && leads[other].clue == leads[i].clue; ++other) {
      if (retired_[other] != 0) continue;
      prospect.terms |= SignatureOf(leads[other].term);
      prospect.gain = std::max(prospect.gain, leads[other].gain);
    }
  }
  return gain;
}

// A record that is also in an earlier list was judged there, so only unread lists count here.
void Retriever::Read(TokenIndex::Postings postings, float gain) {
  std::array<float, kBlock> bounds;
  for (size_t begin = 0; begin < postings.records.size(); begin += kBlock) {
    const size_t count = std::min(kBlock, postings.records.size() - begin);
    Bound(postings.signatures.subspan(begin, count), prospects_, gain, bounds.data());
    for (size_t i = 0; i < count; ++i) {
      if (bounds[i] >= bar_) queue_.push_back({postings.records[begin + i], bounds[i]});
    }
  }
}

float Retriever::Score(RecordId record) {
  constexpr float kCostOfOtherWords = 0.25F;
  std::ranges::fill(earned_, 0);
  size_t words = 0;
  size_t matched = 0;
  PackedRecord::ForEachField(index_.Packed(record), [&](uint32_t, std::span<const uint32_t> cells) {
    const float damping = Damping(cells.size());
    const float scale = damping < 1 ? std::sqrt(damping) : 1;
    words += cells.size();
    for (const uint32_t cell : cells) {
      uint32_t i = slots_[SlotOf(PackedRecord::TermOf(cell))].lead;
      matched += i != kNoLead ? 1 : 0;
      for (; i != kNoLead; i = next_leads_[i]) {
        const Clues::Lead& lead = clues_->leads[i];
        earned_[lead.clue] = std::max(earned_[lead.clue], scale * lead.gain);
      }
    }
  });
  const float unmatched = static_cast<float>(words - matched) / static_cast<float>(words + 1);
  return std::accumulate(earned_.begin(), earned_.end(), 0.0F) *
         (1 - kCostOfOtherWords * unmatched);
}

void Retriever::Admit(Candidate candidate) {
  if (candidate.score < bar_) return;
  best_.insert(std::ranges::upper_bound(best_, candidate, kBetter), candidate);
  const float top = best_.front().score;
  const float left = std::max(0.0F, clues_->weight - top);
  bar_ = std::max(bar_, top - limits_.margin - limits_.slack * left);
  while (best_.size() > limits_.candidates || best_.back().score < bar_) best_.pop_back();
  if (best_.size() == limits_.candidates) bar_ = best_.back().score;
}

// Scores the queued records with the highest bounds.
void Retriever::Visit(size_t most) {
  std::erase_if(queue_, [&](const Candidate& queued) { return queued.score < bar_; });
  most = std::min({most, limits_.visits, queue_.size()});
  const auto batch = queue_.end() - static_cast<ptrdiff_t>(most);
  std::ranges::nth_element(queue_, batch,
                           [](const auto& a, const auto& b) { return kBetter(b, a); });
  for (auto it = batch; it != queue_.end(); ++it) index_.PrefetchPlace(it->record);
  for (auto it = batch; it != queue_.end(); ++it) index_.PrefetchWords(it->record);
  for (auto it = batch; it != queue_.end(); ++it) {
    const uint64_t bit = uint64_t{1} << it->record % 64;
    if (it->score < bar_ || (seen_[it->record / 64] & bit) != 0) continue;
    seen_[it->record / 64] |= bit;
    touched_.push_back(it->record);
    Admit({it->record, Score(it->record)});
  }
  limits_.visits -= most;
  queue_.erase(batch, queue_.end());
}

std::span<const Candidate> Retriever::Find(const Clues& clues, RecordRange range,
                                           const SearchLimits& limits, RecordId except) {
  // Long lists are read a stretch at a time, so that the bar can rise as they are.
  constexpr size_t kStretch = 1024;
  constexpr size_t kVisitsForEachStretch = 3;
  Prepare(clues, range);
  limits_ = limits;
  bar_ = limits.floor;
  best_.clear();
  queue_.clear();
  for (const RecordId record : touched_) seen_[record / 64] = 0;
  touched_.clear();
  if (except < index_.record_count()) {
    seen_[except / 64] |= uint64_t{1} << except % 64;
    touched_.push_back(except);
  }

  size_t postings_left = limits.postings;
  for (const List& list : lists_) {
    float unread = 0;
    for (const Prospect& prospect : prospects_) unread += prospect.gain;
    if (unread < bar_ || postings_left == 0) break;
    const float gain = Retire(list.term);
    const size_t length = std::min(list.postings.records.size(), postings_left);
    postings_left -= length;
    for (size_t begin = 0; begin < length && unread >= bar_; begin += kStretch) {
      const size_t count = std::min(kStretch, length - begin);
      Read({list.postings.records.subspan(begin, count),
            list.postings.signatures.subspan(begin, count)},
           gain);
      Visit(std::min(kVisitsForEachStretch, limits_.visits / 2));
    }
  }
  for (size_t batch = 8; !queue_.empty() && limits_.visits > 0; batch *= 2) Visit(batch);
  return best_;
}

}  // namespace akin
