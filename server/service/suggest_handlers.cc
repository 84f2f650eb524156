#include "server/service/handlers.h"

namespace akin {

absl::Status Handle(Call& /*call*/, const v1::SuggestRequest& /*request*/,
                    v1::SuggestResponse& /*response*/) {
  return absl::UnimplementedError("this server does not have the call.");
}

}  // namespace akin
