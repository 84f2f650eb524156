// Fills the API's messages from JSON and from a query. Fields have their names in the .proto, and
// enums the words that the command uses.

#ifndef AKIN_SERVER_HTTP_JSON_MESSAGE_READER_H_
#define AKIN_SERVER_HTTP_JSON_MESSAGE_READER_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "google/protobuf/message.h"
#include "server/http/core/exchange.h"
#include "server/http/json/row_binder.h"
#include "server/http/json/value.h"

namespace akin::http {

// An unknown field is an error, and null leaves a field unset. One value will do for a list, and a
// message can be given as the value of its first field. `rows` reads the fields that are rows.
absl::Status ReadMessage(const JsonValue& json, google::protobuf::Message& message,
                         RowBinder* rows = nullptr);

// A name is that of a field, of a field of `options` or `definition`, or a path such as
// "filters.city". A repeated name adds to a list. A message or a map may be given in JSON.
absl::Status ReadQuery(const Fields& query, google::protobuf::Message& message);

// The fields that a query can name without a path, each as the fields that lead to it.
using FieldPath = std::vector<const google::protobuf::FieldDescriptor*>;
std::vector<FieldPath> QueryFields(const google::protobuf::Descriptor& type);
std::string QueryName(const google::protobuf::FieldDescriptor& field);

}  // namespace akin::http

#endif  // AKIN_SERVER_HTTP_JSON_MESSAGE_READER_H_
