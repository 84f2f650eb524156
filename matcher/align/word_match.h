// How one word can stand for another.

#ifndef AKIN_MATCHER_ALIGN_WORD_MATCH_H_
#define AKIN_MATCHER_ALIGN_WORD_MATCH_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "matcher/text/word.h"

namespace akin {

enum class Relation : uint8_t {
  kNone,
  kEqual,
  kSynonym,
  kPiece,         // Both words hold the same letters: "carrollstreet", "street".
  kPrefix,        // "exec", "executive". Initials too.
  kAbbreviation,  // "mgr", "manager".
  kAcronym,       // "ibm", "international business machines".
  kTypo,
  kSpelling,     // "loehne", "löhne"; "stephen", "steven".
  kNickname,     // "bill", "william".
  kSound,        // "vladimir", "владимир".
  kSameNumber,   // "007", "7".
  kOtherNumber,  // "1203", "1208": alike as text, but not the same.
};

std::string_view NameOf(Relation relation);

struct WordMatch {
  explicit operator bool() const { return relation != Relation::kNone; }

  Relation relation = Relation::kNone;
  // How alike the texts are, and how far to believe that they mean the same. Both 0 to 1.
  float quality = 0;
  float trust = 0;
  // Where the shared text of a kPiece starts in each word, and its length.
  uint8_t a_begin = 0;
  uint8_t b_begin = 0;
  uint8_t length = 0;
};

// The best account of how two spellings are related. It never says kPrefix: a shared start is a
// kPiece, until the caller finds no other use for what follows it.
WordMatch Compare(const Spelling& a, const Spelling& b);

// What a kind of column knows about whole words that their spelling does not show.
class WordRules {
 public:
  virtual ~WordRules() = default;

  // Of two unequal words. Unset leaves it to Compare(), and Relation::kNone keeps them apart.
  virtual std::optional<WordMatch> Relate(const Word& /*a*/, const Word& /*b*/) const {
    return std::nullopt;
  }
};

// Of a word that is cut short after `kept` of its `length` symbols.
WordMatch PrefixMatch(size_t kept, size_t length);

}  // namespace akin

#endif  // AKIN_MATCHER_ALIGN_WORD_MATCH_H_
