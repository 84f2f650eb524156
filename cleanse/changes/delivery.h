// Tells whether a run that ended abruptly had already committed its rows of history.

#ifndef AKIN_CLEANSE_CHANGES_DELIVERY_H_
#define AKIN_CLEANSE_CHANGES_DELIVERY_H_

#include "absl/status/status.h"
#include "cleanse/changes/state.h"
#include "cleanse/job/job.h"

namespace akin::cleanse {

// Notes in `state` which destinations have been given rows. If the run `repeats` rows of an earlier
// one it notes none, since a row that was found there might be of that run.
absl::Status NoteDestinations(const Job& job, bool repeats, State& state);

// Clears the pending rows if each of those destinations has one of them, by its number and time. A
// commit is atomic, so one row proves that all arrived. If that is not certain, they stay pending.
absl::Status ClearIfDelivered(const Job& job, State& state);

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_CHANGES_DELIVERY_H_
