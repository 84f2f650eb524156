// A part of a YAML file, read strictly: whatever is not understood is an error that names its line.
// Every scalar is text until someone asks for a number or a flag, so `007` and `no` stay as typed.

#ifndef AKIN_BASE_YAML_NODE_H_
#define AKIN_BASE_YAML_NODE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "base/status.h"

namespace akin::yaml {

class Node {
 public:
  enum class Kind : uint8_t { kAbsent, kEmpty, kText, kList, kMap };

  // Gives a key as an error may show it. With a slip in its punctuation, a value that holds a
  // password can end up as a key.
  using Redactor = std::string (*)(const std::string& key);

  // Takes one document in UTF-8, which errors call `file`, and refuses a key that is given twice.
  // An empty document gives a node that is not given().
  static absl::StatusOr<Node> Parse(const std::string& text, const std::string& file,
                                    Redactor redact);

  Kind kind() const { return kind_; }
  bool given() const { return kind_ != Kind::kAbsent; }
  // Its key in its map. An item of a list has that of the list.
  const std::string& key() const { return key_; }
  int line() const { return line_; }

  // The items of a list or the values of a map, in order.
  const std::vector<Node>& children() const { return children_; }
  // A key that is missing gives a node that is not given(), on the map's line.
  Node operator[](std::string_view key) const;
  // Where a list is expected: its items, none if there is no value, or else this one.
  std::vector<Node> Items() const;

  // Fails unless this is a map with no other keys than these. In a `secret` map, an unknown
  // key is not quoted: inside braces, a comma in a password turns the rest of it into a key.
  absl::Status AllowKeys(const std::vector<std::string>& keys, bool secret = false) const;

  // These fail if the node is not given...
  absl::StatusOr<std::string> Text() const;
  // ...and these do not.
  absl::StatusOr<std::string> TextOr(std::string fallback) const;
  absl::StatusOr<bool> FlagOr(bool fallback) const;
  absl::StatusOr<std::vector<std::string>> Texts() const;

  // Starts an error with "job.yaml:12: key: ", unless it already has a line.
  absl::Status Blame(const absl::Status& status) const;

  template <typename... Args>
  absl::Status Wrong(fmt::format_string<Args...> format, Args&&... args) const {
    return Blame(Invalid(format, std::forward<Args>(args)...));
  }

  // Whether Blame() has given `status` a line.
  static bool IsBlamed(const absl::Status& status);

 private:
  friend class NodeBuilder;

  Kind kind_ = Kind::kAbsent;
  std::string file_;
  Redactor redact_ = nullptr;
  int line_ = 1;
  std::string key_;
  std::string text_;
  std::vector<Node> children_;
};

}  // namespace akin::yaml

#endif  // AKIN_BASE_YAML_NODE_H_
