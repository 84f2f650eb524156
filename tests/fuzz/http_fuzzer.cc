// The bodies and queries of HTTP requests, without a socket. An input is a byte that picks the
// request's type, and then text, which is read as JSON, as JSON Lines and as a query.

#include <array>
#include <memory>

#include "akin/v1/admin.pb.h"
#include "akin/v1/entities.pb.h"
#include "akin/v1/matching.pb.h"
#include "server/http/core/text.h"
#include "server/http/json/body.h"
#include "server/http/json/message_reader.h"
#include "server/http/json/message_writer.h"
#include "tests/fuzz/support.h"

namespace akin::fuzz {
namespace {

using google::protobuf::Message;
using http::JsonValue;

const http::ColumnNames kNames = {.header = {"id", "first", "last", "alias", "town"},
                                  .compared = {"first+last|alias", "town"},
                                  .fuzzy = {"first+last|alias"}};

// The request of one of the API's calls.
std::unique_ptr<Message> NewRequest(size_t number) {
  std::vector<const google::protobuf::Descriptor*> types;
  for (const auto* file :
       {v1::LookupRequest::descriptor()->file(), v1::CreateIndexRequest::descriptor()->file(),
        v1::DecideRequest::descriptor()->file()}) {
    const auto* service = file->service(0);
    for (int i = 0; i < service->method_count(); ++i) {
      types.push_back(service->method(i)->input_type());
    }
  }
  auto* factory = google::protobuf::MessageFactory::generated_factory();
  return std::unique_ptr<Message>(factory->GetPrototype(types[number % types.size()])->New());
}

// An error goes back to the client as JSON, and a message may be stored and shown later.
void CheckRead(const absl::Status& status, const Message& message) {
  std::string json;
  if (status.ok()) {
    // Parsing refuses a string that is not UTF-8.
    FUZZ_CHECK(
        std::unique_ptr<Message>(message.New())->ParseFromString(message.SerializeAsString()));
    http::AppendMessage(message, kNames, json);
  } else {
    FUZZ_CHECK(absl::IsInvalidArgument(status), status.ToString());
    http::AppendJsonString(std::string(status.message()), json);
  }
  FUZZ_CHECK(http::ParseJson(json).ok(), json);
}

// What each item becomes as a row of a table and as an input, and then how the items ended.
std::vector<std::string> BindItems(http::Body& body) {
  std::array binders = {http::RowBinder::ForTable(kNames.header),
                        http::RowBinder::ForInputs(kNames)};
  const std::array widths = {kNames.header.size(), kNames.compared.size()};
  std::vector<std::string> seen;
  absl::StatusOr<const JsonValue*> item;
  for (; (item = body.Peek()).value_or(nullptr) != nullptr; body.Pop()) {
    for (size_t i = 0; i < binders.size(); ++i) {
      v1::Row row;
      const absl::Status bound = binders[i].Bind(**item, row);
      CheckRead(bound, row);
      FUZZ_CHECK(!bound.ok() || static_cast<size_t>(row.values_size()) == widths[i]);
      seen.push_back(bound.ToString() + row.SerializeAsString());
    }
  }
  seen.push_back(item.status().ToString());
  return seen;
}

std::vector<std::string> BindLines(std::string_view text, size_t piece) {
  http::Body body = http::Body::FromLines([&] {
    const std::string_view next = text.substr(0, piece);
    text.remove_prefix(next.size());
    return next;
  });
  return BindItems(body);
}

}  // namespace

void Fuzz(std::string_view input) {
  const size_t type = TakeByte(input);
  FUZZ_CHECK(BindLines(input, input.size()) == BindLines(input, 1 + type % 3));

  if (absl::StatusOr<http::Body> body = http::Body::FromObject(input, "rows"); body.ok()) {
    const std::unique_ptr<Message> request = NewRequest(type);
    http::RowBinder inputs = http::RowBinder::ForInputs(kNames);
    CheckRead(http::ReadMessage(body->fields(), *request, &inputs), *request);
    BindItems(*body);
  }
  if (const absl::StatusOr<http::Fields> query = http::ParseForm(input); query.ok()) {
    const std::unique_ptr<Message> request = NewRequest(type);
    CheckRead(http::ReadQuery(*query, *request), *request);
  }

  std::string quoted;
  http::AppendJsonString(input, quoted);
  const absl::StatusOr<JsonValue> text = http::ParseJson(quoted);
  FUZZ_CHECK(text.ok() && (text->text == input || text->text.find("\uFFFD") != std::string::npos));
}

}  // namespace akin::fuzz
