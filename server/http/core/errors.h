// How an error is told over HTTP.

#ifndef AKIN_SERVER_HTTP_CORE_ERRORS_H_
#define AKIN_SERVER_HTTP_CORE_ERRORS_H_

#include <string>

#include "absl/status/status.h"

namespace akin::http {

int HttpStatusOf(absl::StatusCode code);

// {"error": {"code": "NOT_FOUND", "message": "..."}}, and a line break.
std::string ErrorJson(const absl::Status& error);

}  // namespace akin::http

#endif  // AKIN_SERVER_HTTP_CORE_ERRORS_H_
