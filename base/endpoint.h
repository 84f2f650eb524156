// Where a server listens, or a client connects.

#ifndef AKIN_BASE_ENDPOINT_H_
#define AKIN_BASE_ENDPOINT_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace akin {

struct Endpoint {
  // A name, an IPv4 address, or an IPv6 address in brackets.
  std::string host;
  uint16_t port = 0;

  // From HOST:PORT.
  static std::optional<Endpoint> Parse(std::string_view text);

  // Whether only this machine can be at the other end. Of names, only "localhost" is believed.
  bool IsLoopback() const;
  std::string ToString() const;
};

}  // namespace akin

#endif  // AKIN_BASE_ENDPOINT_H_
