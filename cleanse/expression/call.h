// A call of one of our functions from SQL.

#ifndef AKIN_CLEANSE_EXPRESSION_CALL_H_
#define AKIN_CLEANSE_EXPRESSION_CALL_H_

#include <sqlite3.h>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace akin::cleanse {

// The result is NULL unless one is given.
struct FunctionCall {
  int Type(size_t i) const { return sqlite3_value_type(arguments[i]); }
  // Empty for NULL. A number's type stays as it was.
  std::string_view Text(size_t i) const {
    const char* text = reinterpret_cast<const char*>(sqlite3_value_text(arguments[i]));
    return text == nullptr ? "" : std::string_view(text, sqlite3_value_bytes(arguments[i]));
  }

  void GiveArgument(size_t i) const { sqlite3_result_value(context, arguments[i]); }
  void GiveText(const std::string& text) const {
    sqlite3_result_text64(context, text.data(), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
  }
  // `message` must have no value of the row.
  void Fail(const std::string& message) const {
    sqlite3_result_error(context, message.c_str(), -1);
  }

  sqlite3_context* context;
  std::span<sqlite3_value*> arguments;
};

// With -1 for `arguments`, it takes any number.
template <void (*kFunction)(const FunctionCall&)>
void Define(sqlite3* database, const char* name, int arguments) {
  const auto call = [](sqlite3_context* context, int count, sqlite3_value** values) {
    kFunction({context, {values, static_cast<size_t>(count)}});
  };
  sqlite3_create_function(database, name, arguments, SQLITE_UTF8 | SQLITE_DETERMINISTIC, nullptr,
                          call, nullptr, nullptr);
}

}  // namespace akin::cleanse

#endif  // AKIN_CLEANSE_EXPRESSION_CALL_H_
