// How the calls of proto/akin/v1 appear in HTTP. The routes and the OpenAPI document are both made
// from this.

#ifndef AKIN_SERVER_HTTP_API_OPERATION_H_
#define AKIN_SERVER_HTTP_API_OPERATION_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "google/protobuf/descriptor.h"
#include "server/service/api_service.h"

namespace akin::http {

class ApiCall;

// What a request's body is.
enum class BodyType : uint8_t {
  kNone,
  kFields,
  // Fields and that list, or JSON Lines of only its items.
  kRows,
  kDecisions,
  kFile,
};

// What a response is.
enum class ReplyType : uint8_t {
  kMessage,
  // Or else JSON Lines: the progress, and then the message.
  kProgress,
  // Or else JSON Lines: the items of its lists of messages.
  kItems,
  kFile,
};

// A method of the API, and the function that serves it once ApiService has admitted it.
struct Method {
  template <typename Request>
  static Method Of(absl::Status (*serve)(ApiCall&)) {
    return {Request::descriptor(), &ApiService::ServeWith<Request>, serve};
  }

  const google::protobuf::Descriptor* request = nullptr;
  absl::Status (ApiService::*admit)(const Caller&, absl::FunctionRef<absl::Status(Call&)>);
  absl::Status (*serve)(ApiCall&) = nullptr;
};

struct Operation {
  const char* verb;
  // {name} is the index's name. Any other placeholder is the field of that name.
  const char* path;
  Method method;
  BodyType body = BodyType::kNone;
  ReplyType reply = ReplyType::kMessage;
  // If set, it serves a body of JSON Lines in place of `method`.
  Method for_lines;
};

const std::vector<Operation>& Operations();

// The member of a JSON body that holds its list. Empty if it has none.
std::string ListName(BodyType body);

// The field of `type` that a placeholder of a path sets.
const google::protobuf::FieldDescriptor* FieldOfPlaceholder(
    const google::protobuf::Descriptor& type, const std::string& placeholder);

}  // namespace akin::http

#endif  // AKIN_SERVER_HTTP_API_OPERATION_H_
