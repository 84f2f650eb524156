// The token file. An input is a list of changes to one, four bytes each: which of the image's
// arrays, and the damage to it.
//
// The checksum must catch any accident. But whoever makes a data folder can also compute
// checksums, so the image is then opened without one. It may give wrong answers, but safely.

#include <cstdlib>
#include <cstring>

#include "index/store/token_file.h"
#include "tests/fuzz/index_checks.h"
#include "tests/fuzz/support.h"

namespace akin::fuzz {
namespace {

const Index& Customers() {
  static const auto kIndex = Index::Build(CustomerDefinition(), CustomerRows()).value();
  return *kIndex;
}

std::string IntactFile() {
  AtomicFile file;
  FUZZ_CHECK_OK(file.Open(ScratchPath("intact"), {}));
  FUZZ_CHECK_OK(WriteTokenFile(file, Customers(), 0).status());
  return ReadFile(file.path());
}

void CheckChecksum(std::string_view input) {
  static const std::string kIntact = IntactFile();
  std::string bytes = kIntact;
  bytes.resize(bytes.size() - TakeByte(input));
  while (!input.empty()) TakeDamage(input, bytes);
  const absl::Status status =
      OpenTokenFile(WriteScratch("tokens", bytes), Customers().definition(), /*copy=*/true)
          .status();
  FUZZ_CHECK(bytes == kIntact ? status.ok() : absl::IsDataLoss(status), status.ToString());
}

absl::StatusOr<std::shared_ptr<const Index>> OpenForged(std::string_view input) {
  std::vector<std::span<const std::byte>> pieces = Customers().Image();
  size_t size = 0;
  for (const auto piece : pieces) size += piece.size();
  const std::shared_ptr<void> memory(std::aligned_alloc(64, size), std::free);
  std::vector<std::span<char>> arrays;
  char* end = static_cast<char*>(memory.get());
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (!pieces[i].empty()) std::memcpy(end, pieces[i].data(), pieces[i].size());
    if (i % 2 == 0) arrays.emplace_back(end, pieces[i].size());  // The others are padding.
    end += pieces[i].size();
  }
  while (!input.empty()) {
    const std::span<char> array = arrays[TakeByte(input) % arrays.size()];
    TakeDamage(input, array);
  }
  return Index::Open(Customers().definition(), {static_cast<std::byte*>(memory.get()), size},
                     memory);
}

}  // namespace

void Fuzz(std::string_view input) {
  CheckChecksum(input);
  const auto index = OpenForged(input);
  if (!index.ok()) {
    FUZZ_CHECK(!input.empty() && absl::IsDataLoss(index.status()), index.status().ToString());
    return;
  }
  UseCustomers(**index);
  // As opening an index replays its log. The row may be gone, and so this may fail.
  Rows row;
  row.Add(CustomerRows()[0]);
  (*index)->Change(row, {}, kOneThread).IgnoreError();
}

}  // namespace akin::fuzz
