// Reads a person's name into titles, given, middle and family names, and Jr.

#ifndef AKIN_MATCHER_NAMES_NAME_READER_H_
#define AKIN_MATCHER_NAMES_NAME_READER_H_

#include "matcher/text/part.h"
#include "matcher/text/tokenizer.h"
#include "matcher/text/word_writer.h"

namespace akin {

// Whether the value shows that it is a person's whole name.
bool LooksLikeFullName(Tokenizer& value);

// `role` is the one part that the column holds, if any. False if the value has no words.
bool ReadPersonName(Tokenizer& value, Part role, WordWriter& out);

}  // namespace akin

#endif  // AKIN_MATCHER_NAMES_NAME_READER_H_
