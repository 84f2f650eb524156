// The one interface of all kinds of column. Each kind is a file of this folder.
//
// A kind knows how its values are written, what their parts are, and what a difference in each part
// means. To add one, name it in ColumnKind, implement this class, and list it in KindOf().

#ifndef AKIN_MATCHER_KINDS_KIND_H_
#define AKIN_MATCHER_KINDS_KIND_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "matcher/align/fuzzy_column.h"
#include "matcher/align/word_match.h"
#include "matcher/kinds/finding.h"
#include "matcher/text/options.h"
#include "matcher/text/tokenizer.h"
#include "matcher/text/word_writer.h"

namespace akin {

// Immutable, and safe to use from any number of threads.
class Kind : public WordRules {
 public:
  // Whether the value, which is not blank, shows that it is of this kind.
  virtual bool Recognises(Tokenizer& /*value*/) const { return false; }

  // Writes the value's words in their standard forms, each with its part. A placeholder has no
  // words. False if the value cannot be read, and then it is read as text.
  virtual bool Read(Tokenizer& value, const ColumnProfile& profile, WordWriter& out) const = 0;

  // Appends the hashes of words that Relate() links to `word`, and that its spelling would not
  // find.
  virtual void AddRelatives(const Word& /*word*/, std::vector<uint64_t>& /*hashes*/) const {}

  // Whether a value can be found by its initials, as International Business Machines is by IBM.
  virtual bool HasAcronyms() const { return false; }

  virtual void Judge(const ValuePair& values, Findings& findings) const = 0;
};

const Kind& KindOf(ColumnKind kind);

const Kind& TextKind();
const Kind& PersonKind();
const Kind& OrganisationKind();
const Kind& AddressKind();
const Kind& PhoneKind();
const Kind& EmailKind();
const Kind& DateKind();
const Kind& CodeKind();
const Kind& NumberKind();
const Kind& CoordinateKind();

// What the kinds of `columns` find in two aligned rows.
Findings JudgeRows(std::span<const FuzzyColumn> columns, const TokenizedRow& a,
                   const TokenizedRow& b, const Alignment& alignment);

}  // namespace akin

#endif  // AKIN_MATCHER_KINDS_KIND_H_
