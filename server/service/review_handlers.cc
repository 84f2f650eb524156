#include "server/service/handlers.h"

namespace akin {

absl::Status Handle(
    Call& /*call*/,
    MessageStream<v1::ListQuestionsRequest, v1::ListQuestionsResponse>& /*stream*/) {
  return absl::UnimplementedError("this server does not have the call.");
}

absl::Status Handle(Call& /*call*/,
                    MessageStream<v1::DecideRequest, v1::DecideResponse>& /*stream*/) {
  return absl::UnimplementedError("this server does not have the call.");
}

absl::Status Handle(
    Call& /*call*/,
    MessageStream<v1::ListDecisionsRequest, v1::ListDecisionsResponse>& /*stream*/) {
  return absl::UnimplementedError("this server does not have the call.");
}

}  // namespace akin
