#include "cli/serve_settings.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "base/status.h"

namespace akin::cli {
namespace {

// An unset shell variable must not pass for "no tokens".
ServeSettings::Parser TextParser(std::string& target) {
  return [&target](const std::string& text) {
    target = text;
    return text.empty() ? Invalid("it is empty. Give a value, or leave it out.") : absl::OkStatus();
  };
}

template <typename Target>
ServeSettings::Parser CountParser(Target& target, size_t least, size_t most) {
  return [=, &target](const std::string& text) {
    size_t count = 0;
    if (!absl::SimpleAtoi(text, &count) || count < least || count > most) {
      return Invalid("give a whole number from {} to {}, not \"{}\".", least, most, text);
    }
    target = Target(count);
    return absl::OkStatus();
  };
}

ServeSettings::Parser LevelParser(Level& target) {
  return [&target](const std::string& text) {
    const auto* const name = std::ranges::find(kLevelNames, text);
    if (name == kLevelNames.end()) {
      return Invalid("give debug, info, warning or error, not \"{}\".", text);
    }
    target = static_cast<Level>(name - kLevelNames.begin());
    return absl::OkStatus();
  };
}

// As a browser sends it, or it would never be equal.
absl::StatusOr<std::string> ParseOrigin(const std::string& text) {
  const std::string origin = absl::AsciiStrToLower(absl::StripSuffix(text, "/"));
  for (const auto& [scheme, usual_port] : {std::pair("http://", ":80"), {"https://", ":443"}}) {
    absl::string_view host = origin;
    if (absl::ConsumePrefix(&host, scheme) && !host.empty() &&
        host.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_:[]") == host.npos) {
      return std::string(absl::StripSuffix(origin, usual_port));
    }
  }
  return Invalid("give each site in full, as in http://127.0.0.1:3333, not \"{}\".", text);
}

}  // namespace

ServeSettings::ServeSettings(cleanse::Parameters& parameters, ServerOptions& options)
    : options_(options) {
  const auto add = [&](const cleanse::Parameters::Parameter& parameter, Parser parse) {
    Value& value = values_.emplace_back(Value{parameter.name, std::move(parse)});
    parameters.Bind(parameter, value.given, /*single=*/true);
  };
  const auto text = [&](const char* flag, const char* value, const std::string& help,
                        std::string& target) { add({flag, value, help}, TextParser(target)); };
  const auto count = [&](const char* flag, const char* help, size_t& target, size_t least,
                         size_t most) {
    add({flag, "NUMBER", fmt::format("{} Default: {}.", help, target)},
        CountParser(target, least, most));
  };
  const auto seconds = [&](const char* flag, const char* help, std::chrono::seconds& target) {
    add({flag, "SECONDS", fmt::format("{} Default: {}.", help, target.count())},
        CountParser(target, 0, 86'400));
  };

  ServerLimits& limits = options.limits;
  text("--data-dir", "DIR", "Where the stored indexes are. Required.", options.data_dir);
  text("--listen", "HOST:PORT", "Port 0 is any free one. Default: " + options.listen,
       options.listen);
  text("--http", "[HOST:]PORT", "Also serves HTTP and the console, with the same TLS and tokens.",
       options.http.listen);
  parameters.Bind({"--http-origins", "URL,...",
                   "Sites whose pages may call. OpenRefine is\nhttp://127.0.0.1:3333."},
                  origins_);
  parameters.Bind({"--http-hosts", "NAME,...",
                   "Without TLS: the server's names, besides localhost and\nits addresses."},
                  hosts_);
  add({"--http-timeout-seconds", "SECONDS",
       fmt::format("How long a request may stall. Default: {}.", options.http.timeout.count())},
      CountParser(options.http.timeout, 1, 86'400));
  text("--tls-cert", "FILE", "The server's certificate chain, in PEM.", options.tls.certificate);
  text("--tls-key", "FILE", "Its private key.", options.tls.key);
  text("--tls-client-ca", "FILE", "Clients must show a certificate signed by this.",
       options.tls.client_ca);
  text("--matching-tokens", "FILE", "Bearer tokens for lookup and grouping, one a line.",
       options.tokens.matching);
  text("--review-tokens", "FILE", "Bearer tokens for that, and for entities and decisions.",
       options.tokens.review);
  text("--admin-tokens", "FILE",
       "Bearer tokens for everything. With no tokens and no\nclient certificates, only you and "
       "root are served.",
       options.tokens.admin);
  parameters.Bind({"--trust-network", "",
                   "A mesh or proxy provides TLS and authentication, so serve\nany address and any "
                   "user without them."},
                  trust_network_);
  parameters.Bind({"--replica", "",
                   "Other servers answer for the same indexes. Refuses entities\nand decisions, "
                   "which would differ between them."},
                  replica_);
  text("--health-listen", "[HOST:]PORT", "Also serves health, and nothing else, in plain text.",
       options.health_listen);
  text("--metrics-listen", "[HOST:]PORT", "Serves /metrics for Prometheus.",
       options.metrics_listen);
  add({"--log-level", "LEVEL", "debug, info, warning or error. Default: info."},
      LevelParser(options.log_level));
  count("--threads", "The most for one call, or 0 for each core.", options.threads, 0, 1024);
  count("--max-calls", "Unary lookups at once.", limits.calls, 1, 10'000);
  count("--max-streams", "Bulk lookups and groupings at once.", limits.streams, 1, 10'000);
  count("--max-table-rows", "Of a grouping or a temporary index.", limits.table.rows, 1,
        TableLimits().rows);
  count("--max-table-mib", "The same in MiB.", limits.table.mebibytes, 1, 1 << 20);
  seconds("--idle-seconds", "In a full server, a stream this idle gives way.", limits.idle);
  seconds("--drain-seconds", "After SIGTERM: NOT_SERVING, but taking calls.", options.drain);
  seconds("--grace-seconds", "Then: for running calls to finish.", options.grace);
}

absl::Status ServeSettings::Apply() const {
  if (trust_network_) options_.trust_network = true;
  if (replica_) options_.replica = true;
  if (!hosts_.empty()) options_.http.hosts = cleanse::Items(hosts_);
  if (!origins_.empty()) options_.http.origins.clear();
  for (const std::string& text : cleanse::Items(origins_)) {
    const absl::StatusOr<std::string> origin = ParseOrigin(text);
    AKIN_RETURN_IF_ERROR(At("--http-origins", origin.status()));
    options_.http.origins.push_back(*origin);
  }
  for (const Value& value : values_) {
    if (!value.given.empty()) AKIN_RETURN_IF_ERROR(At(value.flag, value.parse(value.given[0])));
  }
  return absl::OkStatus();
}

}  // namespace akin::cli
