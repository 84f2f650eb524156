// The comments of the .proto files, which protoc leaves out of the code that it generates.

#ifndef AKIN_PROTO_COMMENTS_H_
#define AKIN_PROTO_COMMENTS_H_

#include <string>

#include "google/protobuf/descriptor.h"

namespace akin {

// Each keeps the comment's line breaks.
std::string CommentOf(const google::protobuf::Descriptor& message);
std::string CommentOf(const google::protobuf::FieldDescriptor& field);
std::string CommentOf(const google::protobuf::MethodDescriptor& method);

}  // namespace akin

#endif  // AKIN_PROTO_COMMENTS_H_
