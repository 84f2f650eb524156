#include "server/service/handlers.h"

namespace akin {

absl::Status Handle(Call& /*call*/,
                    MessageStream<v1::ListEntitiesRequest, v1::ListEntitiesResponse>& /*stream*/) {
  return absl::UnimplementedError("this server does not have the call.");
}

absl::Status Handle(Call& /*call*/, const v1::GetEntityRequest& /*request*/,
                    v1::GetEntityResponse& /*response*/) {
  return absl::UnimplementedError("this server does not have the call.");
}

absl::Status Handle(Call& /*call*/,
                    MessageStream<v1::ListEventsRequest, v1::ListEventsResponse>& /*stream*/) {
  return absl::UnimplementedError("this server does not have the call.");
}

}  // namespace akin
