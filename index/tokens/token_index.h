// The rows of a table, their words, and for each word the rows that have it.

#ifndef AKIN_INDEX_TOKENS_TOKEN_INDEX_H_
#define AKIN_INDEX_TOKENS_TOKEN_INDEX_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "base/parallel.h"
#include "base/processor.h"
#include "base/rows.h"
#include "index/tokens/attachments.h"
#include "index/tokens/definition.h"
#include "index/tokens/flat.h"
#include "index/tokens/row_reader.h"
#include "index/tokens/sound_index.h"
#include "index/tokens/vocabulary.h"
#include "matcher/text/word.h"

namespace akin {

// A record is all the rows with one RecordKey. Blank rows are in none. Records are numbered in the
// order of their keys, so the numbers do not depend on the order of the rows, and the records that
// pass a filter on the exact columns are a range.
using RecordId = uint32_t;

struct RecordRange {
  size_t size() const { return end - begin; }

  RecordId begin = 0;
  RecordId end = 0;
};

// A set of terms in 64 bits: a Bloom filter. It can have false members, but loses none.
using Signature = uint64_t;

// A record's words, in 32-bit cells. For each field there is a head, then a cell for each word.
// Each cell has a byte in a second array: the column of a head, or the Part of a word.
struct PackedRecord {
  static constexpr int kFlagBits = 4;
  static constexpr int kCountBits = 17;  // The rest of a head is from TokenizedRow::Field::hash.
  static constexpr size_t kMostTerms = size_t{1} << (32 - kFlagBits);

  static uint32_t Head(const TokenizedRow::Field& field) {
    return field.hash << kCountBits | static_cast<uint32_t>(field.size());
  }
  static uint32_t Cell(TermId term, uint8_t flags) { return term << kFlagBits | flags; }
  static size_t CountOf(uint32_t head) { return head & ((1U << kCountBits) - 1); }
  static TermId TermOf(uint32_t cell) { return cell >> kFlagBits; }
  static uint8_t FlagsOf(uint32_t cell) { return cell & ((1U << kFlagBits) - 1); }

  // Calls `visit(hash, cells)` for each field.
  template <typename Cells, typename Visit>
  static void ForEachField(Cells record, Visit visit) {
    for (size_t at = 0; at < record.size();) {
      const size_t count = CountOf(record[at]);
      visit(record[at] >> kCountBits, record.subspan(at + 1, count));
      at += 1 + count;
    }
  }

  template <typename Visit>
  static void ForEachTerm(std::span<const uint32_t> record, Visit visit) {
    ForEachField(record, [&](uint32_t, std::span<const uint32_t> cells) {
      for (const uint32_t cell : cells) visit(TermOf(cell));
    });
  }
};

// Immutable.
class TokenIndex {
 public:
  // The records that have a term, in order, each with the signature of all its terms. A search can
  // so judge a record without visiting it.
  struct Postings {
    std::span<const RecordId> records;
    std::span<const Signature> signatures;
  };

  // `definition` is valid, and has its profiles. If the rows are a few additions to `larger`, their
  // words are given the rarity that they would have there.
  static absl::StatusOr<std::shared_ptr<const TokenIndex>> Build(
      const Definition& definition, Rows rows, const Work& work,
      const TokenIndex* larger = nullptr);
  // DATA_LOSS unless the image is well formed for `definition`.
  static absl::StatusOr<std::shared_ptr<const TokenIndex>> Open(const Definition& definition,
                                                                std::span<const std::byte> image,
                                                                std::shared_ptr<const void> owner);
  const std::vector<std::span<const std::byte>>& Image() const { return image_; }

  size_t row_count() const { return row_offsets_.size() - 1; }
  Row row(size_t i) const {
    return Row({row_bytes_.all().data() + row_offsets_[i], row_offsets_[i + 1] - row_offsets_[i]});
  }

  size_t record_count() const { return keys_.size(); }
  // In the order of their content.
  std::span<const uint32_t> RowsOf(RecordId record) const { return members_[record]; }
  RecordKey KeyOf(RecordId record) const { return keys_[record]; }
  RecordRange Passing(uint64_t exact_key) const;
  std::optional<RecordId> Find(RecordKey key, RecordRange passing) const;

  std::span<const uint32_t> Packed(RecordId record) const { return records_[record]; }
  // Calls `visit(column, cells)` for each field.
  template <typename Visit>
  void ForEachField(RecordId record, Visit visit) const {
    PackedRecord::ForEachField(Packed(record), [&](uint32_t, std::span<const uint32_t> cells) {
      visit(labels_[cells.data() - 1 - records_.items.all().data()], cells);
    });
  }
  // Without its search terms. `terms`, if given, gets the term of each word.
  void Unpack(RecordId record, TokenizedRow& tokenized, std::vector<TermId>* terms = nullptr) const;
  // All of a record is four cache misses away, each of which needs the one before. These start
  // them.
  void PrefetchPlace(RecordId record) const { PrefetchLine(&records_.starts[record]); }
  void PrefetchWords(RecordId record) const {
    PrefetchLine(records_[record].data());
    PrefetchLine(records_[record].data() + 15);
  }
  void PrefetchTerms(RecordId record) const {
    PrefetchLine(labels_.all().data() + records_.starts[record]);
    PackedRecord::ForEachTerm(Packed(record),
                              [&](TermId term) { PrefetchLine(&vocabulary_[term]); });
  }
  void PrefetchSpellings(RecordId record) const {
    PackedRecord::ForEachTerm(
        Packed(record), [&](TermId term) { PrefetchLine(vocabulary_.SpellingOf(term).data); });
  }

  // For a loop that unpacks records. `record_after(n)` is the one that it comes to in n turns.
  template <typename RecordAfter>
  void PrefetchAhead(RecordAfter record_after) const {
    PrefetchPlace(record_after(4));
    PrefetchWords(record_after(3));
    PrefetchTerms(record_after(2));
    PrefetchSpellings(record_after(1));
  }

  // These start, in turn, the three cache misses that lead to the first row of a record.
  void PrefetchMembers(RecordId record) const { PrefetchLine(&members_.starts[record]); }
  void PrefetchRowNumbers(RecordId record) const { PrefetchLine(members_[record].data()); }
  void PrefetchRowPlace(RecordId record) const {
    PrefetchLine(&row_offsets_[members_[record].front()]);
  }

  const Vocabulary& vocabulary() const { return vocabulary_; }
  const SoundIndex& by_sound() const { return by_sound_; }
  const Attachments& attachments() const { return attachments_; }
  // Of a word that one record has.
  float unique_rarity() const { return unique_rarity_; }
  // Where records have few terms, each sets several bits, and false members are then much rarer.
  int bits_per_term() const { return bits_per_term_; }
  Signature SignatureOf(TermId term) const {
    const uint64_t hash = (term + 1) * 0x9E3779B97F4A7C15;
    uint64_t places = (hash ^ hash >> 32) * 0x9E3779B97F4A7C15;
    Signature signature = 0;
    for (int i = 0; i < bits_per_term_; ++i, places <<= 6)
      signature |= Signature{1} << (places >> 58);
    return signature;
  }
  Postings PostingsOf(TermId term, RecordRange range) const;
  void PrefetchPostings(TermId term) const { PrefetchLine(&postings_.starts[term]); }

  // Gives the words of an input their rarity, and its fields the short hashes that records have.
  // `terms` gets each word's term, or kNoTerm.
  void Annotate(TokenizedRow& tokenized, std::vector<TermId>& terms) const;

 private:
  friend class TokenIndexBuilder;

  template <typename Visit>
  void ForEachArray(Visit visit) {
    visit(row_bytes_);
    visit(row_offsets_);
    visit(keys_);
    members_.ForEachArray(visit);
    records_.ForEachArray(visit);
    visit(labels_);
    vocabulary_.ForEachArray(visit);
    postings_.ForEachArray(visit);
    visit(signatures_);
  }

  // Whether every count and position in the arrays is in range. A checksum shows only that there
  // was no accident, and a data folder may come from anyone. The words may still not be the rows'.
  bool IsWellFormed(const Definition& definition) const;
  bool HasWellFormedRows(size_t width) const;
  bool HasWellFormedRecords(size_t columns) const;
  bool HasWellFormedPostings() const;

  // These set what follows from the arrays. The first needs only the records.
  void ChooseBitsPerTerm();
  void Finish();

  // The rows that it was built from, or the file that it was opened from.
  std::shared_ptr<const void> owner_;
  FlatArray<char> row_bytes_;
  FlatArray<uint64_t> row_offsets_;
  FlatArray<RecordKey> keys_;
  Lists<uint32_t> members_;
  Lists<uint32_t> records_;
  FlatArray<uint8_t> labels_;
  Vocabulary vocabulary_;
  Lists<RecordId> postings_;
  FlatArray<Signature> signatures_;

  SoundIndex by_sound_{vocabulary_};
  Attachments attachments_;
  float unique_rarity_ = 0;
  int bits_per_term_ = 1;
  std::vector<uint64_t> array_sizes_;
  std::vector<std::span<const std::byte>> image_;
};

}  // namespace akin

#endif  // AKIN_INDEX_TOKENS_TOKEN_INDEX_H_
