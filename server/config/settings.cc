#include "server/config/settings.h"

#include <algorithm>

#include "absl/strings/numbers.h"
#include "base/status.h"

namespace akin {
namespace {

// An unset shell variable must not pass for "no tokens".
Setting Text(const char* name, const char* value, const std::string& help, std::string& target) {
  return {name, value, help, [&target](const std::string& text) {
            target = text;
            return text.empty() ? Invalid("it is empty. Give a value, or leave it out.")
                                : absl::OkStatus();
          }};
}

Setting Switch(const char* name, const char* help, bool& target) {
  return {name, "", help, [&target](const std::string& text) {
            if (absl::SimpleAtob(text, &target)) return absl::OkStatus();
            return Invalid("give true or false, not \"{}\".", text);
          }};
}

absl::StatusOr<size_t> ParseCount(const std::string& text, size_t least, size_t most) {
  size_t count = 0;
  if (absl::SimpleAtoi(text, &count) && count >= least && count <= most) return count;
  return Invalid("give a whole number from {} to {}, not \"{}\".", least, most, text);
}

Setting Count(const char* name, const char* help, size_t& target, size_t least, size_t most) {
  return {name, "NUMBER", fmt::format("{} Default: {}.", help, target),
          [=, &target](const std::string& text) -> absl::Status {
            AKIN_ASSIGN_OR_RETURN(target, ParseCount(text, least, most));
            return absl::OkStatus();
          }};
}

Setting Seconds(const char* name, const char* help, std::chrono::seconds& target) {
  return {name, "SECONDS", fmt::format("{} Default: {}.", help, target.count()),
          [&target](const std::string& text) -> absl::Status {
            AKIN_ASSIGN_OR_RETURN(const size_t seconds, ParseCount(text, 0, 86'400));
            target = std::chrono::seconds(seconds);
            return absl::OkStatus();
          }};
}

Setting LogLevel(Level& target) {
  return {"log_level", "LEVEL", "debug, info, warning or error. Default: info.",
          [&target](const std::string& text) {
            const auto* const name = std::ranges::find(kLevelNames, text);
            if (name == kLevelNames.end()) {
              return Invalid("give debug, info, warning or error, not \"{}\".", text);
            }
            target = static_cast<Level>(name - kLevelNames.begin());
            return absl::OkStatus();
          }};
}

}  // namespace

std::vector<Setting> SettingsOf(ServerOptions& options) {
  ServerLimits& limits = options.limits;
  return {
      Text("data_dir", "DIR", "Where the stored indexes are. Required.", options.data_dir),
      Text("listen", "HOST:PORT", "Port 0 is any free one. Default: " + options.listen,
           options.listen),
      Text("tls_cert", "FILE", "The server's certificate chain, in PEM.", options.tls.certificate),
      Text("tls_key", "FILE", "Its private key.", options.tls.key),
      Text("tls_client_ca", "FILE", "Clients must show a certificate signed by this.",
           options.tls.client_ca),
      Text("matching_tokens", "FILE", "Bearer tokens for lookup and grouping, one a line.",
           options.tokens.matching),
      Text("admin_tokens", "FILE", "Bearer tokens for everything.", options.tokens.admin),
      Switch("trust_network",
             "A mesh or proxy provides TLS and authentication, so serve\nany address and any user "
             "without them.",
             options.trust_network),
      Text("health_listen", "[HOST:]PORT", "Also serves health, and nothing else, in plain text.",
           options.health_listen),
      Text("metrics_listen", "[HOST:]PORT", "Serves /metrics for Prometheus.",
           options.metrics_listen),
      LogLevel(options.log_level),
      Count("threads", "The most for one call, or 0 for each core.", options.threads, 0, 1024),
      Count("max_calls", "Unary lookups at once.", limits.calls, 1, 10'000),
      Count("max_streams", "Bulk lookups and groupings at once.", limits.streams, 1, 10'000),
      Count("max_table_rows", "Of a grouping or a temporary index.", limits.table.rows, 1,
            TableLimits().rows),
      Count("max_table_mib", "The same in MiB.", limits.table.mebibytes, 1, 1 << 20),
      Seconds("idle_seconds", "In a full server, a stream this idle gives way.", limits.idle),
      Seconds("drain_seconds", "After SIGTERM: NOT_SERVING, but taking calls.", options.drain),
      Seconds("grace_seconds", "Then: for running calls to finish.", options.grace),
  };
}

}  // namespace akin
