// For each start of a word, the records that have it.

#ifndef AKIN_INDEX_SUGGEST_PREFIX_INDEX_H_
#define AKIN_INDEX_SUGGEST_PREFIX_INDEX_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "base/processor.h"
#include "index/suggest/term_trie.h"
#include "index/suggest/word_forms.h"
#include "index/tokens/definition.h"
#include "index/tokens/flat.h"
#include "index/tokens/token_index.h"

namespace akin::suggest {

// Orders records by the words of their first value, which as a rule says what a row is, and then by
// all their keys. Minor words do not count.
using Length = uint32_t;

// A record's place in the order of length. Of the records that match a text, the shortest are
// those that it says most of, so a search can stop after the first few.
using Rank = uint32_t;

// A bit for each rank.
using Bitmap = std::vector<uint64_t>;

inline void SetBit(Bitmap& bitmap, Rank rank) { bitmap[rank / 64] |= uint64_t{1} << rank % 64; }
inline bool HasBit(const Bitmap& bitmap, Rank rank) {
  return (bitmap[rank / 64] >> rank % 64 & 1) != 0;
}

// A form of a word in a record: its term, and its FormFlags.
class Form {
 public:
  Form() = default;
  Form(uint32_t term, uint8_t flags) : bits_(term << kFormFlagBits | flags) {}

  uint32_t term() const { return bits_ >> kFormFlagBits; }
  uint8_t flags() const { return bits_ & ((1U << kFormFlagBits) - 1); }
  bool has(FormFlag flag) const { return (bits_ & flag) != 0; }

 private:
  uint32_t bits_ = 0;
};

// It has the words as the rows show them. The token index has them as their kinds rewrite them,
// where `Str` would not find Street. Immutable.
//
// The first key of a term is its scope: the column that it is in, or kAnyColumn. The term of an
// exact column is its whole value, so a filter is one more term that a record must have.
class PrefixIndex {
 public:
  static constexpr char16_t kAnyColumn = kMaxComparedColumns;

  // Whether the words of fuzzy columns are filed under kAnyColumn.
  enum class Columns : uint8_t { kTogether, kApart };

  // Builds it when it is first asked for, and keeps it as long as `tokens`. Thread-safe.
  static const PrefixIndex& Of(const TokenIndex& tokens, const Definition& definition,
                               Columns columns);

  PrefixIndex(const TokenIndex& tokens, const Definition& definition, Columns columns);

  size_t size() const { return records_.size(); }
  RecordId RecordAt(Rank rank) const { return records_[rank].second; }
  Length LengthAt(Rank rank) const { return records_[rank].first; }
  // Of its fuzzy columns, in order.
  std::span<const Form> FormsAt(Rank rank) const { return forms_[rank]; }
  // A record is two cache misses away. These start the first and the second.
  void PrefetchPlace(Rank rank) const { PrefetchLine(&forms_.starts[rank]); }
  void PrefetchForms(Rank rank) const {
    PrefetchLine(forms_[rank].data());
    PrefetchLine(&records_[rank]);
  }

  const TermTrie& trie() const { return trie_; }
  // In the order of the terms. A record may recur.
  std::span<const Rank> PostingsOf(TermRange terms) const {
    return postings_.items.Between(postings_.starts[terms.begin], postings_.starts[terms.end]);
  }
  // A prefix or a term with more postings than this has a bitmap as well.
  size_t most_without_bitmap() const;
  // Null if it has none.
  const Bitmap* BitmapOf(TermRange terms) const;
  Bitmap EmptyBitmap() const { return Bitmap(size() / 64 + 1); }

 private:
  friend class PrefixIndexBuilder;

  TermTrie trie_;
  std::vector<std::pair<Length, RecordId>> records_;
  Lists<Form> forms_;
  Lists<Rank> postings_;
  absl::flat_hash_map<std::pair<uint32_t, uint32_t>, Bitmap> bitmaps_;
};

// The term of a value of the exact column `column`. The value is normalised.
std::u16string ExactTermOf(size_t column, std::u16string_view value);

}  // namespace akin::suggest

#endif  // AKIN_INDEX_SUGGEST_PREFIX_INDEX_H_
