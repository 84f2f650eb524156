// Turns what a searcher finds into the answer that the options ask for.

#ifndef AKIN_INDEX_SEARCH_LOOKUP_H_
#define AKIN_INDEX_SEARCH_LOOKUP_H_

#include <cstddef>
#include <optional>

#include "absl/status/status.h"
#include "index/search/answer.h"
#include "index/search/searcher.h"

namespace akin {

// An input for each way to choose among the alternatives of its values, up to a limit. A blank
// alternative is none.
Rows SplitAlternatives(Row input);

// `number` is the input's, for a message. `against` is the row that LookupOptions::against names.
absl::Status LookUp(Searcher& searcher, Row input, size_t number, const LookupOptions& options,
                    std::optional<Row> against, Answer& answer);

}  // namespace akin

#endif  // AKIN_INDEX_SEARCH_LOOKUP_H_
