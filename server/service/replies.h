// Turns the engine's results into the parts of replies. Each function fills an empty message, so
// that a stream can reuse the memory of the reply before.

#ifndef AKIN_SERVER_SERVICE_REPLIES_H_
#define AKIN_SERVER_SERVICE_REPLIES_H_

#include <cstddef>

#include "akin/v1/admin.pb.h"
#include "akin/v1/matching.pb.h"
#include "index/grouping/group.h"
#include "index/search/answer.h"
#include "index/store/requests.h"
#include "index/suggest/suggest.h"
#include "index/tune/tune.h"
#include "server/catalog/definitions.h"

namespace akin {

void ToProto(const Applied& applied, v1::Difference& message);
void ToProto(const Answer& answer, v1::Answer& message);
void ToProto(const SuggestedRow& suggested, v1::Suggestion& message);
void ToProto(const Grouping& grouping, size_t row, v1::Member& message);
void ToProto(const MergedGroups& merged, size_t group, v1::MergedGroup& message);
void ToProto(const Tuning::Figures& figures, v1::TuneIndexResponse::Figures& message);

}  // namespace akin

#endif  // AKIN_SERVER_SERVICE_REPLIES_H_
