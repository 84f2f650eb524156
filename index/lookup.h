// Turns what a searcher finds into the answer that the options ask for.

#ifndef AKIN_INDEX_LOOKUP_H_
#define AKIN_INDEX_LOOKUP_H_

#include "index/answer.h"
#include "index/searcher.h"

namespace akin {

// For the input that `searcher` has read.
Answer LookUp(Searcher& searcher, const LookupOptions& options);

}  // namespace akin

#endif  // AKIN_INDEX_LOOKUP_H_
