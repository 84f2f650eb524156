#include "index/store/token_file.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unicode/uversion.h>
#include <xxhash.h>

#include <array>
#include <cstring>

#include "base/status.h"
#include "index/store/files.h"

namespace akin {
namespace {

using Pieces = std::vector<std::span<const std::byte>>;

struct Header {
  std::array<char, 8> magic = {'a', 'k', 'i', 'n', 't', 'o', 'k', '\n'};
  uint32_t image_version = Index::kImageVersion;
  // Another ICU may normalise a text differently, and then not find the old tokens.
  std::array<uint8_t, U_MAX_VERSION_LENGTH> icu_version{};
  uint64_t fingerprint = 0;
  uint64_t image_size = 0;
  uint64_t image_checksum = 0;
  std::array<uint64_t, 3> padding{};

  bool operator==(const Header&) const = default;
};
static_assert(sizeof(Header) == 64, "The image that follows must be aligned to 64 bytes.");

Header HeaderFor(const Manifest& manifest, const Pieces& image) {
  Header header{.fingerprint = manifest.Fingerprint()};
  u_getVersion(header.icu_version.data());
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> hash(XXH3_createState(),
                                                                      XXH3_freeState);
  XXH3_64bits_reset(hash.get());
  for (const auto piece : image) {
    XXH3_64bits_update(hash.get(), piece.data(), piece.size());
    header.image_size += piece.size();
  }
  header.image_checksum = XXH3_64bits_digest(hash.get());
  return header;
}

}  // namespace

absl::Status WriteTokenFile(const std::filesystem::path& path, const Manifest& manifest,
                            const Index& index) {
  Pieces pieces = index.Image();
  const Header header = HeaderFor(manifest, pieces);
  pieces.insert(pieces.begin(), std::as_bytes(std::span(&header, 1)));
  AKIN_ASSIGN_OR_RETURN(const File file, OpenFile(path, "wxe"));
  for (const auto piece : pieces) {
    if (!piece.empty() && std::fwrite(piece.data(), piece.size(), 1, file.get()) != 1) {
      return SystemError("write", path.native());
    }
  }
  return std::fflush(file.get()) == 0 ? absl::OkStatus() : SystemError("write", path.native());
}

absl::StatusOr<std::shared_ptr<const Index>> OpenTokenFile(const std::filesystem::path& path,
                                                           const Manifest& manifest) {
  AKIN_ASSIGN_OR_RETURN(const File file, OpenFile(path, "re"));
  struct stat facts{};
  if (fstat(fileno(file.get()), &facts) != 0) return SystemError("read", path.native());
  const size_t size = facts.st_size;
  if (size < sizeof(Header)) return absl::DataLossError(path.native() + " is cut short.");

  // The checksum reads every page, and one call maps them faster than faults would.
  void* address = mmap(nullptr, size, PROT_READ, MAP_SHARED | MAP_POPULATE, fileno(file.get()), 0);
  if (address == MAP_FAILED) return SystemError("map", path.native());
  std::shared_ptr<void> mapping(address, [size](void* start) { munmap(start, size); });

  Header header;
  std::memcpy(&header, address, sizeof header);
  const auto image = std::span(static_cast<const std::byte*>(address), size).subspan(sizeof header);
  if (header != HeaderFor(manifest, {image})) {
    return absl::DataLossError(path.native() + " is damaged or out of date.");
  }
  return Index::Open(manifest.definition, image, std::move(mapping));
}

}  // namespace akin
