// The small files that hold settings and secrets. No error quotes what is in one.

#ifndef AKIN_BASE_SECRETS_H_
#define AKIN_BASE_SECRETS_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace akin {

// The text of a file of at most 4 MiB, less any BOM and the line ends after its last line.
absl::StatusOr<std::string> ReadSmallFile(const std::string& path);

// The bearer tokens in `text`: one or more, one a line. Blank lines, lines that start with # and
// the spaces around a token are ignored. Errors call the text `origin`.
absl::StatusOr<std::vector<std::string>> ParseTokens(std::string_view text,
                                                     std::string_view origin);
absl::StatusOr<std::vector<std::string>> ReadTokens(const std::string& path);

}  // namespace akin

#endif  // AKIN_BASE_SECRETS_H_
