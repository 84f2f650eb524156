#include "server/http/core/exchange.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "base/status.h"

namespace akin::http {

std::string_view ValueOf(const Fields& fields, std::string_view name) {
  const auto field = std::ranges::find(fields, name, &Fields::value_type::first);
  return field == fields.end() ? std::string_view() : field->second;
}

absl::StatusOr<std::string> Exchange::ReadAll() {
  for (std::string body;;) {
    AKIN_ASSIGN_OR_RETURN(const std::string_view part, Read());
    if (part.empty()) return body;
    body += part;
  }
}

void Exchange::SetHeader(std::string_view name, std::string_view value) {
  std::erase_if(response_headers, [&](const auto& header) {
    return absl::EqualsIgnoreCase(header.first, {name.data(), name.size()});
  });
  std::erase_if(response_headers.emplace_back(name, value).second, absl::ascii_iscntrl);
}

}  // namespace akin::http
