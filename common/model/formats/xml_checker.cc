// Expat declares its limits on entity expansion only to those who say that it has DTD support.
#define XML_DTD 1
#include <expat.h>

#include <algorithm>
#include <memory>
#include <new>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/formats/checkers.h"
#include "common/model/limits.h"

namespace serin {
namespace {

// Expat recurses along a chain of entities, and visits every declared attribute at each element.
constexpr size_t kMostDtdDeclarations = 256;
// The text and all that its entities add to it.
constexpr size_t kMostExpandedBytes = 2 * limits::kNamespaceBytes;

// Expat loads an external entity or DTD only through a handler, and this class sets none.
class XmlChecker {
 public:
  XmlChecker(absl::string_view text, Warnings& warnings) : text_(text), warnings_(warnings) {
    if (parser_ == nullptr) throw std::bad_alloc();
    XML_Parser parser = parser_.get();
    XML_SetUserData(parser, this);
    XML_SetBillionLaughsAttackProtectionActivationThreshold(parser, kMostExpandedBytes);
    XML_SetBillionLaughsAttackProtectionMaximumAmplification(parser, 1.0F);
    XML_SetXmlDeclHandler(parser, [](void* self, const char*, const char* encoding, int) {
      if (encoding != nullptr) From(self).OnDeclaredEncoding(encoding);
    });
    XML_SetStartElementHandler(parser, [](void* self, auto...) { From(self).OnElementStart(); });
    XML_SetEndElementHandler(parser, [](void* self, auto...) { --From(self).depth_; });
    XML_SetEntityDeclHandler(parser, [](void* self, auto...) { From(self).OnDtdDeclaration(); });
    XML_SetAttlistDeclHandler(parser, [](void* self, auto...) { From(self).OnDtdDeclaration(); });
  }

  absl::Status Run() {
    const auto size = static_cast<int>(text_.size());
    if (XML_Parse(parser_.get(), text_.data(), size, XML_TRUE) == XML_STATUS_OK) {
      return absl::OkStatus();
    }
    const XML_Error error = XML_GetErrorCode(parser_.get());
    if (!stopped_by_.ok()) return stopped_by_;
    if (error == XML_ERROR_AMPLIFICATION_LIMIT_BREACH) {
      return Error(reasons::kLimitExceeded, Here().str(),
                   ": XML entities expand too far: the limit is ",
                   kMostExpandedBytes / limits::kMiB, " MiB");
    }
    // Expat says "no element found" also of a text that ends inside one.
    const bool unclosed = error == XML_ERROR_NO_ELEMENTS && depth_ > 0;
    std::string problem = unclosed ? "an element is not closed" : XML_ErrorString(error);
    const std::string character = NameOfCharacter(text_.substr(OffsetAt(text_, Here())));
    if (error == XML_ERROR_INVALID_TOKEN && !character.empty())
      absl::StrAppend(&problem, " at ", character);
    return SyntaxError(Format::kXml, Here(), problem);
  }

 private:
  static XmlChecker& From(void* self) { return *static_cast<XmlChecker*>(self); }

  void OnDeclaredEncoding(absl::string_view encoding) {
    if (absl::EqualsIgnoreCase(encoding, "UTF-8") || absl::EqualsIgnoreCase(encoding, "UTF8")) {
      return;
    }
    // ASCII reads the same in nearly every encoding.
    if (std::ranges::all_of(text_, absl::ascii_isascii)) return;
    warnings_.Add([encoding] {
      return absl::StrCat("line 1: the declaration names the encoding ", Quote(encoding, 40),
                          ", but the text is kept and served as UTF-8; declare UTF-8 so that "
                          "readers decode it rightly");
    });
  }

  void OnElementStart() {
    if (++depth_ > limits::kNestingDepth) Stop(NestedTooDeep(Here()));
  }

  void OnDtdDeclaration() {
    const absl::Status count = limits::CheckCount("entities and attributes declared in the DTD",
                                                  ++dtd_declarations_, kMostDtdDeclarations);
    if (!count.ok()) Stop(Prefixed(Here().str(), count));
  }

  void Stop(const absl::Status& status) {
    stopped_by_.Update(status);
    XML_StopParser(parser_.get(), /*resumable=*/XML_FALSE);
  }

  Position Here() const {
    return {.line = XML_GetCurrentLineNumber(parser_.get()),
            .column = XML_GetCurrentColumnNumber(parser_.get()) + 1};
  }

  absl::string_view text_;
  Warnings& warnings_;
  // An encoding given here overrides the declaration's.
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser_{XML_ParserCreate("UTF-8"),
                                                                  XML_ParserFree};
  size_t depth_ = 0;
  size_t dtd_declarations_ = 0;
  absl::Status stopped_by_;
};

}  // namespace

absl::Status CheckXml(absl::string_view text, Warnings& warnings) {
  return XmlChecker(text, warnings).Run();
}

}  // namespace serin
