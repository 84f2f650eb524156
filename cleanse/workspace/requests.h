// Reads what the page of the console sends.

#ifndef AKIN_CLEANSE_WORKSPACE_REQUESTS_H_
#define AKIN_CLEANSE_WORKSPACE_REQUESTS_H_

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "cleanse/workspace/result.h"
#include "cleanse/workspace/task.h"
#include "cleanse/workspace/uploaded_table.h"
#include "nlohmann/json.hpp"
#include "server/http/core/exchange.h"

namespace akin::workspace {

using Json = nlohmann::json;
using FindUpload = std::function<absl::StatusOr<std::shared_ptr<Upload>>(const std::string& id)>;

// These two throw Json::exception for a body of the wrong shape. An option is [FLAG] or
// [FLAG, VALUE], and only those are taken that cannot make the server read or write a file.

// {"file": ID, "sheet": NAME, "options": [...]}
absl::StatusOr<UploadedTable> ReadUploadedTable(const Json& table, const FindUpload& find);
// {"action": "lookup", "input": TABLE, "reference": TABLE, "index": NAME, "options": [...]}
absl::StatusOr<Task> ReadTask(const Json& body, const FindUpload& find);

// A parameter of the query, from `least` to `most`. If it is not there, `otherwise`.
absl::StatusOr<size_t> ReadCount(const http::Fields& query, std::string_view name, size_t otherwise,
                                 size_t least, size_t most);
// ?accept=90, in percent.
absl::StatusOr<int> ReadAccept(const http::Fields& query);
// ?accept=90&verdict=review&text=heron&sort=2&descending=true
absl::StatusOr<Result::Filter> ReadFilter(const http::Fields& query, const Result& result);

}  // namespace akin::workspace

#endif  // AKIN_CLEANSE_WORKSPACE_REQUESTS_H_
