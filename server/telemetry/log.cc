#include "server/telemetry/log.h"

#include <poll.h>
#include <unistd.h>

#include <cstdio>
#include <mutex>
#include <optional>

#include "absl/time/clock.h"
#include "nlohmann/json.hpp"

namespace akin {
namespace {

using Json = nlohmann::ordered_json;

std::optional<Level> least_logged;

// A pipe that nobody reads would otherwise hold up every call, and the exit.
bool HasRoom() {
  pollfd errors{STDERR_FILENO, POLLOUT};
  return poll(&errors, 1, /*timeout=*/0) == 1;
}

void Write(Json line) {
  static std::mutex mutex;
  static size_t lost = 0;
  const std::scoped_lock lock(mutex);
  if (!HasRoom()) {
    ++lost;
    return;
  }
  if (lost > 0) line["lines_lost"] = std::exchange(lost, 0);
  const std::string text = line.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
  std::fputs(text.c_str(), stderr);
}

}  // namespace

void StartLog(Level least) { least_logged = least; }

bool Logs(Level level) { return least_logged && level >= *least_logged; }

void Log(Level level, std::string_view message, const LogFields& fields) {
  if (!Logs(level)) return;
  Json line = {{"time", absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::Now(), absl::UTCTimeZone())},
               {"level", kLevelNames[static_cast<size_t>(level)]},
               {"message", message}};
  for (const auto& [name, value] : fields) {
    line[std::string(name)] = std::visit([](const auto& held) { return Json(held); }, value);
  }
  Write(std::move(line));
}

}  // namespace akin
