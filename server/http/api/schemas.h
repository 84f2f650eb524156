// The JSON Schemas of the API's messages, as server/http/json/ reads and writes them.

#ifndef AKIN_SERVER_HTTP_API_SCHEMAS_H_
#define AKIN_SERVER_HTTP_API_SCHEMAS_H_

#include <string>

#include "google/protobuf/descriptor.h"
#include "nlohmann/json.hpp"

namespace akin::http {

using Json = nlohmann::ordered_json;

class Schemas {
 public:
  Schemas();

  // A reference to the schema of that name, or to that of a message, which it adds if need be.
  static Json Named(const std::string& name);
  Json Reference(const google::protobuf::Descriptor& type);

  // The schema itself.
  Json Of(const google::protobuf::Descriptor& type);
  Json Of(const google::protobuf::FieldDescriptor& field);

  // By name, for `components.schemas`.
  const Json& all() const { return all_; }

 private:
  Json OfOneValue(const google::protobuf::FieldDescriptor& field);

  Json all_;
};

// An object that has no other properties.
Json ObjectSchema(Json properties);
Json ListSchema(Json item);

}  // namespace akin::http

#endif  // AKIN_SERVER_HTTP_API_SCHEMAS_H_
