// Makes file operations fail, SQLite's among them. A program that links this has the C library's
// file functions replaced by ones that ask it first.

#ifndef AKIN_TESTS_INDEX_STORE_FAULTY_DISK_H_
#define AKIN_TESTS_INDEX_STORE_FAULTY_DISK_H_

#include <cstdint>
#include <string_view>
#include <vector>

namespace akin {

enum class Fault : uint8_t {
  // One operation fails.
  kGlitch,
  // From one operation on, all that need room fail.
  kFull,
  // From one operation on, all fail. That leaves the files as a crash would.
  kDeath,
};

// Watches the operations of this thread for as long as it lives.
class FaultyDisk {
 public:
  // The fault begins after `spared` operations.
  FaultyDisk(Fault fault, size_t spared);
  FaultyDisk(const FaultyDisk&) = delete;
  FaultyDisk& operator=(const FaultyDisk&) = delete;
  ~FaultyDisk();

  // The names of the functions that were called, in order.
  const std::vector<std::string_view>& calls() const { return calls_; }

  // For the replacements. Sets errno if the operation is to fail.
  static bool Fails(std::string_view call, bool needs_room);

 private:
  const Fault fault_;
  const size_t spared_;
  std::vector<std::string_view> calls_;
};

}  // namespace akin

#endif  // AKIN_TESTS_INDEX_STORE_FAULTY_DISK_H_
