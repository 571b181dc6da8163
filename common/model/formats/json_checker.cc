#include <sstream>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "nlohmann/json.hpp"

#include "common/base/quote.h"
#include "common/model/formats/checkers.h"
#include "common/model/limits.h"

namespace serin {
namespace {

// The library's explanation, without its own position and without the last token, which may be
// huge or secret.
std::string JsonProblem(const nlohmann::json::exception& error, const std::string& last_token) {
  constexpr int kNumberOverflow = 406;
  if (error.id == kNumberOverflow) return "the number is too large";
  absl::string_view problem = error.what();
  constexpr absl::string_view kLeadEnd = " - ";
  if (const size_t lead = problem.find(kLeadEnd); lead != absl::string_view::npos) {
    problem.remove_prefix(lead + kLeadEnd.size());
  }
  return absl::StrReplaceAll(problem, {{absl::StrCat("; last read: '", last_token, "'"), ""}});
}

// Names the two slips that people make most, given the text up to the character that was refused.
absl::string_view JsonHint(absl::string_view read) {
  if (absl::ConsumeSuffix(&read, "/") || absl::ConsumeSuffix(&read, "#")) {
    return "; JSON has no comments";
  }
  const bool closes = absl::ConsumeSuffix(&read, "}") || absl::ConsumeSuffix(&read, "]");
  const bool follows_comma = absl::EndsWith(absl::StripTrailingAsciiWhitespace(read), ",");
  return closes && follows_comma ? "; remove the comma before it" : "";
}

class JsonChecker final : public nlohmann::json_sax<nlohmann::json> {
 public:
  JsonChecker(absl::string_view text, Warnings& warnings)
      : text_(text), input_(std::string(text)), warnings_(warnings) {}

  absl::Status Run() {
    nlohmann::json::sax_parse(input_, this);
    return status_;
  }

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }

  bool start_object(size_t /*size*/) override { return Open(); }
  bool start_array(size_t /*size*/) override { return Open(); }
  bool end_object() override { return Close(); }
  bool end_array() override { return Close(); }

  bool key(string_t& key) override {
    if (keys_by_level_.back().insert(key).second) return true;
    warnings_.Add([&] {
      return absl::StrCat("line ", LastRead().line, ": key ", Quote(key),
                          " is repeated in its object; most readers keep the last value");
    });
    return true;
  }

  bool parse_error(size_t bytes_read, const std::string& last_token,
                   const nlohmann::json::exception& error) override {
    std::string problem = JsonProblem(error, last_token);
    const std::string character =
        NameOfCharacter(text_.substr(std::min(bytes_read - 1, text_.size())));
    if (absl::StartsWith(problem, "invalid literal") && !character.empty()) {
      absl::StrAppend(&problem, " at ", character);
    }
    status_ = SyntaxError(Format::kJson, PositionAt(text_, bytes_read - 1),
                          absl::StrCat(problem, JsonHint(text_.substr(0, bytes_read))));
    return false;
  }

 private:
  bool Open() {
    keys_by_level_.emplace_back();
    if (keys_by_level_.size() > limits::kNestingDepth) status_ = NestedTooDeep(LastRead());
    return status_.ok();
  }

  bool Close() {
    keys_by_level_.pop_back();
    return true;
  }

  Position LastRead() { return PositionAt(text_, static_cast<size_t>(input_.tellg()) - 1); }

  absl::string_view text_;
  // SAX events carry no position, but a stream knows how far it has been read.
  std::istringstream input_;
  Warnings& warnings_;
  std::vector<absl::flat_hash_set<std::string>> keys_by_level_;
  absl::Status status_;
};

}  // namespace

absl::Status CheckJson(absl::string_view text, Warnings& warnings) {
  return JsonChecker(text, warnings).Run();
}

}  // namespace serin
