// Merges short posting lists into one, with what each record earned from them.

#ifndef AKIN_INDEX_SEARCH_ACCUMULATOR_H_
#define AKIN_INDEX_SEARCH_ACCUMULATOR_H_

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
  // For lists that are `postings` long in all.
  void Reset(size_t postings) {
    slots_.assign(std::bit_ceil(2 * postings + 1), kEmpty);
    if (records_.size() < postings) {
      records_.resize(postings);
      signatures_.resize(postings);
      gains_.resize(postings);
    }
    size_ = 0;
  }

  void Add(TokenIndex::Postings postings, float gain) {
    const size_t mask = slots_.size() - 1;
    for (size_t i = 0; i < postings.records.size(); ++i) {
      const RecordId record = postings.records[i];
      size_t at = (record * 0x9E3779B97F4A7C15 >> 32) & mask;
      while (slots_[at] != kEmpty && records_[slots_[at]] != record) at = (at + 1) & mask;
      if (slots_[at] == kEmpty) {
        slots_[at] = size_;
        records_[size_] = record;
        signatures_[size_] = postings.signatures[i];
        gains_[size_++] = 0;
      }
      gains_[slots_[at]] += gain;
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
