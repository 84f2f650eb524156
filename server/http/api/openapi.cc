#include "server/http/api/openapi.h"

#include <algorithm>
#include <cstdlib>
#include <set>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "proto/comments.h"
#include "server/http/api/operation.h"
#include "server/http/api/reply_writer.h"
#include "server/http/api/schemas.h"
#include "server/http/json/message_reader.h"

namespace akin::http {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::MethodDescriptor;

constexpr const char* kOctetStream = "application/octet-stream";

const MethodDescriptor& DeclarationOf(const Method& method) {
  const google::protobuf::ServiceDescriptor& service = *method.request->file()->service(0);
  const std::string& name = method.request->name();
  return *service.FindMethodByName(name.substr(0, name.rfind("Request")));
}

// The message that a request's path, query and body fill.
const Descriptor& FieldsOf(const Method& method) {
  const Descriptor* const start = method.request->FindNestedTypeByName("Start");
  return start != nullptr ? *start : *method.request;
}

std::vector<std::string> PlaceholdersOf(const char* path) {
  std::vector<std::string> names;
  for (const absl::string_view segment : absl::StrSplit(path, '/')) {
    if (!segment.empty() && segment[0] == '{') {
      names.emplace_back(segment.substr(1, segment.size() - 2));
    }
  }
  return names;
}

Json Parameter(const std::string& name, const std::string& place, Json schema) {
  Json parameter = {{"name", name}, {"in", place}, {"required", place == "path"}};
  parameter["description"] = schema["description"];
  schema.erase("description");
  // A message is given in JSON, and so is a list or a map of them.
  if (schema.contains("$ref") || schema["type"] == "object" ||
      (schema["type"] == "array" && schema["items"].contains("$ref"))) {
    parameter["content"][kJson]["schema"] = std::move(schema);
  } else {
    parameter["schema"] = std::move(schema);
  }
  return parameter;
}

Json Responses(Json content) {
  Json responses;
  responses["200"] = {{"description", "The result."}, {"content", std::move(content)}};
  responses["default"]["description"] =
      "An error. It is also the last line of JSON Lines that fail.";
  responses["default"]["content"][kJson]["schema"] = Schemas::Named("Error");
  return responses;
}

// Describes one operation.
class OperationDescriber {
 public:
  OperationDescriber(const Operation& operation, Schemas& schemas)
      : operation_(operation), fields_(FieldsOf(operation.method)), schemas_(schemas) {
    for (const std::string& name : PlaceholdersOf(operation.path)) {
      in_path_.emplace_back(name, FieldOfPlaceholder(fields_, name));
    }
  }

  Json Describe() {
    const MethodDescriptor& method = DeclarationOf(operation_.method);
    Json described = {{"operationId", method.name() + (in_path_.size() > 1 ? "ById" : "")},
                      {"tags", Json::array({method.service()->name()})},
                      {"description", CommentOf(method)},
                      {"parameters", Parameters()}};
    if (operation_.body != BodyType::kNone) described["requestBody"]["content"] = RequestContent();
    described["responses"] = Responses(ResponseContent(*method.output_type()));
    return described;
  }

 private:
  // Only a call that has no JSON body, or may have JSON Lines, needs the query.
  Json Parameters() {
    Json parameters = Json::array();
    std::set<const FieldDescriptor*> taken;
    for (const auto& [name, field] : in_path_) {
      parameters.push_back(Parameter(name, "path", schemas_.Of(*field)));
      taken.insert(field);
    }
    if (operation_.body == BodyType::kFields) return parameters;
    for (const FieldPath& path : QueryFields(fields_)) {
      if (taken.contains(path.back())) continue;
      parameters.push_back(Parameter(QueryName(*path.back()), "query", schemas_.Of(*path.back())));
    }
    return parameters;
  }

  Json RequestContent() {
    Json content;
    if (operation_.body == BodyType::kFile) return {{kOctetStream, Json::object()}};
    Json body = schemas_.Of(fields_);
    Json& properties = body["properties"];
    for (const auto& [name, field] : in_path_) properties.erase(field->name());
    properties.erase("inputs");  // They are its rows.
    if (const auto* const removals = operation_.method.request->FindFieldByName("removals")) {
      properties["removals"] = schemas_.Of(*removals);
    }
    if (operation_.body != BodyType::kFields) {
      const Json item =
          schemas_.Reference(operation_.body == BodyType::kRows ? *v1::Row::descriptor()
                                                                : *v1::Decision::descriptor());
      properties[ListName(operation_.body)] = ListSchema(item);
      content[kJson]["schema"] = body;
      content[kJsonLines]["schema"] = item;
    } else {
      content[kJson]["schema"] = body;
    }
    return content;
  }

  Json ResponseContent(const Descriptor& reply) {
    if (operation_.reply == ReplyType::kFile) return {{kOctetStream, Json::object()}};
    Json content;
    content[kJson]["schema"] = schemas_.Reference(reply);
    if (operation_.reply == ReplyType::kMessage) return content;
    Json lines = Json::array();
    if (operation_.reply == ReplyType::kProgress) {
      lines.push_back(schemas_.Reference(reply));
    } else {
      for (const FieldDescriptor* const list : ItemLists(reply)) {
        lines.push_back(schemas_.Reference(*list->message_type()));
      }
    }
    lines.push_back(Schemas::Named("Error"));
    content[kJsonLines]["schema"]["anyOf"] = std::move(lines);
    return content;
  }

  const Operation& operation_;
  const Descriptor& fields_;
  Schemas& schemas_;
  std::vector<std::pair<std::string, const FieldDescriptor*>> in_path_;
};

Json DescribeGet(const char* name, const char* description, Json parameters, Json reply) {
  Json content;
  content[kJson]["schema"] = std::move(reply);
  return {{"operationId", name},
          {"description", description},
          {"parameters", std::move(parameters)},
          {"responses", Responses(std::move(content))}};
}

}  // namespace

std::string OpenApiDocument() {
  Json document = Json::parse(R"({
    "openapi": "3.1.0",
    "info": {
      "title": "akin",
      "description": "Fuzzy lookup and fuzzy grouping. The schema of application/x-ndjson is that of one line. With such a body, give the other fields in the query."
    },
    "security": [{"token": []}, {}],
    "paths": {},
    "components": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}}
  })");
  document["info"]["version"] = AKIN_VERSION;
  Schemas schemas;
  Json& paths = document["paths"];
  for (const Operation& operation : Operations()) {
    paths[operation.path][absl::AsciiStrToLower(operation.verb)] =
        OperationDescriber(operation, schemas).Describe();
  }

  Json columns = schemas.Of(*v1::StreamLookupResponse::descriptor());
  columns["properties"].erase("answers");
  const Json name =
      Parameter("name", "path", schemas.Of(*v1::GetIndexRequest::descriptor()->field(0)));
  paths[kColumnsPath]["get"] = DescribeGet("GetColumns", "What a lookup's rows must have.",
                                           Json::array({name}), std::move(columns));
  paths[kCallerPath]["get"] = DescribeGet("GetCaller", "What the caller may do.", Json::array(),
                                          ObjectSchema(Json::parse(R"({
        "right": {"type": "string", "enum": ["matching", "review", "admin"]},
        "tokens": {"type": "boolean", "description": "Whether the server needs a token."},
        "version": {"type": "string", "description": "The release of akin."}
      })")));
  document["components"]["schemas"] = schemas.all();
  return document.dump(1) + "\n";
}

}  // namespace akin::http
