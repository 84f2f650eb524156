// Keeps what the users of the console have made, each for its owner alone, and not for ever.

#ifndef AKIN_CLEANSE_WORKSPACE_REGISTRY_H_
#define AKIN_CLEANSE_WORKSPACE_REGISTRY_H_

#include <chrono>
#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "base/status.h"

namespace akin::workspace {

// An id that nobody can guess, and that only works together with the owner's `authorization`.
class ItemKey {
 public:
  static absl::StatusOr<std::string> NewId();

  ItemKey(std::string_view authorization, std::string_view id);

  auto operator<=>(const ItemKey&) const = default;

 private:
  // A digest, so that no token is kept, and the time of a search tells nothing about one.
  std::string digest_;
};

// Items are destroyed outside the lock, since that may wait for a thread. Safe to use from any
// number of threads.
template <typename Item>
class Registry {
 public:
  using Clock = std::chrono::steady_clock;

  // Messages call an item `noun`.
  Registry(std::string noun, size_t capacity) : noun_(std::move(noun)), capacity_(capacity) {}

  // Gives the item's id.
  absl::StatusOr<std::string> Add(std::string_view authorization,
                                  const std::shared_ptr<Item>& item) {
    AKIN_ASSIGN_OR_RETURN(std::string id, ItemKey::NewId());
    const std::scoped_lock lock(mutex_);
    if (entries_.size() >= capacity_) {
      return Error(absl::StatusCode::kResourceExhausted,
                   "the console is full: it holds {} {}s at most. Remove some.", capacity_, noun_);
    }
    entries_.emplace(ItemKey(authorization, id), Entry{item, Clock::now()});
    return id;
  }

  // Counts as a use. Another owner's item is NOT_FOUND, just as one that is gone.
  absl::StatusOr<std::shared_ptr<Item>> Find(std::string_view authorization, std::string_view id) {
    const std::scoped_lock lock(mutex_);
    const auto found = entries_.find(ItemKey(authorization, id));
    if (found == entries_.end()) {
      return Error(absl::StatusCode::kNotFound,
                   "the {} is no longer on the server. Choose your file again.", noun_);
    }
    found->second.used = Clock::now();
    return found->second.item;
  }

  void Remove(std::string_view authorization, std::string_view id) {
    typename Entries::node_type removed;
    const std::scoped_lock lock(mutex_);
    removed = entries_.extract(ItemKey(authorization, id));
  }

  void RemoveUnusedSince(Clock::time_point time) {
    std::vector<std::shared_ptr<Item>> removed;
    const std::scoped_lock lock(mutex_);
    std::erase_if(entries_, [&](const auto& entry) {
      if (entry.second.used >= time) return false;
      removed.push_back(entry.second.item);
      return true;
    });
  }

 private:
  struct Entry {
    std::shared_ptr<Item> item;
    Clock::time_point used;
  };
  using Entries = std::map<ItemKey, Entry>;

  const std::string noun_;
  const size_t capacity_;
  std::mutex mutex_;
  Entries entries_;
};

}  // namespace akin::workspace

#endif  // AKIN_CLEANSE_WORKSPACE_REGISTRY_H_
