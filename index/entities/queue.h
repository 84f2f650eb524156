// Which questions to put to a person.

#ifndef AKIN_INDEX_ENTITIES_QUEUE_H_
#define AKIN_INDEX_ENTITIES_QUEUE_H_

#include <cstddef>

#include "absl/status/statusor.h"
#include "base/parallel.h"
#include "index/entities/state.h"
#include "index/search/index.h"

namespace akin {

// A question is worth the number of mistakes that its answer is expected to mend: the pairs of rows
// that hang on it, times the chance that they are wrong now.
absl::StatusOr<ReviewQueue> OpenQuestions(const Index& index, const ResolutionState& state,
                                          size_t limit, const Work& work);

}  // namespace akin

#endif  // AKIN_INDEX_ENTITIES_QUEUE_H_
