#include "server/service/caller.h"

#include <pwd.h>

#include <array>

namespace akin {

std::string NameOfCaller(const Caller& caller) {
  if (std::string name = caller.certified_name(); !name.empty()) return name;
  // A call with a token may have come through a proxy on this machine, whose user is not the
  // caller.
  if (!caller.authorization.empty() || !caller.local_user) return "";
  const absl::StatusOr<uid_t> user = caller.local_user();
  if (!user.ok()) return "";
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 4096> text{};
  getpwuid_r(*user, &entry, text.data(), text.size(), &found);
  return found == nullptr ? std::to_string(*user) : found->pw_name;
}

}  // namespace akin
