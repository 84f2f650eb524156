// Each MemoryFile registers a file system (a "VFS") with SQLite, which holds that one file.

#include "base/sqlite/memory_file.h"

#include <algorithm>
#include <new>

#include "fmt/format.h"

namespace akin::sqlite {
namespace {

struct OpenMemoryFile : sqlite3_file {
  std::deque<char>* bytes;
};

std::deque<char>& BytesOf(sqlite3_file* file) { return *static_cast<OpenMemoryFile*>(file)->bytes; }

int ReadMemory(sqlite3_file* file, void* to, int size, sqlite3_int64 offset) {
  const std::deque<char>& bytes = BytesOf(file);
  const auto begin = bytes.begin() + std::min<sqlite3_int64>(offset, std::ssize(bytes));
  const auto count = std::min<sqlite3_int64>(size, bytes.end() - begin);
  std::fill_n(std::copy(begin, begin + count, static_cast<char*>(to)), size - count, '\0');
  return count == size ? SQLITE_OK : SQLITE_IOERR_SHORT_READ;
}

int ResizeMemory(sqlite3_file* file, sqlite3_int64 size) try {
  BytesOf(file).resize(size);
  return SQLITE_OK;
} catch (const std::bad_alloc&) {
  return SQLITE_IOERR_NOMEM;
}

int WriteMemory(sqlite3_file* file, const void* from, int size, sqlite3_int64 offset) {
  std::deque<char>& bytes = BytesOf(file);
  const int result = ResizeMemory(file, std::max<sqlite3_int64>(std::ssize(bytes), offset + size));
  if (result == SQLITE_OK)
    std::copy_n(static_cast<const char*>(from), size, bytes.begin() + offset);
  return result;
}

int Succeed(sqlite3_file* /*file*/, int /*flags*/) { return SQLITE_OK; }

constexpr sqlite3_io_methods kMemoryMethods = {
    .iVersion = 1,
    .xClose = [](sqlite3_file*) { return SQLITE_OK; },
    .xRead = ReadMemory,
    .xWrite = WriteMemory,
    .xTruncate = ResizeMemory,
    .xSync = Succeed,
    .xFileSize =
        [](sqlite3_file* file, sqlite3_int64* size) {
          *size = std::ssize(BytesOf(file));
          return SQLITE_OK;
        },
    .xLock = Succeed,
    .xUnlock = Succeed,
    .xCheckReservedLock =
        [](sqlite3_file*, int* locked) {
          *locked = 0;
          return SQLITE_OK;
        },
    .xFileControl = [](sqlite3_file*, int, void*) { return SQLITE_NOTFOUND; },
    .xSectorSize = [](sqlite3_file*) { return 0; },
    .xDeviceCharacteristics = [](sqlite3_file*) { return 0; }};

int OpenMemory(sqlite3_vfs* file_system, const char* /*name*/, sqlite3_file* file, int flags,
               int* granted) {
  file->pMethods = nullptr;
  if ((flags & SQLITE_OPEN_MAIN_DB) == 0) return SQLITE_CANTOPEN;
  file->pMethods = &kMemoryMethods;
  static_cast<OpenMemoryFile*>(file)->bytes = static_cast<std::deque<char>*>(file_system->pAppData);
  if (granted != nullptr) *granted = flags;
  return SQLITE_OK;
}

}  // namespace

MemoryFile::MemoryFile()
    : name_(fmt::format("akin-memory-{}", static_cast<const void*>(this))),
      file_system_{.iVersion = 1,
                   .szOsFile = sizeof(OpenMemoryFile),
                   .mxPathname = 64,
                   .zName = name_.c_str(),
                   .pAppData = &bytes_,
                   .xOpen = OpenMemory} {
  file_system_.xDelete = [](sqlite3_vfs*, const char*, int) { return SQLITE_OK; };
  file_system_.xAccess = [](sqlite3_vfs*, const char*, int, int* exists) {
    *exists = 0;
    return SQLITE_OK;
  };
  file_system_.xFullPathname = [](sqlite3_vfs*, const char* name, int room, char* full) {
    sqlite3_snprintf(room, full, "%s", name);
    return SQLITE_OK;
  };
  sqlite3_vfs_register(&file_system_, /*makeDflt=*/0);
}

MemoryFile::~MemoryFile() { sqlite3_vfs_unregister(&file_system_); }

std::string MemoryFile::Take(size_t count) {
  std::string taken(std::min(count, bytes_.size()), '\0');
  const auto end = bytes_.begin() + std::ssize(taken);
  std::copy(bytes_.begin(), end, taken.data());
  bytes_.erase(bytes_.begin(), end);
  return taken;
}

}  // namespace akin::sqlite
