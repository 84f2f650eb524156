#include "tests/index/store/faulty_disk.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/types.h>

#include <cerrno>
#include <cstdio>

namespace akin {
namespace {

thread_local FaultyDisk* disk = nullptr;

}  // namespace

FaultyDisk::FaultyDisk(Fault fault, size_t spared) : fault_(fault), spared_(spared) { disk = this; }

FaultyDisk::~FaultyDisk() { disk = nullptr; }

bool FaultyDisk::Fails(std::string_view call, bool needs_room) {
  if (disk == nullptr) return false;
  const size_t number = disk->calls_.size();
  disk->calls_.push_back(call);
  if (number < disk->spared_ || (disk->fault_ == Fault::kGlitch && number > disk->spared_) ||
      (disk->fault_ == Fault::kFull && !needs_room)) {
    return false;
  }
  errno = disk->fault_ == Fault::kFull ? ENOSPC : EIO;
  return true;
}

// The label gives it the C library's name without clashing with that library's declaration.
#define AKIN_REPLACE(Result, name, parameters, arguments, needs_room, failure)            \
  Result Faulty_##name parameters asm(#name);                                             \
  Result Faulty_##name parameters {                                                       \
    if (FaultyDisk::Fails(#name, needs_room)) return failure;                             \
    return reinterpret_cast<decltype(&Faulty_##name)>(dlsym(RTLD_NEXT, #name)) arguments; \
  }

using Text = const char*;

// SQLite calls these.
AKIN_REPLACE(int, open64, (Text path, int flags, mode_t mode), (path, flags, mode), flags& O_CREAT,
             -1)
AKIN_REPLACE(ssize_t, pread64, (int file, void* to, size_t size, off64_t at), (file, to, size, at),
             false, -1)
AKIN_REPLACE(ssize_t, pwrite64, (int file, Text from, size_t size, off64_t at),
             (file, from, size, at), true, -1)
AKIN_REPLACE(int, ftruncate64, (int file, off64_t size), (file, size), false, -1)
AKIN_REPLACE(int, unlink, (Text path), (path), false, -1)

// The store calls these too, itself or through std::filesystem.
AKIN_REPLACE(FILE*, fopen, (Text path, Text mode), (path, mode), mode[0] == 'w', nullptr)
AKIN_REPLACE(int, open, (Text path, int flags, mode_t mode), (path, flags, mode),
             (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE, -1)
AKIN_REPLACE(ssize_t, write, (int file, Text from, size_t size), (file, from, size), true, -1)
AKIN_REPLACE(int, linkat, (int from_folder, Text from, int to_folder, Text to, int flags),
             (from_folder, from, to_folder, to, flags), true, -1)
AKIN_REPLACE(int, rename, (Text from, Text to), (from, to), true, -1)
AKIN_REPLACE(int, mkdir, (Text path, mode_t mode), (path, mode), true, -1)
AKIN_REPLACE(int, rmdir, (Text path), (path), false, -1)
AKIN_REPLACE(int, remove, (Text path), (path), false, -1)

// Real syncs would take most of the time, and no test can tell.
int FaultySync(int file) asm("fsync");
int FaultySync(int /*file*/) { return FaultyDisk::Fails("fsync", true) ? -1 : 0; }
int FaultyDataSync(int file) asm("fdatasync");
int FaultyDataSync(int file) { return FaultySync(file); }

}  // namespace akin
