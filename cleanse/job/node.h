// A part of a job file, which knows its line. Every scalar is text until someone asks for a number
// or a flag, so `007` and `no` stay as they were typed.

#ifndef AKIN_CLEANSE_JOB_NODE_H_
#define AKIN_CLEANSE_JOB_NODE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "base/status.h"

namespace akin::cleanse {

class Node {
 public:
  enum class Kind : uint8_t { kAbsent, kEmpty, kText, kList, kMap };

  // Refuses a key that is given twice.
  static absl::StatusOr<Node> Load(const std::string& path);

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

  // Fails unless this is a map with no other keys than these.
  absl::Status AllowKeys(const std::vector<std::string>& keys) const;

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
  int line_ = 1;
  std::string key_;
  std::string text_;
  std::vector<Node> children_;
};

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_JOB_NODE_H_
