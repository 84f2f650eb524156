#include "index/store/token_file.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unicode/uversion.h>
#include <xxhash.h>

#include <array>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"
#include "index/store/definition/definition_json.h"
#include "index/store/files.h"

namespace akin {
namespace {

using Pieces = std::vector<std::span<const std::byte>>;

struct Header {
  std::array<char, 8> magic = {'a', 'k', 'i', 'n', 't', 'o', 'k', '\n'};
  uint32_t image_version = Index::kImageVersion;
  // Another ICU may normalise a text differently, and then not find the old tokens.
  std::array<uint8_t, U_MAX_VERSION_LENGTH> icu_version{};
  uint64_t definition_checksum = 0;
  TableTally tally;
  uint64_t last_change = 0;
  uint64_t image_size = 0;
  // Of the image, of the profiles that follow it, and then of this header with a zero here.
  uint64_t checksum = 0;

  bool operator==(const Header&) const = default;
};
static_assert(sizeof(Header) == 64, "The image that follows must be aligned to 64 bytes.");

Header HeaderFor(Definition definition, TableTally tally, uint64_t last_change, const Pieces& image,
                 std::string_view profiles) {
  definition.calibration.clear();  // The image does not depend on it.
  definition.profiles.clear();     // The file has its own.
  const std::string json = ToJson(definition);
  Header header{.definition_checksum = XXH3_64bits(json.data(), json.size()),
                .tally = tally,
                .last_change = last_change};
  u_getVersion(header.icu_version.data());
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> hash(XXH3_createState(),
                                                                      XXH3_freeState);
  XXH3_64bits_reset(hash.get());
  for (const auto piece : image) {
    XXH3_64bits_update(hash.get(), piece.data(), piece.size());
    header.image_size += piece.size();
  }
  XXH3_64bits_update(hash.get(), profiles.data(), profiles.size());
  XXH3_64bits_update(hash.get(), &header, sizeof header);
  header.checksum = XXH3_64bits_digest(hash.get());
  return header;
}

}  // namespace

absl::StatusOr<TableTally> WriteTokenFile(AtomicFile& file, const Index& index,
                                          uint64_t last_change) {
  TableTally tally;
  KeyReader key_of(index.definition());
  for (size_t i = 0; i < index.size(); ++i) {
    tally.Add(key_of(index.row(i)), index.row(i).packed());
  }
  Pieces pieces = index.Image();
  const std::string profiles = ToJson(index.definition().profiles);
  const Header header = HeaderFor(index.definition(), tally, last_change, pieces, profiles);
  pieces.insert(pieces.begin(), std::as_bytes(std::span(&header, 1)));
  for (const auto piece : pieces) {
    AKIN_RETURN_IF_ERROR(file.Write({reinterpret_cast<const char*>(piece.data()), piece.size()}));
  }
  AKIN_RETURN_IF_ERROR(file.Write(profiles));
  return tally;
}

absl::StatusOr<TokenFile> OpenTokenFile(const std::filesystem::path& path,
                                        const Definition& definition, bool copy) {
  AKIN_ASSIGN_OR_RETURN(const File file, OpenFile(path, "re"));
  struct stat facts{};
  if (fstat(fileno(file.get()), &facts) != 0) return DiskError("read", path.native());
  const size_t size = facts.st_size;
  const absl::Status useless = absl::DataLossError(path.native() + " is damaged or out of date.");
  if (size < sizeof(Header)) return useless;

  void* address =
      copy ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
           : mmap(nullptr, size, PROT_READ, MAP_SHARED, fileno(file.get()), 0);
  if (address == MAP_FAILED) return DiskError("map", path.native());
  std::shared_ptr<void> mapping(address, [size](void* start) { munmap(start, size); });
  // Both are hints. See ReserveHuge() for the first, which must come before any page is mapped. The
  // checksum reads every page, and one call maps them faster than faults would.
  madvise(address, size, MADV_HUGEPAGE);
  if (!copy) madvise(address, size, MADV_POPULATE_READ);
  if (copy && std::fread(address, size, 1, file.get()) != 1) return useless;

  Header header;
  std::memcpy(&header, address, sizeof header);
  if (header.image_size > size - sizeof header) return useless;
  const std::span image(static_cast<const std::byte*>(address) + sizeof header, header.image_size);
  const std::string_view profiles = std::string_view(static_cast<const char*>(address), size)
                                        .substr(sizeof header + image.size());
  if (header != HeaderFor(definition, header.tally, header.last_change, {image}, profiles)) {
    return useless;
  }
  Definition written = definition;
  AKIN_ASSIGN_OR_RETURN(written.profiles, ProfilesFromJson(profiles));
  AKIN_ASSIGN_OR_RETURN(auto index, Index::Open(std::move(written), image, std::move(mapping)));
  return TokenFile{std::move(index), header.tally, header.last_change};
}

}  // namespace akin
