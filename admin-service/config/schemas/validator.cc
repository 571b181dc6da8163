#include "admin-service/config/schemas/validator.h"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "admin-service/config/schemas/instance.h"
#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/limits.h"

namespace serin::admin {
namespace {

using nlohmann::json;

constexpr int kDeepestValidation = 1000;
// About as much work as one step.
constexpr size_t kBytesPerStep = 64;

// Null if the schema does not have it.
const json* KeywordOf(const json& schema, const char* keyword) {
  const auto found = schema.find(keyword);
  return found == schema.end() ? nullptr : &*found;
}

bool IsOfType(const json& value, const json& type) {
  if (type == "number") return value.is_number();
  if (type != "integer") return !value.is_number() && type == value.type_name();
  return value.is_number() && std::trunc(value.get<double>()) == value.get<double>();
}

bool IsMultipleOf(const json& number, const json& divisor) {
  if (number.is_number_integer() && divisor.is_number_integer()) {
    return number.get<int64_t>() % divisor.get<int64_t>() == 0;
  }
  const double quotient = number.get<double>() / divisor.get<double>();
  return std::abs(quotient - std::round(quotient)) <=
         4 * std::numeric_limits<double>::epsilon() * std::abs(quotient);
}

size_t CharactersIn(const std::string& text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0) != 0x80; });
}

// How many steps a pass over all of a value is worth.
size_t WeightOf(const json& value) {
  if (value.is_string()) return 1 + (value.get_ref<const std::string&>().size() / kBytesPerStep);
  size_t weight = 1;
  if (!value.is_structured()) return weight;
  for (const json& part : value) weight += WeightOf(part);
  return weight;
}

class Validator {
 public:
  Validator(const Schema& schema, bool as_properties)
      : schema_(schema), as_properties_(as_properties) {}

  absl::StatusOr<std::vector<Violation>> Run(const json& value) {
    Check(*schema_.root, value, "the schema");
    if (Spend(0)) return std::move(violations_);
    return Error(reasons::kLimitExceeded, "checking the schema takes more than ",
                 limits::kSchemaSteps, " steps, or goes more than ", kDeepestValidation,
                 " schemas deep; make it simpler");
  }

 private:
  bool Spend(size_t steps) { return (steps_ += steps) <= limits::kSchemaSteps; }

  void Fail(absl::string_view keyword, const json* setting = nullptr) {
    ++failures_;
    if (trials_ > 0 || violations_.size() == kMostViolations) return;
    violations_.push_back({Shorten(path_, limits::kKeyBytes),
                           setting == nullptr
                               ? std::string(keyword)
                               : absl::StrCat(keyword, ": ", Shorten(setting->dump(), 200))});
  }

  // Fails the keyword, if the schema has it and its setting does not pass `holds`.
  template <typename Test>
  void Require(const json& schema, const char* keyword, const Test& holds) {
    const json* setting = KeywordOf(schema, keyword);
    if (setting != nullptr && !holds(*setting)) Fail(keyword, setting);
  }

  void RequireSize(const json& schema, const char* least, const char* most, size_t size) {
    Require(schema, least, [size](const json& bound) { return bound.get<size_t>() <= size; });
    Require(schema, most, [size](const json& bound) { return bound.get<size_t>() >= size; });
  }

  // Whether it would pass, without counting anything against the value.
  bool Passes(const json& schema, const json& value) {
    const size_t before = failures_;
    ++trials_;
    Check(schema, value, "");
    --trials_;
    return std::exchange(failures_, before) == before;
  }

  template <typename Work>
  void Within(absl::string_view step, const Work& work) {
    const size_t length = path_.size();
    path_.append(step.data(), step.size());
    work();
    path_.resize(length);
  }

  template <typename Work>
  void AtKey(const std::string& key, const Work& work) {
    Within(path_.empty() ? key : "." + key, work);
  }

  bool Matches(const std::string& pattern, const std::string& text) {
    return Spend(1 + (text.size() / kBytesPerStep)) &&
           RE2::PartialMatch(text, *schema_.patterns.at(pattern));
  }

  // `via` is the keyword that led to the schema, for naming a `false` one.
  void Check(const json& schema, const json& value, absl::string_view via) {
    if (depth_ == kDeepestValidation) Spend(limits::kSchemaSteps);
    if (!Spend(1)) return;
    if (schema.is_boolean()) {
      if (schema == false) Fail(via, &schema);
      return;
    }
    ++depth_;
    const json* reference = KeywordOf(schema, "$ref");
    if (reference != nullptr)
      Check(*schema_.references.at(reference->get_ref<const std::string&>()), value, "$ref");
    if (reference == nullptr || !schema_.ref_hides_siblings) CheckKeywords(schema, value);
    --depth_;
  }

  void CheckKeywords(const json& schema, const json& value) {
    json typed;
    if (value.is_string()) {
      const auto& text = value.get_ref<const std::string&>();
      Spend(WeightOf(value));
      if (as_properties_) typed = TypedProperty(text);
      RequireSize(schema, "minLength", "maxLength", CharactersIn(text));
      Require(schema, "pattern", [&](const json& pattern) { return Matches(pattern, text); });
    }
    CheckKind(schema, value, typed);
    if (const json& number = typed.is_null() ? value : typed; number.is_number()) {
      CheckNumber(schema, number);
    }
    if (value.is_array()) CheckArray(schema, value);
    if (value.is_object()) CheckObject(schema, value);
    CheckCombinations(schema, value);
  }

  // `typed` is what else the value counts as, if anything.
  void CheckKind(const json& schema, const json& value, const json& typed) {
    const auto has_type = [&](const json& type) {
      // A program that reads a whole number does not take "1.0".
      const bool spells_it = type == "integer" ? typed.is_number_integer() : IsOfType(typed, type);
      return IsOfType(value, type) || (!typed.is_null() && spells_it);
    };
    const auto equals = [&](const json& other) {
      return Spend(WeightOf(other)) && (value == other || (!typed.is_null() && typed == other));
    };
    // Iterating over a lone text gives that text.
    Require(schema, "type",
            [&](const json& types) { return std::ranges::any_of(types, has_type); });
    Require(schema, "enum", [&](const json& all) { return std::ranges::any_of(all, equals); });
    Require(schema, "const", equals);
  }

  void CheckNumber(const json& schema, const json& number) {
    Require(schema, "minimum", [&](const json& bound) { return number >= bound; });
    Require(schema, "maximum", [&](const json& bound) { return number <= bound; });
    Require(schema, "exclusiveMinimum", [&](const json& bound) { return number > bound; });
    Require(schema, "exclusiveMaximum", [&](const json& bound) { return number < bound; });
    Require(schema, "multipleOf",
            [&](const json& divisor) { return IsMultipleOf(number, divisor); });
  }

  bool HasRepeats(const json& array) {
    if (!Spend(WeightOf(array))) return false;
    std::vector<const json*> items;
    for (const json& item : array) items.push_back(&item);
    std::ranges::sort(items, [](const json* a, const json* b) { return *a < *b; });
    return std::ranges::adjacent_find(
               items, [](const json* a, const json* b) { return *a == *b; }) != items.end();
  }

  void CheckArray(const json& schema, const json& array) {
    RequireSize(schema, "minItems", "maxItems", array.size());
    Require(schema, "uniqueItems",
            [&](const json& on) { return on == false || !HasRepeats(array); });

    const json* items = KeywordOf(schema, "items");
    const bool is_old_tuple = items != nullptr && items->is_array();
    const json* firsts = is_old_tuple ? items : KeywordOf(schema, "prefixItems");
    const char* keyword = is_old_tuple ? "additionalItems" : "items";
    const json* rest = KeywordOf(schema, keyword);
    for (size_t i = 0; i < array.size(); ++i) {
      const json* own = firsts != nullptr && i < firsts->size() ? &(*firsts)[i] : rest;
      if (own == nullptr || !Spend(0)) break;
      Within(absl::StrCat("[", i, "]"), [&] { Check(*own, array[i], keyword); });
    }

    const json* contains = KeywordOf(schema, "contains");
    if (contains == nullptr || !Spend(0)) return;
    const size_t count =
        std::ranges::count_if(array, [&](const json& item) { return Passes(*contains, item); });
    RequireSize(schema, "minContains", "maxContains", count);
    if (count == 0 && !schema.contains("minContains")) Fail("contains", contains);
  }

  void RequireKeys(const json& object, const json& keys, const std::string& rule) {
    if (!Spend(keys.size())) return;
    for (const json& key : keys) {
      if (!object.contains(key)) AtKey(key, [&] { Fail(rule); });
    }
  }

  void CheckObject(const json& schema, const json& object) {
    RequireSize(schema, "minProperties", "maxProperties", object.size());
    if (const json* keys = KeywordOf(schema, "required")) RequireKeys(object, *keys, "required");
    for (const char* keyword : {"dependencies", "dependentRequired", "dependentSchemas"}) {
      const json* dependencies = KeywordOf(schema, keyword);
      if (dependencies == nullptr || !Spend(dependencies->size())) continue;
      for (const auto& on : dependencies->items()) {
        if (!object.contains(on.key())) continue;
        if (on.value().is_array()) {
          RequireKeys(object, on.value(), "required with " + Quote(on.key()));
        } else {
          Check(on.value(), object, keyword);
        }
      }
    }
    if (!Spend(object.size())) return;
    for (const auto& member : object.items()) {
      AtKey(member.key(), [&] { CheckMember(schema, member.key(), member.value()); });
    }
  }

  void CheckMember(const json& schema, const std::string& key, const json& value) {
    Require(schema, "propertyNames", [&](const json& names) { return Passes(names, key); });
    const json* named = KeywordOf(schema, "properties");
    bool is_known = named != nullptr && named->contains(key);
    if (is_known) Check(named->at(key), value, "properties");
    if (const json* by_pattern = KeywordOf(schema, "patternProperties")) {
      for (const auto& pattern : by_pattern->items()) {
        if (!Matches(pattern.key(), key)) continue;
        is_known = true;
        Check(pattern.value(), value, "patternProperties");
      }
    }
    const json* others = KeywordOf(schema, "additionalProperties");
    if (!is_known && others != nullptr) Check(*others, value, "additionalProperties");
  }

  void CheckCombinations(const json& schema, const json& value) {
    const auto passes = [&](const json& one) { return Passes(one, value); };
    if (const json* all = KeywordOf(schema, "allOf")) {
      for (const json& one : *all) Check(one, value, "allOf");
    }
    Require(schema, "anyOf", [&](const json& any) { return std::ranges::any_of(any, passes); });
    Require(schema, "oneOf",
            [&](const json& any) { return std::ranges::count_if(any, passes) == 1; });
    Require(schema, "not", [&](const json& one) { return !passes(one); });
    if (const json* condition = KeywordOf(schema, "if")) {
      const char* keyword = passes(*condition) ? "then" : "else";
      if (const json* branch = KeywordOf(schema, keyword)) Check(*branch, value, keyword);
    }
  }

  const Schema& schema_;
  const bool as_properties_;
  std::vector<Violation> violations_;
  std::string path_;
  size_t failures_ = 0;
  size_t steps_ = 0;
  int trials_ = 0;
  int depth_ = 0;
};

}  // namespace

absl::StatusOr<std::vector<Violation>> Validate(const Schema& schema, const json& value,
                                                bool as_properties) {
  return Validator(schema, as_properties).Run(value);
}

}  // namespace serin::admin
