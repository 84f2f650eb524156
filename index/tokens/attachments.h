// What other folders derive from an index, and keep for as long as it lives.

#ifndef AKIN_INDEX_TOKENS_ATTACHMENTS_H_
#define AKIN_INDEX_TOKENS_ATTACHMENTS_H_

#include <map>
#include <memory>
#include <mutex>
#include <typeindex>

namespace akin {

// At most one object of each type. Safe to use from any number of threads.
class Attachments {
 public:
  // The first call makes it from `arguments`, while the others wait.
  template <typename T, typename... Arguments>
  const T& Get(const Arguments&... arguments) const {
    Slot& slot = SlotOf(typeid(T));
    const std::scoped_lock lock(slot.mutex);
    if (!slot.object) slot.object = std::make_shared<const T>(arguments...);
    return *static_cast<const T*>(slot.object.get());
  }

 private:
  struct Slot {
    std::mutex mutex;
    std::shared_ptr<const void> object;
  };

  Slot& SlotOf(std::type_index type) const {
    const std::scoped_lock lock(mutex_);
    return slots_[type];
  }

  mutable std::mutex mutex_;
  mutable std::map<std::type_index, Slot> slots_;
};

}  // namespace akin

#endif  // AKIN_INDEX_TOKENS_ATTACHMENTS_H_
