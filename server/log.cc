#include "server/log.h"

#include <array>
#include <memory>

#include "nlohmann/json.hpp"
#include "spdlog/async.h"
#include "spdlog/sinks/stdout_sinks.h"

namespace akin {
namespace {

// Owned by spdlog's registry, which writes what is left when the program ends.
spdlog::logger* logger = nullptr;

spdlog::level::level_enum ToSpdlog(Level level) {
  constexpr std::array kLevels = {spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                                  spdlog::level::err};
  return kLevels[static_cast<size_t>(level)];
}

}  // namespace

void StartLog(Level least) {
  logger = spdlog::create_async_nb<spdlog::sinks::stderr_sink_mt>("akin").get();
  logger->set_pattern(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v)",
                      spdlog::pattern_time_type::utc);
  logger->set_level(ToSpdlog(least));
}

bool Logs(Level level) { return logger != nullptr && logger->should_log(ToSpdlog(level)); }

void Log(Level level, std::string_view message, const LogFields& fields) {
  if (!Logs(level)) return;
  using Json = nlohmann::ordered_json;
  Json line = {{"message", message}};
  for (const auto& [name, value] : fields) {
    line[std::string(name)] = std::visit([](const auto& held) { return Json(held); }, value);
  }
  const std::string object =
      line.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
  logger->log(ToSpdlog(level), "{}", object.substr(1));  // The pattern has the opening brace.
}

}  // namespace akin
