#include "server/http/api/reconcile.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "server/http/api/api_call.h"
#include "server/http/api/reconciler.h"
#include "server/http/core/text.h"

namespace akin::http {
namespace {

absl::Status SendJson(Exchange& exchange, const Json& json) {
  return exchange.Send(kJson, json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n");
}

absl::StatusOr<size_t> ReadCount(const Fields& query, std::string_view name, size_t absent) {
  const std::string text(ValueOf(query, name));
  uint32_t count = 0;
  if (text.empty()) return absent;
  if (!absl::SimpleAtoi(text, &count)) return Invalid("{}: give a whole number.", name);
  return count;
}

Json Slice(Json list, size_t skipped, size_t most) {
  list.erase(list.begin(), list.begin() + std::min(skipped, list.size()));
  list.erase(list.begin() + std::min(most, list.size()), list.end());
  return list;
}

Json ManifestOf(const Request& request, const std::string& name) {
  const bool tls = request.tls || ValueOf(request.headers, "x-forwarded-proto") == "https";
  const std::string url = fmt::format("{}://{}{}", tls ? "https" : "http",
                                      ValueOf(request.headers, "host"), "/reconcile/" + name);
  const auto service = [&](const char* path) {
    return Json{{"service_url", url}, {"service_path", path}};
  };
  const std::string preview = url + "/preview?id={{id}}";
  Json manifest = {{"versions", Json::array({"0.1", "0.2"})},
                   {"name", "akin: " + name},
                   {"serviceVersion", AKIN_VERSION},
                   {"identifierSpace", url + "/preview?id="},
                   {"schemaSpace", url},
                   {"defaultTypes", TypesOf(name)},
                   {"batchSize", kMaxReconciliationBatch}};
  manifest["view"]["url"] = preview;
  manifest["preview"] = {{"url", preview}, {"width", 420}, {"height", 160}};
  manifest["suggest"] = {{"entity", service("/suggest/entity")},
                         {"property", service("/suggest/property")},
                         {"type", service("/suggest/type")}};
  manifest["extend"]["propose_properties"] = service("/properties");
  return manifest;
}

class ReconciliationService {
 public:
  ReconciliationService(ApiService& api, const HttpOptions& options)
      : api_(api), options_(options) {}

  absl::Status Root(Exchange& exchange) const {
    const Request& request = exchange.request;
    if (request.method != "POST" && ValueOf(request.query, "queries").empty() &&
        ValueOf(request.query, "extend").empty()) {
      return SendManifest(exchange);
    }
    return Serve<v1::LookupRequest>(exchange, [&](Call& call, Reconciler& reconciler) {
      return AnswerForm(call, exchange, reconciler);
    });
  }

  absl::Status SuggestEntities(Exchange& exchange) const {
    return Suggest(exchange, &Reconciler::SuggestEntities);
  }

  absl::Status SuggestProperties(Exchange& exchange) const {
    return Suggest(exchange, [](Reconciler& reconciler, const std::string& prefix, size_t skipped) {
      return Slice(reconciler.Properties(prefix), skipped, SIZE_MAX);
    });
  }

  absl::Status SuggestTypes(Exchange& exchange) const {
    return Suggest(exchange,
                   [&](Reconciler& /*reconciler*/, const std::string& /*prefix*/, size_t skipped) {
                     return Slice(TypesOf(NameIn(exchange)), skipped, 1);
                   });
  }

  absl::Status ProposeProperties(Exchange& exchange) const {
    const Fields& query = exchange.request.query;
    return Serve<v1::LookupRequest>(
        exchange, [&](Call& /*call*/, Reconciler& reconciler) -> absl::StatusOr<Json> {
          AKIN_ASSIGN_OR_RETURN(const size_t limit, ReadCount(query, "limit", SIZE_MAX));
          Json proposal = {{"type", std::string(ValueOf(query, "type"))},
                           {"properties", Slice(reconciler.Properties(""), 0, limit)}};
          if (limit != SIZE_MAX) proposal["limit"] = limit;
          return proposal;
        });
  }

  absl::Status Preview(Exchange& exchange) const {
    std::string page;
    AKIN_RETURN_IF_ERROR(Open<v1::LookupRequest>(
        exchange, [&](Call& /*call*/, Reconciler& reconciler) -> absl::Status {
          AKIN_ASSIGN_OR_RETURN(page, reconciler.Preview(ValueOf(exchange.request.query, "id")));
          return absl::OkStatus();
        }));
    exchange.SetHeader("Content-Security-Policy",
                       "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self' " +
                           absl::StrJoin(options_.origins, " "));
    return exchange.Send("text/html; charset=utf-8", page);
  }

 private:
  static const std::string& NameIn(const Exchange& exchange) {
    return exchange.request.path[0].second;
  }

  static absl::StatusOr<Json> AnswerForm(Call& call, Exchange& exchange, Reconciler& reconciler) {
    AKIN_ASSIGN_OR_RETURN(const std::string body, ReadWhole(call, exchange));
    const absl::StatusOr<Fields> form = body.empty() ? exchange.request.query : ParseForm(body);
    AKIN_RETURN_IF_ERROR(At("the form", form.status()));
    for (const auto& [name, text] : *form) {
      if (name != "queries" && name != "extend") continue;
      const absl::StatusOr<JsonValue> asked = ParseJson(text);
      AKIN_RETURN_IF_ERROR(At(name, asked.status()));
      auto answer = name == "queries" ? reconciler.Reconcile(*asked) : reconciler.Extend(*asked);
      AKIN_RETURN_IF_ERROR(At(name, answer.status()));
      return answer;
    }
    return Invalid("give a form with the field queries, or extend.");
  }

  // The protocol has a client learn from the manifest that it needs a token. Without one, it
  // learns nothing else: not even whether there is such an index.
  absl::Status SendManifest(Exchange& exchange) const {
    const Request& request = exchange.request;
    Json manifest = ManifestOf(request, NameIn(exchange));
    const bool anonymous = request.caller.authorization.empty();
    const bool needs_token = absl::IsUnauthenticated(
        api_.Authorize({.local_user = request.caller.local_user}, Right::kMatching));
    if (needs_token) manifest["authentication"] = {{"type", "http"}, {"scheme", "bearer"}};
    if (needs_token && anonymous) return SendJson(exchange, manifest);
    return Serve<v1::LookupRequest>(
        exchange, [&](Call& /*call*/, Reconciler& /*reconciler*/) { return manifest; });
  }

  absl::Status Suggest(Exchange& exchange,
                       const std::function<absl::StatusOr<Json>(Reconciler&, const std::string&,
                                                                size_t)>& list) const {
    const Fields& query = exchange.request.query;
    return Serve<v1::SuggestRequest>(
        exchange, [&](Call& /*call*/, Reconciler& reconciler) -> absl::StatusOr<Json> {
          AKIN_ASSIGN_OR_RETURN(const size_t skipped, ReadCount(query, "cursor", 0));
          Json result;
          AKIN_ASSIGN_OR_RETURN(result["result"],
                                list(reconciler, std::string(ValueOf(query, "prefix")), skipped));
          return result;
        });
  }

  // Runs `use` as a call of the method that takes `Asked`.
  template <typename Asked>
  absl::Status Open(Exchange& exchange,
                    absl::FunctionRef<absl::Status(Call&, Reconciler&)> use) const {
    return api_.ServeWith<Asked>(exchange.request.caller, [&](Call& call) -> absl::Status {
      AKIN_ASSIGN_OR_RETURN(NamedIndex index, NamedIndex::Open(call, NameIn(exchange)));
      Reconciler reconciler(call, std::move(index));
      return use(call, reconciler);
    });
  }

  template <typename Asked>
  absl::Status Serve(Exchange& exchange,
                     absl::FunctionRef<absl::StatusOr<Json>(Call&, Reconciler&)> answer) const {
    Json json;
    AKIN_RETURN_IF_ERROR(
        Open<Asked>(exchange, [&](Call& call, Reconciler& reconciler) -> absl::Status {
          AKIN_ASSIGN_OR_RETURN(json, answer(call, reconciler));
          return absl::OkStatus();
        }));
    return SendJson(exchange, json);
  }

  ApiService& api_;
  const HttpOptions& options_;
};

}  // namespace

void AddReconciliationRoutes(ApiService& api, const HttpOptions& options,
                             std::vector<Route>& routes) {
  using Service = ReconciliationService;
  const auto add = [&](const char* method, const std::string& path, auto handle) {
    routes.push_back({method, "/reconcile/{name}" + path, std::nullopt, kMaxRequestBytes,
                      std::bind_front(handle, Service(api, options))});
  };
  add("GET", "", &Service::Root);
  add("POST", "", &Service::Root);
  add("GET", "/suggest/entity", &Service::SuggestEntities);
  add("GET", "/suggest/property", &Service::SuggestProperties);
  add("GET", "/suggest/type", &Service::SuggestTypes);
  add("GET", "/properties", &Service::ProposeProperties);
  add("GET", "/preview", &Service::Preview);
}

}  // namespace akin::http
