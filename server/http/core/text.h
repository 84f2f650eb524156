// Text on its way out of a URL, and into JSON or HTML.

#ifndef AKIN_SERVER_HTTP_CORE_TEXT_H_
#define AKIN_SERVER_HTTP_CORE_TEXT_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "server/http/core/exchange.h"

namespace akin::http {

// Replaces each %XX. It fails unless the result is UTF-8.
absl::StatusOr<std::string> PercentDecode(std::string_view text);

// Reads a query, or a body of the type application/x-www-form-urlencoded.
absl::StatusOr<Fields> ParseForm(std::string_view text);

// With the quotes. If `text` is not UTF-8, each byte beyond ASCII becomes U+FFFD.
void AppendJsonString(std::string_view text, std::string& out);

std::string EscapeHtml(std::string_view text);

}  // namespace akin::http

#endif  // AKIN_SERVER_HTTP_CORE_TEXT_H_
