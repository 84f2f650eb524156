#include "server/http/api/api_call.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "proto/fields.h"
#include "server/http/json/message_reader.h"

namespace akin::http {
namespace {

constexpr size_t kMaxBatchItems = 4096;

// Whether a header names JSON Lines, for which no one media type is standard.
bool NamesJsonLines(const Request& request, std::string_view header) {
  const std::string value = absl::AsciiStrToLower(std::string(ValueOf(request.headers, header)));
  return absl::StrContains(value, "ndjson") || absl::StrContains(value, "jsonl");
}

// Whether setting the field would overwrite something else that was asked for.
bool Contradicts(const google::protobuf::Message& message,
                 const google::protobuf::FieldDescriptor& field, const std::string& value) {
  const google::protobuf::Reflection& fields = *message.GetReflection();
  if (field.type() != google::protobuf::FieldDescriptor::TYPE_STRING) return false;
  if (fields.HasField(message, &field)) return fields.GetString(message, &field) != value;
  return field.containing_oneof() != nullptr && fields.HasOneof(message, field.containing_oneof());
}

template <typename Result>
Result AwaitBody(Call& call, absl::FunctionRef<Result()> read) {
  Result result;
  call.AwaitClient([&] { return (result = read()).ok(); });
  return result;
}

}  // namespace

absl::Status ServeOperation(ApiService& api, const Operation& operation, Exchange& exchange) {
  const Request& request = exchange.request;
  const bool sends_lines = NamesJsonLines(request, "content-type");
  const Method& method =
      sends_lines && operation.for_lines.serve != nullptr ? operation.for_lines : operation.method;
  ReplyWriter replies(
      exchange, operation.reply,
      NamesJsonLines(request, "accept") || (sends_lines && operation.reply == ReplyType::kItems));
  const absl::Status served = (api.*method.admit)(request.caller, [&](Call& admitted) {
    ApiCall call(admitted, exchange, operation.body, replies);
    return method.serve(call);
  });
  if (served.ok()) return replies.Finish();
  // The cure for a lookup that is too large has another name here.
  return {served.code(), absl::StrReplaceAll(served.message(), {{"StreamLookup", "JSON Lines"}})};
}

absl::StatusOr<std::string_view> ReadPart(Call& call, Exchange& exchange) {
  return AwaitBody<absl::StatusOr<std::string_view>>(call, [&] { return exchange.Read(); });
}

absl::StatusOr<std::string> ReadWhole(Call& call, Exchange& exchange) {
  exchange.max_body_bytes = kMaxRequestBytes;
  return AwaitBody<absl::StatusOr<std::string>>(call, [&] { return exchange.ReadAll(); });
}

absl::Status ApiCall::OpenBody() {
  if (body_) return absl::OkStatus();
  const std::string list = ListName(body_type_);
  if (!list.empty() && NamesJsonLines(exchange_.request, "content-type")) {
    body_ = Body::FromLines([this] { return ReadPart(call_, exchange_); });
    return absl::OkStatus();
  }
  std::string text;
  if (body_type_ != BodyType::kFile) {
    AKIN_ASSIGN_OR_RETURN(text, ReadWhole(call_, exchange_));
  }
  AKIN_ASSIGN_OR_RETURN(body_, Body::FromObject(text, list));
  return absl::OkStatus();
}

absl::Status ApiCall::ReadFields(google::protobuf::Message& message) {
  AKIN_RETURN_IF_ERROR(OpenBody());
  AKIN_RETURN_IF_ERROR(ReadMessage(body_->fields(), message));
  AKIN_RETURN_IF_ERROR(ReadQuery(exchange_.request.query, message));
  for (const auto& [name, value] : exchange_.request.path) {
    const auto& field = *FieldOfPlaceholder(*message.GetDescriptor(), name);
    if (Contradicts(message, field, value)) {
      return Invalid("{}: the path names the index. Name or define no other.", field.name());
    }
    AKIN_RETURN_IF_ERROR(At(name, SetField(message, field, value)));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<std::string>> ApiCall::FirstRowNames(std::string_view role) {
  AKIN_ASSIGN_OR_RETURN(const JsonValue* const row, body_->Peek());
  std::vector<std::string> names;
  if (row == nullptr) return names;
  if (!row->is_object() || row->items.empty()) {
    return Invalid("{} row 1: give an object that is keyed by column.", role);
  }
  for (const JsonValue& cell : row->items) names.push_back(cell.key);
  return names;
}

absl::StatusOr<bool> ApiCall::ReadItems(std::string_view role,
                                        absl::FunctionRef<absl::Status(const JsonValue&)> take) {
  for (size_t count = 0; count < kMaxBatchItems && (count == 0 || !body_->MayWait()); ++count) {
    AKIN_ASSIGN_OR_RETURN(const JsonValue* const item, body_->Peek());
    if (item == nullptr) return true;
    ++items_read_;
    if (const absl::Status taken = take(*item); !taken.ok()) {
      return At(fmt::format("{} row {}", role, items_read_), taken);
    }
    body_->Pop();
  }
  return false;
}

absl::StatusOr<bool> ApiCall::ReadRows(std::string_view role, RowBinder& binder,
                                       google::protobuf::RepeatedPtrField<v1::Row>& rows) {
  return ReadItems(role, [&](const JsonValue& row) { return binder.Bind(row, *rows.Add()); });
}

}  // namespace akin::http
