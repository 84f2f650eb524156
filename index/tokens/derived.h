// Tables that follow from a token index, and that only some of its users need.

#ifndef AKIN_INDEX_TOKENS_DERIVED_H_
#define AKIN_INDEX_TOKENS_DERIVED_H_

#include <map>
#include <memory>
#include <mutex>
#include <typeindex>

namespace akin {

// At most one table of each type. Safe to use from any number of threads.
class DerivedTables {
 public:
  // The first call for a type makes it from `arguments`, and other calls for that type wait.
  template <typename Table, typename... Arguments>
  const Table& Get(const Arguments&... arguments) const {
    Slot& slot = SlotOf(typeid(Table));
    const std::scoped_lock lock(slot.making);
    if (!slot.table) slot.table = std::make_shared<const Table>(arguments...);
    return *static_cast<const Table*>(slot.table.get());
  }

 private:
  struct Slot {
    std::mutex making;
    std::shared_ptr<const void> table;
  };

  Slot& SlotOf(std::type_index type) const {
    const std::scoped_lock lock(mutex_);
    return slots_[type];
  }

  mutable std::mutex mutex_;
  mutable std::map<std::type_index, Slot> slots_;
};

}  // namespace akin

#endif  // AKIN_INDEX_TOKENS_DERIVED_H_
