// Describes the routes under /v1, from Operations() and the comments in proto/.

#ifndef AKIN_SERVER_HTTP_API_OPENAPI_H_
#define AKIN_SERVER_HTTP_API_OPENAPI_H_

#include <string>

namespace akin::http {

// The two routes that are no method of the API.
inline constexpr const char* kCallerPath = "/v1/me";
inline constexpr const char* kColumnsPath = "/v1/indexes/{name}/columns";

// In OpenAPI 3.1.
std::string OpenApiDocument();

}  // namespace akin::http

#endif  // AKIN_SERVER_HTTP_API_OPENAPI_H_
