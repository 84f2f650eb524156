// The methods whose requests have rows or a file, and so take more than filling in a message.

#ifndef AKIN_SERVER_HTTP_API_METHODS_H_
#define AKIN_SERVER_HTTP_API_METHODS_H_

#include "absl/status/status.h"
#include "server/http/api/api_call.h"

namespace akin::http {

absl::Status ServeLookup(ApiCall& call);
absl::Status ServeStreamLookup(ApiCall& call);
absl::Status ServeGroup(ApiCall& call);
absl::Status ServeCreate(ApiCall& call);
absl::Status ServeChange(ApiCall& call);
absl::Status ServeSync(ApiCall& call);
absl::Status ServeRebuild(ApiCall& call);
absl::Status ServeTune(ApiCall& call);
absl::Status ServeRestore(ApiCall& call);
absl::Status ServeDecide(ApiCall& call);

}  // namespace akin::http

#endif  // AKIN_SERVER_HTTP_API_METHODS_H_
