#include "cleanse/workspace/registry.h"

#include <openssl/rand.h>
#include <openssl/sha.h>

#include "absl/strings/escaping.h"

namespace akin::workspace {

absl::StatusOr<std::string> ItemKey::NewId() {
  std::string bytes(16, '\0');
  if (RAND_bytes(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size()) != 1) {
    return absl::InternalError("the system gives no random numbers.");
  }
  return absl::BytesToHexString(bytes);
}

ItemKey::ItemKey(std::string_view authorization, std::string_view id)
    : digest_(SHA256_DIGEST_LENGTH, '\0') {
  const std::string text = fmt::format("{}\n{}", authorization, id);  // No header has a line break.
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(),
         reinterpret_cast<unsigned char*>(digest_.data()));
}

}  // namespace akin::workspace
