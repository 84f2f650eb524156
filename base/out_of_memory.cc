#include "base/out_of_memory.h"

#include <new>
#include <string>
#include <system_error>

namespace akin {
namespace {

// It is made in advance, since there may be no memory left to make it with.
const absl::Status kOutOfMemory = absl::ResourceExhaustedError(std::string(kOutOfMemoryMessage));

}  // namespace

absl::Status OutOfMemoryError() { return kOutOfMemory; }

bool IsOutOfMemory(const std::exception_ptr& exception) {
  if (exception == nullptr) return false;
  try {
    std::rethrow_exception(exception);
  } catch (const std::bad_alloc&) {
    return true;
  } catch (const std::system_error& error) {
    return error.code() == std::errc::resource_unavailable_try_again;  // No room for a stack.
  } catch (...) {
    return false;
  }
}

absl::Status CatchOutOfMemory(absl::FunctionRef<absl::Status()> work) {
  try {
    return work();
  } catch (const std::exception&) {
    if (!IsOutOfMemory(std::current_exception())) throw;
    return kOutOfMemory;
  }
}

}  // namespace akin
