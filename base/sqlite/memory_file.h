// A SQLite database file that is held in memory, to be sent somewhere once it is written.

#ifndef AKIN_BASE_SQLITE_MEMORY_FILE_H_
#define AKIN_BASE_SQLITE_MEMORY_FILE_H_

#include <sqlite3.h>

#include <cstddef>
#include <deque>
#include <string>

namespace akin::sqlite {

// SQLite's own in-memory databases cannot hand over more than 2 GiB of bytes. This has no limit.
// It is for one connection, which must have its journal off and be closed before this is destroyed.
class MemoryFile {
 public:
  MemoryFile();
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  // What to open, with SQLITE_OPEN_URI.
  std::string uri() const { return "file:memory?vfs=" + name_; }

  // Removes up to `count` bytes from the start, and gives them. Call it after the connection has
  // closed.
  std::string Take(size_t count);

 private:
  const std::string name_;
  // It grows and shrinks without being copied.
  std::deque<char> bytes_;
  sqlite3_vfs file_system_;
};

}  // namespace akin::sqlite

#endif  // AKIN_BASE_SQLITE_MEMORY_FILE_H_
