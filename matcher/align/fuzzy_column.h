// All that comparing needs to know about one fuzzy column.

#ifndef AKIN_MATCHER_ALIGN_FUZZY_COLUMN_H_
#define AKIN_MATCHER_ALIGN_FUZZY_COLUMN_H_

#include "matcher/align/word_match.h"
#include "matcher/text/options.h"
#include "matcher/text/synonyms.h"

namespace akin {

struct FuzzyColumn {
  // Its share in the row's similarity. The mean over the columns is 1.
  double weight = 1;
  Numerals numerals = Numerals::kUnset;
  Synonyms synonyms;

  ColumnKind kind = ColumnKind::kText;
  // Those of the kind. Never null.
  const WordRules* rules = nullptr;
  // See ColumnProfile.
  bool subject = true;
  // It holds a further part of the thing in the column before it.
  bool continues = false;
};

// Whether a word in a column of one kind may be the same fact as a word in a column of another.
// A Mr Hill is no likelier to be the man who lives in Hill Road.
constexpr bool CanMove(ColumnKind from, ColumnKind to) {
  const auto is_open = [](ColumnKind kind) {
    return kind == ColumnKind::kText || kind == ColumnKind::kOrganisation;
  };
  return from == to || is_open(from) || is_open(to);
}

}  // namespace akin

#endif  // AKIN_MATCHER_ALIGN_FUZZY_COLUMN_H_
