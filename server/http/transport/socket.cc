#include "server/http/transport/socket.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "base/status.h"

namespace akin::http {
namespace {

constexpr size_t kMaxReadAheadBytes = 64 << 20;
// How often a write that is stuck looks up.
constexpr std::chrono::milliseconds kWriteInterval{20};
// OpenSSL counts in int.
constexpr size_t kMaxTransferBytes = 1 << 20;

}  // namespace

Socket::~Socket() { close(descriptor_); }

void Socket::UseTls(std::shared_ptr<SSL> session) {
  const std::scoped_lock lock(mutex_);
  tls_ = std::move(session);
  SSL_set_fd(tls_.get(), descriptor_);
}

Socket::Attempt Socket::Outcome(ssize_t result, short events) {
  if (result > 0) return {.bytes = static_cast<size_t>(result)};
  if (tls_ == nullptr) {
    return result < 0 && (errno == EAGAIN || errno == EINTR) ? Attempt{.retry_on = events}
                                                             : Attempt{};
  }
  const int error = SSL_get_error(tls_.get(), static_cast<int>(result));
  ERR_clear_error();
  if (error == SSL_ERROR_WANT_READ) return {.retry_on = POLLIN};
  if (error == SSL_ERROR_WANT_WRITE) return {.retry_on = POLLOUT};
  return {};
}

Socket::Attempt Socket::TryRead(std::span<char> buffer) {
  const size_t size = std::min(buffer.size(), kMaxTransferBytes);
  return Outcome(tls_ == nullptr ? recv(descriptor_, buffer.data(), size, 0)
                                 : SSL_read(tls_.get(), buffer.data(), static_cast<int>(size)),
                 POLLIN);
}

Socket::Attempt Socket::TryWrite(std::string_view bytes) {
  const size_t size = std::min(bytes.size(), kMaxTransferBytes);
  return Outcome(tls_ == nullptr ? send(descriptor_, bytes.data(), size, 0)
                                 : SSL_write(tls_.get(), bytes.data(), static_cast<int>(size)),
                 POLLOUT);
}

void Socket::Wait(short events, Clock::time_point deadline) const {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
  pollfd request{.fd = descriptor_, .events = events};
  poll(&request, 1, static_cast<int>(std::max<int64_t>(left.count(), 0)));
}

absl::StatusOr<size_t> Socket::Read(std::span<char> buffer, Clock::time_point deadline) {
  reading_ = true;
  const absl::Cleanup done = [&] { reading_ = false; };
  for (;;) {
    std::unique_lock lock(mutex_);
    AKIN_RETURN_IF_ERROR(interruption_);
    if (!ahead_.empty()) {
      const size_t size = ahead_.copy(buffer.data(), buffer.size(), ahead_start_);
      ahead_start_ += size;
      if (2 * ahead_start_ >= ahead_.size()) ahead_ = ahead_.substr(std::exchange(ahead_start_, 0));
      return size;
    }
    const Attempt attempt = TryRead(buffer);
    lock.unlock();
    if (attempt.retry_on == 0) return attempt.bytes;
    if (Clock::now() >= deadline) return absl::DeadlineExceededError("the client sent nothing.");
    Wait(attempt.retry_on, deadline);
  }
}

bool Socket::ReadAhead() {
  // A reader that is waiting would not learn that its bytes had been taken.
  if (reading_) return false;
  const size_t before = ahead_.size();
  std::array<char, 16 << 10> part;
  while (ahead_.size() - ahead_start_ < kMaxReadAheadBytes) {
    const size_t size = TryRead(part).bytes;
    if (size == 0) break;
    ahead_.append(part.data(), size);
  }
  return ahead_.size() > before;
}

absl::Status Socket::Write(std::string_view bytes, Clock::duration patience, bool read_ahead) {
  const absl::Cleanup done = [&] { stuck_since_ = Clock::time_point::max(); };
  for (bool stuck = false; !bytes.empty();) {
    std::unique_lock lock(mutex_);
    const Attempt attempt = TryWrite(bytes);
    bytes.remove_prefix(attempt.bytes);
    if (attempt.bytes > 0) {
      stuck = false;
      continue;
    }
    if (attempt.retry_on == 0) return absl::CancelledError("the client has gone.");
    AKIN_RETURN_IF_ERROR(interruption_);
    if (!std::exchange(stuck, true) || (read_ahead && ReadAhead())) stuck_since_ = Clock::now();
    lock.unlock();
    if (Clock::now() > stuck_since() + patience) {
      return absl::DeadlineExceededError("the client does not read the response.");
    }
    Wait(attempt.retry_on, Clock::now() + kWriteInterval);
  }
  return absl::OkStatus();
}

void Socket::EndWriting() {
  const std::scoped_lock lock(mutex_);
  if (tls_ != nullptr && SSL_is_init_finished(tls_.get()) == 1) SSL_shutdown(tls_.get());
  ERR_clear_error();
  shutdown(descriptor_, SHUT_WR);
}

void Socket::Interrupt(const absl::Status& why) {
  const std::scoped_lock lock(mutex_);
  interruption_.Update(why);
  interrupted_ = true;
  shutdown(descriptor_, SHUT_RD);  // This wakes a reader.
}

bool Socket::HungUp() const {
  pollfd request{.fd = descriptor_, .events = POLLRDHUP};
  return poll(&request, 1, 0) > 0 && !interrupted_;
}

std::string Socket::CertifiedName() {
  const std::scoped_lock lock(mutex_);
  const X509* const certificate = tls_ == nullptr ? nullptr : SSL_get0_peer_certificate(tls_.get());
  if (certificate == nullptr) return "";
  const X509_NAME* const subject = X509_get_subject_name(certificate);
  const int position = X509_NAME_get_index_by_NID(subject, NID_commonName, -1);
  if (position < 0) return "";
  unsigned char* text = nullptr;
  const int size =
      ASN1_STRING_to_UTF8(&text, X509_NAME_ENTRY_get_data(X509_NAME_get_entry(subject, position)));
  std::string name(text, text + std::max(size, 0));
  OPENSSL_free(text);
  return name;
}

}  // namespace akin::http
