// The readers of addresses, one for each way of writing them. matcher/kinds/address.cc compares
// what they read.

#ifndef AKIN_MATCHER_ADDRESS_READERS_H_
#define AKIN_MATCHER_ADDRESS_READERS_H_

#include <optional>

#include "matcher/align/word_match.h"
#include "matcher/text/tokenizer.h"
#include "matcher/text/word_writer.h"

namespace akin {

// A road or a lot address in Hangul, spaced or not.
void ReadKoreanAddress(Tokenizer& value, WordWriter& out);

// The same in Latin letters, smallest part first. False if the value is not one.
bool ReadRomanisedAddress(Tokenizer& value, WordWriter& out);

// Of two unequal Hangul names of places. See WordRules::Relate().
std::optional<WordMatch> RelateKoreanPlaces(const Word& a, const Word& b);

// Whether `longer` is `shorter` with the name of a district or a town run on before it.
bool AddsKoreanTown(const Word& longer, const Word& shorter);

// An address of an English-speaking or a continental European country. `role` is the column's.
void ReadLatinAddress(Tokenizer& value, Part role, WordWriter& out);

void ReadJapaneseAddress(Tokenizer& value, WordWriter& out);

}  // namespace akin

#endif  // AKIN_MATCHER_ADDRESS_READERS_H_
