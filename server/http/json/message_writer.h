// Writes the API's messages as JSON, with rows as objects that are keyed by column.

#ifndef AKIN_SERVER_HTTP_JSON_MESSAGE_WRITER_H_
#define AKIN_SERVER_HTTP_JSON_MESSAGE_WRITER_H_

#include <string>

#include "google/protobuf/message.h"
#include "server/http/json/columns.h"

namespace akin::http {

// `names`, with what the `header` or the `definition` of `message` says, if it has either.
ColumnNames NamesIn(const google::protobuf::Message& message, ColumnNames names);

// Appends an object.
void AppendMessage(const google::protobuf::Message& message, const ColumnNames& names,
                   std::string& out);

// Appends only its members, apart from `except`, each after a comma unless `out` ends with "{".
void AppendMembers(const google::protobuf::Message& message, const ColumnNames& names,
                   const google::protobuf::FieldDescriptor* except, std::string& out);

}  // namespace akin::http

#endif  // AKIN_SERVER_HTTP_JSON_MESSAGE_WRITER_H_
