#include "tests/fuzz/support.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "fmt/format.h"

namespace akin::fuzz {
namespace {

struct ScratchFolder {
  ScratchFolder() { FUZZ_CHECK(mkdtemp(path.data()) != nullptr, path); }
  ~ScratchFolder() { std::filesystem::remove_all(path); }

  std::string path = std::filesystem::temp_directory_path() / "akin-fuzz-XXXXXX";
};

}  // namespace

void Fail(const char* file, int line, std::string_view claim,
          const std::vector<std::string_view>& details) {
  fmt::print(stderr, "{}:{}: this does not hold: {}\n", file, line, claim);
  for (const std::string_view detail : details) fmt::print(stderr, "  {}\n", detail);
  std::abort();
}

void CheckOk(const char* file, int line, const absl::Status& status) {
  if (!status.ok()) Fail(file, line, "the status is OK", {status.ToString()});
}

unsigned char TakeByte(std::string_view& input) {
  if (input.empty()) return 0;
  const char byte = input.front();
  input.remove_prefix(1);
  return byte;
}

std::string_view TakeUntil(char end, std::string_view& input) {
  const std::string_view taken = input.substr(0, input.find(end));
  input.remove_prefix(std::min(taken.size() + 1, input.size()));
  return taken;
}

void TakeDamage(std::string_view& input, std::span<char> bytes) {
  const size_t high = TakeByte(input);
  const size_t position = high << 8 | TakeByte(input);
  const unsigned char flipped = TakeByte(input);
  if (bytes.empty()) return;
  char& byte = bytes[position % bytes.size()];
  byte = static_cast<char>(byte ^ flipped);
}

std::string ScratchPath(std::string_view name) {
  static const ScratchFolder kFolder;
  return fmt::format("{}/{}", kFolder.path, name);
}

std::string WriteScratch(std::string_view name, std::string_view bytes) {
  std::string path = ScratchPath(name);
  FUZZ_CHECK(std::ofstream(path, std::ios::binary) << bytes << std::flush, path);
  return path;
}

std::string ReadFile(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

void CheckRefusal(const absl::Status& status) {
  FUZZ_CHECK(absl::IsInvalidArgument(status) && !status.message().empty(), status.ToString());
}

}  // namespace akin::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  akin::fuzz::Fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
