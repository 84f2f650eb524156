// Who may call what.

#ifndef AKIN_SERVER_SERVICE_TOKENS_H_
#define AKIN_SERVER_SERVICE_TOKENS_H_

#include <array>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "server/config/options.h"

namespace akin {

// Each includes those before it. A reviewer may read whole indexes and store decisions, but cannot
// change a row or an index.
enum class Right : uint8_t { kMatching, kReview, kAdmin };

// PERMISSION_DENIED unless `held` includes `needed`.
absl::Status CheckRight(Right held, Right needed);

// The bearer tokens of a file for each right, as they were at most a second ago. A file that turns
// unreadable or empty grants nothing until it is fixed. Safe to use from any number of threads.
class Tokens {
 public:
  explicit Tokens(const TokenFiles& files)
      : files_{{{Right::kAdmin, files.admin},
                {Right::kReview, files.review},
                {Right::kMatching, files.matching}}} {}

  // Call it first, to learn of a bad file at once.
  absl::Status Load();

  bool required() const;

  // What the value of an `authorization` header grants. Tokens are compared in constant time.
  absl::StatusOr<Right> RightOf(std::string_view header);

 private:
  struct File {
    Right right;
    std::string path;
    std::vector<std::string> tokens;
    absl::Status status;

    void Read();
    bool Has(std::string_view token) const;
  };

  void Refresh();

  std::mutex mutex_;
  // The highest right first.
  std::array<File, 3> files_;
  std::chrono::steady_clock::time_point next_refresh_;
};

}  // namespace akin

#endif  // AKIN_SERVER_SERVICE_TOKENS_H_
