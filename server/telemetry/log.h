// The server's log: a JSON object on each line of standard error.

#ifndef AKIN_SERVER_TELEMETRY_LOG_H_
#define AKIN_SERVER_TELEMETRY_LOG_H_

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace akin {

enum class Level : uint8_t { kDebug, kInfo, kWarning, kError };
inline constexpr std::array<std::string_view, 4> kLevelNames = {"debug", "info", "warning",
                                                                "error"};

using LogFields = std::vector<std::pair<std::string_view, std::variant<std::string, double>>>;

// Until this is called, nothing is logged, as suits the service inside a command. Call it
// before any thread starts.
void StartLog(Level least);

bool Logs(Level level);

// Escapes any text, but must not be given row values or secrets. It does not wait for the
// log's reader: a line that finds no room is lost, and counted in the next.
void Log(Level level, std::string_view message, const LogFields& fields = {});

}  // namespace akin

#endif  // AKIN_SERVER_TELEMETRY_LOG_H_
