// Scores and stores the links of new records, and drops those of rows that have gone.

#ifndef AKIN_INDEX_ENTITIES_LINKS_H_
#define AKIN_INDEX_ENTITIES_LINKS_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/parallel.h"
#include "index/entities/link_model.h"
#include "index/entities/state.h"
#include "index/search/index.h"

namespace akin {

// Each gives the keys at the ends of the links that it changed, if that could change their groups.

absl::StatusOr<std::vector<std::string>> LinkRecords(const Index& index,
                                                     std::span<const RecordId> records,
                                                     const LinkModel& model, const Work& work,
                                                     ResolutionState& state);

std::vector<std::string> UnlinkRows(std::span<const std::string_view> keys, ResolutionState& state);

}  // namespace akin

#endif  // AKIN_INDEX_ENTITIES_LINKS_H_
