#include "portal-service/gateway/json_request.h"

#include <limits>
#include <set>
#include <vector>

#include "absl/strings/ascii.h"
#include "google/protobuf/descriptor.pb.h"
#include "google/protobuf/util/json_util.h"
#include "google/protobuf/util/type_resolver_util.h"
#include "nlohmann/json.hpp"

#include "common/base/byte_order_mark.h"
#include "common/base/error.h"
#include "common/base/quote.h"

namespace serin::portal {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;

// Follows JSON events through a message type, and stops at the first that does not fit. Nesting is
// thus bounded by the type, and nothing is built.
class ShapeChecker final : public nlohmann::json::json_sax_t {
 public:
  explicit ShapeChecker(const Descriptor& type) : root_(type) {}

  const std::string& problem() const { return problem_; }

  // It stands for an unset field. In a list, Protobuf would drop it without a word.
  bool null() override { return (!open_.empty() && !open_.back().in_list) || Mismatch(); }
  bool boolean(bool /*value*/) override { return Is(FieldDescriptor::CPPTYPE_BOOL) || Mismatch(); }
  bool number_integer(number_integer_t value) override {
    return Number(static_cast<double>(value));
  }
  bool number_unsigned(number_unsigned_t value) override {
    return Number(static_cast<double>(value));
  }
  bool number_float(number_float_t value, const string_t& /*text*/) override {
    return Number(value);
  }
  bool binary(binary_t& /*value*/) override { return Mismatch(); }

  // Protobuf writes 64-bit numbers, times and field masks as strings too.
  bool string(string_t& value) override {
    if (Field() == nullptr || Is(FieldDescriptor::CPPTYPE_BOOL)) return Mismatch();
    if (!Is(FieldDescriptor::CPPTYPE_ENUM)) return true;
    return Field()->enum_type()->FindValueByName(value) != nullptr || Mismatch();
  }

  bool start_object(size_t /*size*/) override {
    const Descriptor* type = &root_;
    if (!open_.empty()) type = Field() == nullptr ? nullptr : Field()->message_type();
    if (type == nullptr) return Mismatch();
    open_.push_back({type});
    return true;
  }

  bool key(string_t& name) override {
    Object& object = open_.back();
    if (object.type->options().map_entry()) {
      object.field = object.type->map_value();
    } else {
      object.field = object.type->FindFieldByName(name);
      if (object.field == nullptr) object.field = object.type->FindFieldByCamelcaseName(name);
      if (object.field == nullptr) return Stop(object.type->name(), " has no field ", Quote(name));
      name = object.field->name();
    }
    return object.seen.insert(name).second || Stop("the field ", Quote(name), " is given twice");
  }

  bool end_object() override {
    open_.pop_back();
    return true;
  }

  bool start_array(size_t /*size*/) override {
    if (open_.empty() || !open_.back().field->is_repeated() || open_.back().in_list) {
      return Mismatch();
    }
    open_.back().in_list = true;
    return true;
  }

  bool end_array() override {
    open_.back().in_list = false;
    return true;
  }

  bool parse_error(size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    return Stop("it is not valid JSON at byte ", position);
  }

 private:
  struct Object {
    const Descriptor* type;
    const FieldDescriptor* field = nullptr;
    bool in_list = false;
    std::set<std::string> seen;
  };

  // The field that a single value is expected for, or null if none is.
  const FieldDescriptor* Field() const {
    if (open_.empty()) return nullptr;
    const FieldDescriptor* field = open_.back().field;
    return field->is_repeated() && !field->is_map() && !open_.back().in_list ? nullptr : field;
  }

  bool Is(FieldDescriptor::CppType type) const {
    return Field() != nullptr && Field()->cpp_type() == type;
  }

  bool Number(double value) {
    if (Is(FieldDescriptor::CPPTYPE_ENUM)) {
      const bool in_range = value >= 0 && value <= std::numeric_limits<int>::max();
      return (in_range &&
              Field()->enum_type()->FindValueByNumber(static_cast<int>(value)) != nullptr) ||
             Mismatch();
    }
    const bool numeric = Field() != nullptr && !Is(FieldDescriptor::CPPTYPE_BOOL) &&
                         !Is(FieldDescriptor::CPPTYPE_STRING) &&
                         !Is(FieldDescriptor::CPPTYPE_MESSAGE);
    return numeric || Mismatch();
  }

  bool Mismatch() {
    if (open_.empty()) return Stop("it must be a JSON object");
    const FieldDescriptor& field = *open_.back().field;
    const std::string type =
        field.enum_type() != nullptr ? field.enum_type()->name() : field.type_name();
    return Stop("the field ", field.json_name(), " must be ",
                field.is_repeated() ? "a list of type " : "of type ", type);
  }

  template <typename... Parts>
  bool Stop(const Parts&... parts) {
    problem_ = absl::StrCat(parts...);
    return false;
  }

  const Descriptor& root_;
  std::vector<Object> open_;
  std::string problem_;
};

}  // namespace

absl::StatusOr<std::string> SerializeJsonRequest(const Descriptor& type, const std::string& json) {
  const auto refuse = [](absl::string_view why) {
    return Error(reasons::kInvalidField, "cannot read the request: ", why);
  };
  std::string request;
  const absl::string_view text = WithoutByteOrderMark(json);
  if (absl::StripAsciiWhitespace(text).empty()) return request;
  if (ShapeChecker checker(type); !nlohmann::json::sax_parse(text.begin(), text.end(), &checker)) {
    return refuse(checker.problem());
  }
  static auto* const kTypes = google::protobuf::util::NewTypeResolverForDescriptorPool(
      "type.googleapis.com", google::protobuf::DescriptorPool::generated_pool());
  const auto status = google::protobuf::util::JsonToBinaryString(
      kTypes, "type.googleapis.com/" + type.full_name(), {text.data(), text.size()}, &request);
  if (!status.ok()) return refuse(Shorten(status.message().ToString(), 300));
  return request;
}

}  // namespace serin::portal
