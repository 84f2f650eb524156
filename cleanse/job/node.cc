#include "cleanse/job/node.h"

#include <algorithm>
#include <cstdio>
#include <memory>

#include "absl/strings/str_replace.h"
#include "table/core/encoding.h"
#include "table/open.h"

namespace akin::cleanse {
namespace {

constexpr size_t kMaxJobBytes = 1 << 20;

absl::StatusOr<std::string> ReadText(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "re"),
                                                             std::fclose);
  if (file == nullptr) return SystemError("read", WithoutPassword(path));
  std::string contents(kMaxJobBytes + 1, '\0');
  std::string_view bytes(contents.data(),
                         std::fread(contents.data(), 1, contents.size(), file.get()));
  if (std::ferror(file.get()) != 0) return SystemError("read", path);
  if (bytes.size() > kMaxJobBytes) return Invalid("{} is over 1 MiB, too large for a job.", path);
  const std::string encoding = TakeByteOrderMark(bytes).value_or("UTF-8");
  AKIN_ASSIGN_OR_RETURN(const auto decoder, Transcoder::Open(encoding, "UTF-8"));
  std::string text;
  if (!decoder->Convert(bytes, /*last=*/true, text)) {
    return Invalid("{}:{}: the text is not {}. Save the job as UTF-8.", path,
                   std::ranges::count(text, '\n') + 1, encoding);
  }
  return absl::StrReplaceAll(text, {{"\r\n", "\n"}, {"\r", "\n"}});
}

}  // namespace

absl::StatusOr<Node> LoadJobFile(const std::string& path) {
  AKIN_ASSIGN_OR_RETURN(const std::string text, ReadText(path));
  AKIN_ASSIGN_OR_RETURN(Node root, Node::Parse(text, path, WithoutPassword));
  if (!root.given()) return root.Wrong("the job is empty. Start it with `read: TABLE`.");
  return root;
}

}  // namespace akin::cleanse
