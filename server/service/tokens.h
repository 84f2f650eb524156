// Who may call what.

#ifndef AKIN_SERVER_SERVICE_TOKENS_H_
#define AKIN_SERVER_SERVICE_TOKENS_H_

#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "server/config/options.h"

namespace akin {

// The second includes the first.
enum class Right : uint8_t { kMatching, kAdmin };

// The bearer tokens of two files, as they were at most a second ago. A file that turns unreadable
// or empty grants nothing until it is fixed. Safe to use from any number of threads.
class Tokens {
 public:
  explicit Tokens(const TokenFiles& files) : matching_{files.matching}, admin_{files.admin} {}

  // Call it first, to learn of a bad file at once.
  absl::Status Load();

  bool required() const { return !matching_.path.empty() || !admin_.path.empty(); }

  // Checks the value of an `authorization` header, in constant time.
  absl::Status Authorize(std::string_view header, Right right);

 private:
  struct File {
    std::string path;
    std::vector<std::string> tokens;
    absl::Status status;

    void Read();
    bool Has(std::string_view token) const;
  };

  void Refresh();

  std::mutex mutex_;
  File matching_;
  File admin_;
  std::chrono::steady_clock::time_point next_refresh_;
};

}  // namespace akin

#endif  // AKIN_SERVER_SERVICE_TOKENS_H_
