#include "proto/comments.h"

#include <memory>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "google/protobuf/descriptor.pb.h"

namespace akin {
namespace {

using google::protobuf::DescriptorPool;
using std::string_view_literals::operator""sv;

constexpr std::string_view kDescriptors =
#include "akin.binpb.inc"
    ;

const DescriptorPool& CommentedApi() {
  static const auto kPool = [] {
    google::protobuf::FileDescriptorSet files;
    files.ParseFromArray(kDescriptors.data(), kDescriptors.size());
    auto pool = std::make_unique<DescriptorPool>();
    for (const auto& file : files.file()) pool->BuildFile(file);
    return pool;
  }();
  return *kPool;
}

std::string LeadingComment(const auto* element) {
  google::protobuf::SourceLocation source;
  element->GetSourceLocation(&source);
  return absl::StrReplaceAll(absl::StripAsciiWhitespace(source.leading_comments), {{"\n ", "\n"}});
}

}  // namespace

std::string CommentOf(const google::protobuf::Descriptor& message) {
  return LeadingComment(CommentedApi().FindMessageTypeByName(message.full_name()));
}

std::string CommentOf(const google::protobuf::FieldDescriptor& field) {
  return LeadingComment(CommentedApi().FindFieldByName(field.full_name()));
}

std::string CommentOf(const google::protobuf::MethodDescriptor& method) {
  return LeadingComment(CommentedApi().FindMethodByName(method.full_name()));
}

}  // namespace akin
