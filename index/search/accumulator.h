// Merges short posting lists into one, with what each record earned from them.

#ifndef AKIN_INDEX_SEARCH_ACCUMULATOR_H_
#define AKIN_INDEX_SEARCH_ACCUMULATOR_H_

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "index/tokens/token_index.h"

namespace akin {

// Keeps its memory from use to use.
class Accumulator {
 public:
  // For lists that are `postings` long in all, of a range of `records`.
  void Reset(size_t postings, size_t records) {
    slots_.assign(std::bit_ceil(std::min(4 * postings, records) + 1), kEmpty);
    if (records_.size() < postings) {
      records_.resize(postings);
      signatures_.resize(postings);
      gains_.resize(postings);
    }
    size_ = 0;
  }

  // `gain_of(i)` is what the record of posting `i` earns.
  template <typename GainOf>
  void Add(TokenIndex::Postings postings, GainOf gain_of) {
    const size_t mask = slots_.size() - 1;
    for (size_t i = 0; i < postings.records.size(); ++i) {
      const RecordId record = postings.records[i];
      size_t at = record & mask;  // Records are numbered in the order of a hash.
      while (slots_[at] != kEmpty && records_[slots_[at]] != record) at = (at + 1) & mask;
      if (slots_[at] == kEmpty) {
        slots_[at] = size_;
        records_[size_] = record;
        signatures_[size_] = postings.signatures[i];
        gains_[size_++] = 0;
      }
      gains_[slots_[at]] += gain_of(i);
    }
  }

  // In the order in which they were first met.
  TokenIndex::Postings postings() const {
    return {std::span(records_).first(size_), std::span(signatures_).first(size_)};
  }
  std::span<const float> gains() const { return std::span(gains_).first(size_); }

 private:
  static constexpr uint32_t kEmpty = UINT32_MAX;

  std::vector<uint32_t> slots_;
  std::vector<RecordId> records_;
  std::vector<Signature> signatures_;
  std::vector<float> gains_;
  uint32_t size_ = 0;
};

}  // namespace akin

#endif  // AKIN_INDEX_SEARCH_ACCUMULATOR_H_
