// Turns what a searcher finds into the answer that the options ask for.

#ifndef AKIN_INDEX_SEARCH_LOOKUP_H_
#define AKIN_INDEX_SEARCH_LOOKUP_H_

#include "index/search/answer.h"
#include "index/search/searcher.h"

namespace akin {

// For the input that `searcher` has read.
Answer LookUp(Searcher& searcher, const LookupOptions& options);

}  // namespace akin

#endif  // AKIN_INDEX_SEARCH_LOOKUP_H_
