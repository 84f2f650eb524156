// What the fuzz targets share. Each is one file that defines Fuzz().

#ifndef AKIN_TESTS_FUZZ_SUPPORT_H_
#define AKIN_TESTS_FUZZ_SUPPORT_H_

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

// Ends the program unless `condition` holds. Any further argument is text to show.
#define FUZZ_CHECK(condition, ...) \
  ((condition) ? void() : ::akin::fuzz::Fail(__FILE__, __LINE__, #condition, {__VA_ARGS__}))
#define FUZZ_CHECK_OK(status) ::akin::fuzz::CheckOk(__FILE__, __LINE__, status)

namespace akin::fuzz {

// Takes any bytes, and ends the program if they show a fault.
void Fuzz(std::string_view input);

[[noreturn]] void Fail(const char* file, int line, std::string_view claim,
                       const std::vector<std::string_view>& details);
void CheckOk(const char* file, int line, const absl::Status& status);

// Each removes what it gives from the start of `input`, and gives 0 or nothing at the end.
unsigned char TakeByte(std::string_view& input);
// It also removes `end`.
std::string_view TakeUntil(char end, std::string_view& input);

// Takes two bytes for a position in `bytes`, and one to combine with the byte there by XOR.
void TakeDamage(std::string_view& input, std::span<char> bytes);

// A path in a folder that lasts as long as the program.
std::string ScratchPath(std::string_view name);
// Gives the file's ScratchPath().
std::string WriteScratch(std::string_view name, std::string_view bytes);
std::string ReadFile(const std::string& path);

// Bad input is the user's to mend, so it must be refused as that, with a message.
void CheckRefusal(const absl::Status& status);

}  // namespace akin::fuzz

#endif  // AKIN_TESTS_FUZZ_SUPPORT_H_
