#include "table/core/encoding.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>

#include <algorithm>

#include "base/status.h"

namespace akin {
namespace {

// Under most of these names ICU has a smaller table, which silently corrupts 똠.
constexpr std::array kKoreanWindows = {"949",     "cp949", "euc-kr",         "korean",
                                       "ksc5601", "ms949", "ks_c_5601-1987", "uhc"};

// ICU's own callback for stopping lets invisible characters vanish.
void KeepTheError(const void*, UConverterFromUnicodeArgs*, const UChar*, int32_t, UChar32,
                  UConverterCallbackReason, UErrorCode*) {}

}  // namespace

absl::StatusOr<Transcoder::Converter> Transcoder::OpenConverter(const std::string& name) {
  const bool korean = std::ranges::any_of(kKoreanWindows, [&](const char* alias) {
    return ucnv_compareNames(alias, name.c_str()) == 0;
  });
  UErrorCode error = U_ZERO_ERROR;
  Converter converter(ucnv_open(korean ? "windows-949" : name.c_str(), &error), ucnv_close);
  ucnv_setToUCallBack(converter.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &error);
  ucnv_setFromUCallBack(converter.get(), KeepTheError, nullptr, nullptr, nullptr, &error);
  if (U_SUCCESS(error)) return converter;
  return Invalid("there is no encoding \"{}\". Give a name such as utf-8, cp949 or windows-1252.",
                 name);
}

absl::StatusOr<std::unique_ptr<Transcoder>> Transcoder::Open(const std::string& from,
                                                             const std::string& to) {
  AKIN_ASSIGN_OR_RETURN(Converter source, OpenConverter(from));
  AKIN_ASSIGN_OR_RETURN(Converter target, OpenConverter(to));
  return std::unique_ptr<Transcoder>(new Transcoder(std::move(source), std::move(target)));
}

bool Transcoder::Convert(std::string_view in, bool last, std::string& out) {
  if (Pump(in, last, out)) return true;
  // When the fault is in the source, the text just before it is still in the pivot.
  if (Lacking().empty()) Pump("", /*last=*/false, out);
  return false;
}

bool Transcoder::Pump(std::string_view in, bool last, std::string& out) {
  const char* source = in.empty() ? "" : in.data();
  const char* const source_end = source + in.size();
  UErrorCode error = U_ZERO_ERROR;
  do {
    const size_t used = out.size();
    out.resize(used + in.size() + U8_MAX_LENGTH);
    char* target = out.data() + used;
    error = U_ZERO_ERROR;
    ucnv_convertEx(to_.get(), from_.get(), &target, out.data() + out.size(), &source, source_end,
                   pivot_.data(), &pivot_source_, &pivot_target_, pivot_.data() + pivot_.size(),
                   /*reset=*/false, /*flush=*/last, &error);
    out.resize(target - out.data());
  } while (error == U_BUFFER_OVERFLOW_ERROR);
  return U_SUCCESS(error);
}

std::string Transcoder::Lacking() const {
  std::array<UChar, U16_MAX_LENGTH> units{};
  int8_t length = units.size();
  UErrorCode error = U_ZERO_ERROR;
  ucnv_getInvalidUChars(to_.get(), units.data(), &length, &error);
  std::string character;
  return icu::UnicodeString(units.data(), length).toUTF8String(character);
}

bool IsUtf8(std::string_view text) {
  UErrorCode error = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, text.data(), text.size(), &error);  // Only measures.
  return error != U_INVALID_CHAR_FOUND;
}

std::optional<std::string> TakeByteOrderMark(std::string_view& bytes) {
  UErrorCode error = U_ZERO_ERROR;
  int32_t length = 0;
  const char* name = ucnv_detectUnicodeSignature(bytes.data(), bytes.size(), &length, &error);
  if (name == nullptr) return std::nullopt;
  bytes.remove_prefix(length);
  return name;
}

}  // namespace akin
