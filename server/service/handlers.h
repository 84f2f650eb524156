// One function for each method of proto/akin/v1. Only ApiService calls them, after its checks.

#ifndef AKIN_SERVER_SERVICE_HANDLERS_H_
#define AKIN_SERVER_SERVICE_HANDLERS_H_

#include "absl/status/status.h"
#include "akin/v1/admin.pb.h"
#include "akin/v1/entities.pb.h"
#include "akin/v1/matching.pb.h"
#include "server/service/call.h"

namespace akin {

// In lookup_handlers.cc.
absl::Status Handle(Call& call, const v1::LookupRequest& request, v1::LookupResponse& response);
absl::Status Handle(Call& call,
                    MessageStream<v1::StreamLookupRequest, v1::StreamLookupResponse>& stream);

// In group_handlers.cc.
absl::Status Handle(Call& call, MessageStream<v1::GroupRequest, v1::GroupResponse>& stream);

// In suggest_handlers.cc.
absl::Status Handle(Call& call, const v1::SuggestRequest& request, v1::SuggestResponse& response);

// In entity_handlers.cc.
absl::Status Handle(Call& call,
                    MessageStream<v1::ListEntitiesRequest, v1::ListEntitiesResponse>& stream);
absl::Status Handle(Call& call, const v1::GetEntityRequest& request,
                    v1::GetEntityResponse& response);
absl::Status Handle(Call& call,
                    MessageStream<v1::ListEventsRequest, v1::ListEventsResponse>& stream);

// In review_handlers.cc.
absl::Status Handle(Call& call,
                    MessageStream<v1::ListQuestionsRequest, v1::ListQuestionsResponse>& stream);
absl::Status Handle(Call& call, MessageStream<v1::DecideRequest, v1::DecideResponse>& stream);
absl::Status Handle(Call& call,
                    MessageStream<v1::ListDecisionsRequest, v1::ListDecisionsResponse>& stream);

// In admin_handlers.cc.
absl::Status Handle(Call& call, const v1::GetIndexRequest& request, v1::GetIndexResponse& response);
absl::Status Handle(Call& call, const v1::ListIndexesRequest& request,
                    v1::ListIndexesResponse& response);
absl::Status Handle(Call& call, const v1::CompactIndexRequest& request,
                    v1::CompactIndexResponse& response);
absl::Status Handle(Call& call, const v1::TuneIndexRequest& request,
                    v1::TuneIndexResponse& response);
absl::Status Handle(Call& call, const v1::VerifyIndexRequest& request,
                    v1::VerifyIndexResponse& response);
absl::Status Handle(Call& call, const v1::DeleteIndexRequest& request,
                    v1::DeleteIndexResponse& response);

// Those that receive rows, in row_handlers.cc.
absl::Status Handle(Call& call,
                    MessageStream<v1::CreateIndexRequest, v1::CreateIndexResponse>& stream);
absl::Status Handle(Call& call,
                    MessageStream<v1::RebuildIndexRequest, v1::RebuildIndexResponse>& stream);
absl::Status Handle(Call& call, MessageStream<v1::SyncIndexRequest, v1::SyncIndexResponse>& stream);
absl::Status Handle(Call& call,
                    MessageStream<v1::ChangeRowsRequest, v1::ChangeRowsResponse>& stream);

// Those that move a file, in backup_handlers.cc.
absl::Status Handle(Call& call,
                    MessageStream<v1::BackUpIndexRequest, v1::BackUpIndexResponse>& stream);
absl::Status Handle(Call& call,
                    MessageStream<v1::RestoreIndexRequest, v1::RestoreIndexResponse>& stream);

}  // namespace akin

#endif  // AKIN_SERVER_SERVICE_HANDLERS_H_
