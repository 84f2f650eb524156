#include "server/service/tokens.h"

#include <openssl/crypto.h>

#include "absl/strings/match.h"
#include "base/secrets.h"
#include "base/status.h"
#include "server/telemetry/log.h"

namespace akin {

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
  for (File* file : {&matching_, &admin_}) {
    file->Read();
    AKIN_RETURN_IF_ERROR(file->status);
  }
  return absl::OkStatus();
}

void Tokens::Refresh() {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_refresh_) return;
  next_refresh_ = now + std::chrono::seconds(1);
  for (File* file : {&matching_, &admin_}) {
    const File before = *file;
    file->Read();
    if (file->status.ok() && file->tokens != before.tokens) {
      Log(Level::kInfo, "tokens renewed", {{"file", file->path}});
    } else if (!file->status.ok() && file->status != before.status) {
      Log(Level::kError, "a token file grants nothing until it is mended",
          {{"error", std::string(file->status.message())}});
    }
  }
}

absl::Status Tokens::Authorize(std::string_view header, Right right) {
  if (!required()) return absl::OkStatus();
  constexpr std::string_view kScheme = "Bearer ";
  if (!absl::StartsWithIgnoreCase({header.data(), header.size()},
                                  {kScheme.data(), kScheme.size()})) {
    return absl::UnauthenticatedError(
        "the server needs a token. Give --token-file, or send \"authorization: Bearer TOKEN\".");
  }
  const std::string_view token = header.substr(kScheme.size());
  const std::scoped_lock lock(mutex_);
  Refresh();
  if (admin_.Has(token)) return absl::OkStatus();
  if (!matching_.Has(token)) {
    return absl::UnauthenticatedError(
        "the server does not know this token. Ask its operator for a current one.");
  }
  if (right == Right::kMatching) return absl::OkStatus();
  return absl::PermissionDeniedError("this token is for matching only. Use an admin token.");
}

}  // namespace akin
