#include "server/http/core/route.h"

#include <utility>

#include "fmt/format.h"

namespace akin::http {

Route StaticFile(std::string path, std::string_view content_type, std::string_view bytes) {
  const std::string tag = fmt::format("\"{:x}\"", std::hash<std::string_view>()(bytes));
  const auto send = [=](Exchange& exchange) {
    exchange.SetHeader("Content-Security-Policy",
                       "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; "
                       "img-src 'self' data:; connect-src 'self'; base-uri 'none'; "
                       "form-action 'none'; frame-ancestors 'none'");
    exchange.SetHeader("Cache-Control", "no-cache");
    exchange.SetHeader("ETag", tag);
    if (ValueOf(exchange.request.headers, "if-none-match") != tag) {
      return exchange.Send(content_type, bytes);
    }
    exchange.status = 304;
    return exchange.Send(content_type, "");
  };
  return {.method = "GET", .path = std::move(path), .right = std::nullopt, .handle = send};
}

}  // namespace akin::http
