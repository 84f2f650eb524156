// A client's TCP connection, in plain text or TLS, on which every wait has an end.

#ifndef AKIN_SERVER_HTTP_TRANSPORT_SOCKET_H_
#define AKIN_SERVER_HTTP_TRANSPORT_SOCKET_H_

#include <openssl/types.h>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace akin::http {

using Clock = std::chrono::steady_clock;

// One thread may read while another writes, and any may interrupt them.
class Socket {
 public:
  // Takes over a descriptor that does not block.
  explicit Socket(int descriptor) : descriptor_(descriptor) {}
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  ~Socket();

  // Call it before the first read, which then shakes hands.
  void UseTls(std::shared_ptr<SSL> session);

  bool has_tls() const { return tls_ != nullptr; }

  // Gives 0 if the client has closed its end, and DEADLINE_EXCEEDED if nothing comes in time.
  absl::StatusOr<size_t> Read(std::span<char> buffer, Clock::time_point deadline);

  // Fails if the client takes nothing for as long as `patience`. Many clients read only once they
  // have sent everything. So with `read_ahead`, a write that is stuck takes in up to 64 MiB.
  absl::Status Write(std::string_view bytes, Clock::duration patience, bool read_ahead);

  // Since when a write has made no progress. The maximum time if none is stuck.
  Clock::time_point stuck_since() const { return stuck_since_; }

  // Tells the client that nothing more will come.
  void EndWriting();

  // From now on, reads fail with `why`, and so do writes that would have to wait.
  void Interrupt(const absl::Status& why);

  // Whether the client has closed its end.
  bool HungUp() const;

  // The common name in the client's verified certificate. Empty if it showed none.
  std::string CertifiedName();

 private:
  // What one try to read or write came to. With neither field, the connection has ended.
  struct Attempt {
    size_t bytes = 0;
    // The events of poll(2) to wait for before another try.
    short retry_on = 0;
  };

  // These need the mutex.
  Attempt TryRead(std::span<char> buffer);
  Attempt TryWrite(std::string_view bytes);
  Attempt Outcome(ssize_t result, short events);
  bool ReadAhead();

  void Wait(short events, Clock::time_point deadline) const;

  const int descriptor_;
  std::mutex mutex_;
  std::shared_ptr<SSL> tls_;
  absl::Status interruption_;
  std::atomic<bool> interrupted_ = false;
  std::atomic<bool> reading_ = false;
  std::atomic<Clock::time_point> stuck_since_ = Clock::time_point::max();
  std::string ahead_;
  size_t ahead_start_ = 0;
};

}  // namespace akin::http

#endif  // AKIN_SERVER_HTTP_TRANSPORT_SOCKET_H_
