#include "base/endpoint.h"

#include <arpa/inet.h>

#include <charconv>

#include "fmt/format.h"

namespace akin {

std::optional<Endpoint> Endpoint::Parse(std::string_view text) {
  const size_t colon = text.rfind(':');
  if (colon == std::string_view::npos || colon == 0) return std::nullopt;
  Endpoint endpoint{std::string(text.substr(0, colon))};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data() + colon + 1, end, endpoint.port);
  const bool bracketed = endpoint.host.starts_with('[') && endpoint.host.ends_with(']');
  if (error != std::errc() || stop != end ||
      endpoint.host.find_first_of(bracketed ? "/, " : "/, :") != std::string::npos) {
    return std::nullopt;
  }
  return endpoint;
}

bool Endpoint::IsLoopback() const {
  in_addr address{};
  return host == "localhost" || host == "[::1]" ||
         (inet_pton(AF_INET, host.c_str(), &address) == 1 &&
          ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET);
}

std::string Endpoint::ToString() const { return fmt::format("{}:{}", host, port); }

}  // namespace akin
