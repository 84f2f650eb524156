// Making errors and passing them on. A message names the place, the cause and the cure.

#ifndef AKIN_BASE_STATUS_H_
#define AKIN_BASE_STATUS_H_

#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "fmt/format.h"

namespace akin {

template <typename... Args>
absl::Status Error(absl::StatusCode code, fmt::format_string<Args...> format, Args&&... args) {
  return {code, fmt::format(format, std::forward<Args>(args)...)};
}

template <typename... Args>
absl::Status Invalid(fmt::format_string<Args...> format, Args&&... args) {
  return Error(absl::StatusCode::kInvalidArgument, format, std::forward<Args>(args)...);
}

// For a system call that has just failed: "cannot read a.csv: No such file or directory."
inline absl::Status SystemError(std::string_view verb, std::string_view object, int error = errno) {
  return Error(absl::ErrnoToStatusCode(error), "cannot {} {}: {}.", verb, object,
               std::generic_category().message(error));
}

// Puts `place` before the message of an error.
inline absl::Status At(std::string_view place, const absl::Status& status) {
  if (status.ok()) return status;
  return Error(status.code(), "{}: {}", place, std::string(status.message()));
}

}  // namespace akin

#define AKIN_RETURN_IF_ERROR(expression) \
  if (absl::Status akin_status = (expression); !akin_status.ok()) return akin_status

// Declares or assigns `target` from an absl::StatusOr. It is several statements: brace it.
#define AKIN_ASSIGN_OR_RETURN(target, expression) \
  AKIN_ASSIGN_THROUGH(AKIN_JOIN(akin_result_, __LINE__), target, expression)

#define AKIN_ASSIGN_THROUGH(result, target, expression) \
  auto result = (expression);                           \
  if (!result.ok()) return std::move(result).status();  \
  target = *std::move(result)
#define AKIN_JOIN(a, b) AKIN_JOIN_EXPANDED(a, b)
#define AKIN_JOIN_EXPANDED(a, b) a##b

#endif  // AKIN_BASE_STATUS_H_
