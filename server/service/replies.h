// Turns the engine's results into the parts of replies. Each function fills an empty message, so
// that a stream can reuse the memory of the reply before.

#ifndef AKIN_SERVER_SERVICE_REPLIES_H_
#define AKIN_SERVER_SERVICE_REPLIES_H_

#include <cstddef>
#include <string>

#include "akin/v1/admin.pb.h"
#include "akin/v1/matching.pb.h"
#include "index/grouping/group.h"
#include "index/search/answer.h"
#include "index/store/requests.h"
#include "index/tokens/definition.h"
#include "index/tune/tune.h"

namespace akin {

void ToProto(const Definition& definition, v1::Definition& message);
void ToProto(const std::string& name, const Manifest& manifest, v1::Index& message);
void ToProto(const Applied& applied, v1::Difference& message);
void ToProto(const Answer& answer, v1::Answer& message);
void ToProto(const Grouping& grouping, size_t row, v1::Member& message);
void ToProto(const MergedGroups& merged, size_t group, v1::MergedGroup& message);
void ToProto(const Tuning::Figures& figures, v1::TuneIndexResponse::Figures& message);

v1::Progress::Stage ToProto(Stage stage);

}  // namespace akin

#endif  // AKIN_SERVER_SERVICE_REPLIES_H_
