// What a kind concludes about two values, part by part.

#ifndef AKIN_MATCHER_KINDS_FINDING_H_
#define AKIN_MATCHER_KINDS_FINDING_H_

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "absl/container/inlined_vector.h"
#include "matcher/align/alignment.h"
#include "matcher/text/word.h"

namespace akin {

enum class Agreement : uint8_t {
  kSame,
  kNear,      // A slip, an initial or a nickname.
  kOneSided,  // Only one of the values has the part.
  kDifferent,
};

// What a difference means for the rows, if it is in the column that says what they are.
enum class Severity : uint8_t {
  kNone,
  kUnlessConfirmed,  // Two things, unless other columns show one: a changed surname.
  kDecisive,         // Two things, however alike the rest is: another house number.
};

// Some words of a row, by their positions in it.
struct WordRange {
  static WordRange At(size_t i) { return {static_cast<uint32_t>(i), static_cast<uint32_t>(i + 1)}; }
  bool empty() const { return begin == end; }

  uint32_t begin = 0;
  uint32_t end = 0;
};

struct Finding {
  Part part = Part::kNone;
  Agreement agreement = Agreement::kSame;
  Severity severity = Severity::kNone;
  WordRange a;
  WordRange b;
  // How far apart two amounts, years or places are, from 0 to about 1.
  float gap = 0;
  uint8_t column = 0;
  // The words say two things, but are so alike that a typist may have made one of the other.
  bool may_be_slip = false;
};

struct Findings {
  // A bit for each of the first words of a row.
  using WordSet = uint64_t;
  static constexpr size_t kMostInSet = 64;

  static bool Has(WordSet set, size_t word) { return word < kMostInSet && (set >> word & 1) != 0; }

  void Add(const Finding& finding) { all.push_back(finding); }

  absl::InlinedVector<Finding, 16> all;
  // Words that the other row need not have, such as a flat number where it names only the house.
  WordSet optional_in_a = 0;
  WordSet optional_in_b = 0;
};

// One row's words of one thing, such as a name or an address, which may fill several columns.
class AlignedValue {
 public:
  AlignedValue(const TokenizedRow& row, std::span<const Coverage> covers, WordRange range);

  // Positions are those in the row.
  WordRange range() const { return range_; }
  const Word& word(size_t i) const { return row_.words[i]; }
  const Coverage& cover(size_t i) const { return covers_[i]; }
  bool IsLinked(size_t i) const { return !covers_[i].unmatched() && covers_[i].whole(); }

  bool Has(Part part) const { return (present_ & Bit(part)) != 0; }
  bool HasUnlinked(Part part) const { return (unlinked_ & Bit(part)) != 0; }
  bool HasLinked(Part part) const { return (linked_ & Bit(part)) != 0; }
  // Whether every word of the part is linked to its equal, or as good as that.
  bool IsExact(Part part) const { return Has(part) && (inexact_ & Bit(part)) == 0; }

  // From the first word of the part to its last. Empty if there is none.
  WordRange RangeOf(Part part) const;
  // Of a part that it has.
  const Word& First(Part part) const { return word(RangeOf(part).begin); }
  Findings::WordSet WordsOf(Part part) const;

 private:
  static_assert(static_cast<int>(Part::kCount) <= 64);
  static uint64_t Bit(Part part) { return uint64_t{1} << static_cast<int>(part); }

  const TokenizedRow& row_;
  std::span<const Coverage> covers_;
  WordRange range_;
  uint64_t present_ = 0;
  uint64_t linked_ = 0;
  uint64_t unlinked_ = 0;
  uint64_t inexact_ = 0;
};

// Two values, neither blank. In a lookup, `a` is the input's.
struct ValuePair {
  // By the links of the part's words: different if each side has a word that is not linked.
  // Nothing if neither side has the part.
  std::optional<Agreement> CompareWords(Part part) const;
  // By the part's first word on each side. It is near if the two are linked but not equal.
  std::optional<Agreement> CompareFirst(Part part) const;

  Finding About(Part part, Agreement agreement, Severity severity = Severity::kNone) const {
    return {part, agreement, severity, a.RangeOf(part), b.RangeOf(part)};
  }
  Finding AboutAll(Part part, Agreement agreement, Severity severity = Severity::kNone) const {
    return {part, agreement, severity, a.range(), b.range()};
  }

  AlignedValue a;
  AlignedValue b;
  // Of the first column.
  const Alignment::Column& scored;
};

}  // namespace akin

#endif  // AKIN_MATCHER_KINDS_FINDING_H_
