#include "server/service/tokens.h"

#include <openssl/crypto.h>

#include <algorithm>

#include "absl/strings/match.h"
#include "base/secrets.h"
#include "base/status.h"
#include "server/telemetry/log.h"

namespace akin {

absl::Status CheckRight(Right held, Right needed) {
  if (held >= needed) return absl::OkStatus();
  return Error(absl::StatusCode::kPermissionDenied, "this token is for {} only. Use {} token.",
               held == Right::kMatching ? "matching" : "matching and review",
               needed == Right::kAdmin ? "an admin" : "a review or an admin");
}

void Tokens::File::Read() {
  if (path.empty()) return;
  const absl::StatusOr<std::vector<std::string>> read = ReadTokens(path);
  status = read.status();
  tokens = read.value_or(std::vector<std::string>());
}

bool Tokens::File::Has(std::string_view token) const {
  bool found = false;
  for (const std::string& known : tokens) {
    found |= known.size() == token.size() &&
             CRYPTO_memcmp(known.data(), token.data(), known.size()) == 0;
  }
  return found;
}

absl::Status Tokens::Load() {
  const std::scoped_lock lock(mutex_);
  for (File& file : files_) {
    file.Read();
    AKIN_RETURN_IF_ERROR(file.status);
  }
  return absl::OkStatus();
}

bool Tokens::required() const {
  return std::ranges::any_of(files_, [](const File& file) { return !file.path.empty(); });
}

void Tokens::Refresh() {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_refresh_) return;
  next_refresh_ = now + std::chrono::seconds(1);
  for (File& file : files_) {
    const File before = file;
    file.Read();
    if (file.status.ok() && file.tokens != before.tokens) {
      Log(Level::kInfo, "tokens renewed", {{"file", file.path}});
    } else if (!file.status.ok() && file.status != before.status) {
      Log(Level::kError, "a token file grants nothing until it is mended",
          {{"error", std::string(file.status.message())}});
    }
  }
}

absl::StatusOr<Right> Tokens::RightOf(std::string_view header) {
  if (!required()) return Right::kAdmin;
  constexpr std::string_view kScheme = "Bearer ";
  if (!absl::StartsWithIgnoreCase({header.data(), header.size()},
                                  {kScheme.data(), kScheme.size()})) {
    return absl::UnauthenticatedError(
        "the server needs a token. Give --token-file, or send \"authorization: Bearer TOKEN\".");
  }
  const std::string_view token = header.substr(kScheme.size());
  const std::scoped_lock lock(mutex_);
  Refresh();
  for (const File& file : files_) {
    if (file.Has(token)) return file.right;
  }
  return absl::UnauthenticatedError(
      "the server does not know this token. Ask its operator for a current one.");
}

}  // namespace akin
