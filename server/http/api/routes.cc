#include "server/http/api/routes.h"

#include <array>
#include <functional>

#include "server/http/api/api_call.h"
#include "server/http/api/named_index.h"
#include "server/http/api/openapi.h"
#include "server/http/api/reconcile.h"
#include "server/http/json/message_writer.h"

namespace akin::http {
namespace {

absl::Status DescribeCaller(const ApiService& api, const Tokens& tokens, Exchange& exchange) {
  constexpr std::array kRightNames = {"matching", "review", "admin"};
  AKIN_ASSIGN_OR_RETURN(const Right right, api.RightOf(exchange.request.caller));
  return exchange.Send(
      kJson, fmt::format(R"({{"right":"{}","tokens":{},"version":"{}"}})"
                         "\n",
                         kRightNames[static_cast<size_t>(right)], tokens.required(), AKIN_VERSION));
}

// What the first reply of a bulk lookup tells, and for the same right.
absl::Status DescribeColumns(ApiService& api, Exchange& exchange) {
  v1::StreamLookupResponse description;
  const auto describe = [&](Call& call) -> absl::Status {
    AKIN_ASSIGN_OR_RETURN(const NamedIndex index,
                          NamedIndex::Open(call, exchange.request.path[0].second));
    ToProto(index.definition(), *description.mutable_definition());
    description.mutable_definition()->clear_synonyms();
    *description.mutable_kinds() = KindsOf(index.definition());
    description.set_version(index.version.number);
    return absl::OkStatus();
  };
  AKIN_RETURN_IF_ERROR(api.ServeWith<v1::LookupRequest>(exchange.request.caller, describe));
  std::string json = "{";
  AppendMembers(description, NamesIn(description, {}),
                v1::StreamLookupResponse::descriptor()->FindFieldByName("answers"), json);
  return exchange.Send(kJson, json + "}\n");
}

absl::Status SendOpenApi(Exchange& exchange) {
  static const std::string kDocument = OpenApiDocument();
  return exchange.Send(kJson, kDocument);
}

}  // namespace

std::vector<Route> ApiRoutes(ApiService& api, const Tokens& tokens, const HttpOptions& options) {
  std::vector<Route> routes;
  // ApiService checks these callers, and so counts and logs a refusal under the call's name.
  for (const Operation& operation : Operations()) {
    routes.push_back({operation.verb, operation.path, std::nullopt, kAnySize,
                      std::bind_front(ServeOperation, std::ref(api), std::cref(operation))});
  }
  routes.push_back(
      {"GET", kColumnsPath, std::nullopt, 0, std::bind_front(DescribeColumns, std::ref(api))});
  routes.push_back({"GET", kCallerPath, Right::kMatching, 0,
                    std::bind_front(DescribeCaller, std::cref(api), std::cref(tokens))});
  routes.push_back({"GET", "/openapi.json", Right::kMatching, 0, SendOpenApi});
  AddReconciliationRoutes(api, options, routes);
  return routes;
}

}  // namespace akin::http
