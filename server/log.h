// The server's log: a JSON object on each line of standard error.

#ifndef AKIN_SERVER_LOG_H_
#define AKIN_SERVER_LOG_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace akin {

enum class Level : uint8_t { kDebug, kInfo, kWarning, kError };

using LogFields = std::vector<std::pair<std::string_view, std::variant<std::string, double>>>;

// Until this is called, nothing is logged, as suits the service inside a command. Call it once.
void StartLog(Level least);

bool Logs(Level level);

// Escapes any text, but must not be given row values or secrets. It never waits: if the log's
// reader falls thousands of lines behind, the oldest are lost.
void Log(Level level, std::string_view message, const LogFields& fields = {});

}  // namespace akin

#endif  // AKIN_SERVER_LOG_H_
