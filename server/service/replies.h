// Turns the engine's results into the parts of replies. Each function fills an empty message, so
// that a stream can reuse the memory of the reply before.

#ifndef AKIN_SERVER_SERVICE_REPLIES_H_
#define AKIN_SERVER_SERVICE_REPLIES_H_

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "akin/v1/admin.pb.h"
#include "akin/v1/entities.pb.h"
#include "akin/v1/matching.pb.h"
#include "base/null.h"
#include "index/entities/types.h"
#include "index/grouping/group.h"
#include "index/search/answer.h"
#include "index/store/requests.h"
#include "index/suggest/suggest.h"
#include "index/tune/tune.h"
#include "server/catalog/definitions.h"

namespace akin {

// Adds a row's cells to a message that has the fields `row` and `nulls`. Such a message holds no
// v1::Row, since clearing a message frees its submessages, but keeps its strings.
void SetRow(Row row, auto& message) {
  thread_local std::vector<std::string_view> cells;
  row.Unpack(cells);
  for (const std::string_view cell : cells) {
    if (IsNull(cell)) message.add_nulls(message.row_size());
    message.add_row()->assign(cell);
  }
}

v1::Definition WithoutSynonyms(const Definition& definition);

void ToProto(std::span<const std::string_view> cells, v1::Row& message);
void ToProto(const Applied& applied, v1::Difference& message);
void ToProto(const Answer& answer, v1::Answer& message);
void ToProto(const SuggestedRow& suggested, v1::Suggestion& message);
void ToProto(const Grouping& grouping, size_t row, v1::Member& message);
void ToProto(const Grouping& grouping, const Grouping::ScoredPair& pair, v1::ScoredPair& message);
void ToProto(const MergedGroups& merged, size_t group, v1::MergedGroup& message);
void ToProto(const Tuning::Figures& figures, v1::TuneIndexResponse::Figures& message);

void ToProto(EntityId entity, size_t size, std::span<const std::string_view> cells,
             v1::EntityRow& message);
void ToProto(const EntityLink& link, v1::GetEntityResponse::Link& message);
void ToProto(const EntityEvent& event, v1::Event& message);
void ToProto(const Question& question, v1::Question& message);
void ToProto(const Decision& decision, v1::Decision& message);
void ToProto(const Decided& decided, v1::DecideResponse& message);

}  // namespace akin

#endif  // AKIN_SERVER_SERVICE_REPLIES_H_
