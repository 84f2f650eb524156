// The fields of messages as people type them, in flags and in files.

#ifndef AKIN_PROTO_FIELDS_H_
#define AKIN_PROTO_FIELDS_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "google/protobuf/message.h"

namespace akin {

// Its name in lower case, without the first word: "near_miss" for TYPE_NEAR_MISS.
std::string Spelling(const google::protobuf::EnumValueDescriptor& value);

// Those of each value but the first, which means unspecified.
std::vector<std::string> Spellings(const google::protobuf::EnumDescriptor& type);

// Sets a field that is not a message. To a repeated enum, string or double, it adds.
absl::Status SetField(google::protobuf::Message& message,
                      const google::protobuf::FieldDescriptor& field, const std::string& text);

}  // namespace akin

#endif  // AKIN_PROTO_FIELDS_H_
