#include "base/secrets.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "base/status.h"

namespace akin {
namespace {

constexpr size_t kMaxFileBytes = 4 << 20;
// A shorter one could be guessed, and a longer one would not fit among a call's headers.
constexpr size_t kMinTokenLength = 16;
constexpr size_t kMaxTokenLength = 4096;

}  // namespace

absl::StatusOr<std::string> ReadSmallFile(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "re"),
                                                             std::fclose);
  if (file == nullptr) return SystemError("read", path);
  std::string text;
  std::array<char, BUFSIZ> block{};
  while (const size_t size = std::fread(block.data(), 1, block.size(), file.get())) {
    if (text.append(block.data(), size).size() > kMaxFileBytes) {
      return Invalid("{} has more than {} MiB. Is it the right file?", path, kMaxFileBytes >> 20);
    }
  }
  if (std::ferror(file.get()) != 0) return SystemError("read", path);
  if (text.find('\0') != std::string::npos) {
    return Invalid("{} is UTF-16, or is not text. Save it as UTF-8.", path);
  }
  constexpr std::string_view kBom = "\xEF\xBB\xBF";
  if (text.starts_with(kBom)) text.erase(0, kBom.size());
  text.resize(text.find_last_not_of("\r\n") + 1);
  return text;
}

absl::StatusOr<std::vector<std::string>> ParseTokens(std::string_view text,
                                                     std::string_view origin) {
  std::vector<std::string> tokens;
  size_t number = 0;
  for (const absl::string_view line : absl::StrSplit(std::string(text), '\n')) {
    ++number;
    std::string token(absl::StripAsciiWhitespace(line));
    if (token.empty() || token.starts_with('#')) continue;
    if (token.size() < kMinTokenLength || token.size() > kMaxTokenLength ||
        !std::ranges::all_of(token, absl::ascii_isgraph)) {
      return Invalid(
          "{}, line {}: a token is {} to {} ASCII characters, with no spaces. Make one with "
          "`openssl rand -hex 32`.",
          origin, number, kMinTokenLength, kMaxTokenLength);
    }
    tokens.push_back(std::move(token));
  }
  if (!tokens.empty()) return tokens;
  return Invalid("{} has no token. Make one with `openssl rand -hex 32`.", origin);
}

absl::StatusOr<std::vector<std::string>> ReadTokens(const std::string& path) {
  const absl::StatusOr<std::string> text = ReadSmallFile(path);
  if (text.ok()) return ParseTokens(*text, path);
  const std::string name = path.substr(path.rfind('/') + 1);
  if (!absl::IsNotFound(text.status()) || name.size() < kMinTokenLength ||
      name.find('.') != std::string::npos) {
    return text.status();
  }
  return absl::NotFoundError(
      "a file of tokens is missing, and its name is not shown in case that is the token itself. "
      "Give the name of a file that holds it.");
}

}  // namespace akin
