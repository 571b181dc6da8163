#include "tests/compat/yaml_generator.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

// NOLINTBEGIN(misc-no-recursion): three levels deep.
namespace serin::test {
namespace {

constexpr auto kWords =
    std::to_array({"a", "two words", "42", "true", "é中", "http://x:1/y", "a-b"});
constexpr auto kAwkward = std::to_array(
    {"NO",   "010", "a: b", "#x",  "x #y", " lead", "trail ",    "it's", "\"q\"", "[x], {y}", "*a",
     "null", "",    "a\\b", "- x", "@x",   "1\n2",  "1\n\n 2\n", "\tt",  "12:30", "---"});

class YamlGenerator {
 public:
  explicit YamlGenerator(std::mt19937& random)
      : random_(random), line_end_(OneIn(3) ? "\r\n" : "\n"), step_(OneIn(2) ? 2 : 4, ' ') {}

  GeneratedYaml Make() && {
    if (OneIn(4)) Put("---" + line_end_);
    BlockMapping("", "", 0);
    for (const char* profile : {"", "prod"}) {
      if (!OneIn(4)) continue;
      anchors_.clear();
      Put("---" + line_end_);
      if (*profile != '\0') Put("spring.config.activate.on-profile: prod" + line_end_);
      prefix_ = *profile == '\0' ? "" : "%prod.";
      BlockMapping("", "", 0);
    }
    const bool ends_in_block =
        !made_.values.empty() && made_.values.back().end == made_.text.size();
    if (OneIn(4) && !ends_in_block) made_.text.resize(made_.text.size() - line_end_.size());
    return std::move(made_);
  }

 private:
  struct Anchor {
    std::string key;
    // Its range in `values`.
    size_t first = 0;
    size_t last = 0;
  };

  bool OneIn(unsigned count) { return random_() % count == 0; }
  void Put(const std::string& text) { made_.text += text; }
  void EndLine() { Put((OneIn(4) ? absl::StrCat("  # note ", ++count_) : "") + line_end_); }
  std::string NewName() {
    return absl::StrCat(OneIn(8) ? "dotted" : "k", ++count_, OneIn(8) ? ".x" : "");
  }
  static std::string Inside(const std::string& key, const std::string& name) {
    return key.empty() ? name : key + "." + name;
  }

  void PutScalar(const std::string& key, const std::string& value, const std::string& written,
                 bool can_be_removed) {
    made_.keys[key] = value;
    made_.values.push_back({key, prefix_ + key, made_.text.size(),
                            made_.text.size() + written.size(), false, can_be_removed});
    Put(written);
  }

  void FlowValue(const std::string& key, int depth, bool can_be_removed) {
    if (depth < 3 && OneIn(4)) {
      FlowCollection(key, depth);
      return;
    }
    const std::string value = RandomText(random_);
    if (std::ranges::count(kWords, value) > 0 && value != "http://x:1/y" && !OneIn(3)) {
      PutScalar(key, value, value, can_be_removed);
      return;
    }
    const bool is_single = OneIn(2) && value.find('\n') == std::string::npos;
    PutScalar(
        key, value,
        is_single
            ? "'" + absl::StrReplaceAll(value, {{"'", "''"}}) + "'"
            : '"' + absl::StrReplaceAll(value, {{"\\", "\\\\"}, {"\"", "\\\""}, {"\n", "\\n"}}) +
                  '"',
        can_be_removed);
  }

  void FlowCollection(const std::string& key, int depth) {
    const bool is_list = OneIn(2);
    const size_t size = 1 + (random_() % 3);
    Put(is_list ? "[" : "{");
    for (size_t i = 0; i < size; ++i) {
      const std::string name = NewName();
      Put((i == 0 ? "" : ", ") + (is_list ? "" : name + ": "));
      FlowValue(is_list ? absl::StrCat(key, "[", i, "]") : Inside(key, name), depth + 1,
                !is_list && size > 1);
    }
    Put(is_list ? "]" : "}");
  }

  void BlockScalar(const std::string& key, const std::string& indent, bool can_be_removed) {
    const bool is_folded = OneIn(2);
    const bool is_stripped = OneIn(2);
    const std::string lines =
        absl::StrCat(line_end_, indent, step_, "one", line_end_, indent, step_, "# two", line_end_);
    PutScalar(key, absl::StrCat("one", is_folded ? " " : "\n", "# two", is_stripped ? "" : "\n"),
              absl::StrCat(is_folded ? ">" : "|", is_stripped ? "-" : "", lines), can_be_removed);
  }

  void Alias(const std::string& key) {
    const size_t index = random_() % anchors_.size();
    const Anchor& anchor = anchors_[index];
    const std::map<std::string, std::string> known = made_.keys;
    for (const auto& [other, value] : known) {
      const bool is_inside = other == anchor.key || other.starts_with(anchor.key + ".") ||
                             other.starts_with(anchor.key + "[");
      if (is_inside) made_.keys[key + other.substr(anchor.key.size())] = value;
    }
    for (size_t i = anchor.first; i < anchor.last; ++i) made_.values[i].is_shared = true;
    Put(absl::StrCat(" *a", anchor.first));
    EndLine();
  }

  // What follows a colon or a dash.
  void BlockValue(const std::string& key, const std::string& indent, int depth,
                  bool can_be_removed) {
    if (!anchors_.empty() && OneIn(8)) {
      Alias(key);
      return;
    }
    const size_t first = made_.values.size();
    const bool has_anchor = depth == 0 && OneIn(5);
    if (has_anchor) Put(absl::StrCat(" &a", first));
    if (depth < 3 && OneIn(3)) {
      EndLine();
      OneIn(2) ? BlockMapping(key, indent + step_, depth + 1)
               : BlockList(key, depth == 0 && OneIn(2) ? indent : indent + step_, depth + 1);
    } else if (Put(" "); OneIn(6)) {
      BlockScalar(key, indent, can_be_removed);
    } else {
      FlowValue(key, depth, can_be_removed);
      EndLine();
    }
    if (has_anchor && made_.values.size() > first)
      anchors_.push_back({key, first, made_.values.size()});
  }

  void BlockList(const std::string& key, const std::string& indent, int depth) {
    const size_t size = 1 + (random_() % 3);
    for (size_t i = 0; i < size; ++i) {
      const std::string item = absl::StrCat(key, "[", i, "]");
      Put(indent + "-");
      OneIn(3) ? BlockMapping(item, indent + "  ", depth + 1, /*after_dash=*/true)
               : BlockValue(item, indent, depth, false);
    }
  }

  void BlockMapping(const std::string& key, const std::string& indent, int depth,
                    bool after_dash = false) {
    const size_t size = 1 + (random_() % 4);
    for (size_t i = 0; i < size; ++i) {
      const bool starts_line = i > 0 || !after_dash;
      if (starts_line && OneIn(5)) Put(absl::StrCat(indent, "# about ", ++count_, line_end_));
      const std::string name = NewName();
      Put((starts_line ? indent : " ") + (OneIn(8) ? '"' + name + '"' : name) + ":");
      BlockValue(Inside(key, name), indent, depth, size > 1);
    }
  }

  std::mt19937& random_;
  const std::string line_end_;
  const std::string step_;
  GeneratedYaml made_;
  std::vector<Anchor> anchors_;
  std::string prefix_;
  int count_ = 0;
};

}  // namespace

GeneratedYaml GeneratedYaml::Make(std::mt19937& random) { return YamlGenerator(random).Make(); }

std::string RandomText(std::mt19937& random) {
  return random() % 2 == 0 ? kWords.at(random() % kWords.size())
                           : kAwkward.at(random() % kAwkward.size());
}

}  // namespace serin::test
// NOLINTEND(misc-no-recursion)
