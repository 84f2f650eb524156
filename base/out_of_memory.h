// Turns a lack of memory into an error with a message.

#ifndef AKIN_BASE_OUT_OF_MEMORY_H_
#define AKIN_BASE_OUT_OF_MEMORY_H_

#include <exception>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace akin {

inline constexpr std::string_view kOutOfMemoryMessage =
    "out of memory. Give akin more, or use fewer rows, columns or threads.";

// RESOURCE_EXHAUSTED, with that message. It allocates nothing.
absl::Status OutOfMemoryError();

// Whether an allocation has failed, or a thread could not be started.
bool IsOutOfMemory(const std::exception_ptr& exception);

// Runs `work`, and gives RESOURCE_EXHAUSTED if it runs out of memory.
absl::Status CatchOutOfMemory(absl::FunctionRef<absl::Status()> work);

}  // namespace akin

#endif  // AKIN_BASE_OUT_OF_MEMORY_H_
