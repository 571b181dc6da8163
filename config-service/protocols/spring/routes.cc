#include "config-service/protocols/spring/routes.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <utility>
#include <vector>

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "config-service/protocols/spring/answers.h"
#include "config-service/protocols/spring/question.h"
#include "config-service/protocols/spring/search.h"
#include "config-service/protocols/spring/sources.h"

namespace serin::config::spring {
namespace {

// One request. The files say which profiles are active, and so which other files count. So it
// surveys them first, and then fetches all that the answer is made of, at one revision.
class Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  Exchange(Delivery& delivery, Question question, std::shared_ptr<http::Reply> reply)
      : delivery_(delivery), question_(std::move(question)), reply_(std::move(reply)) {}

  void Start() {
    FetchManyRequest survey =
        RequestFor({}, wants_file() ? FilesToTry(question_) : std::vector<Id>());
    survey.requester.tracked = false;
    Fetch(std::move(survey), &Exchange::OnSurvey);
  }

 private:
  using Step = absl::Status (Exchange::*)(const ViewsById&);

  bool wants_file() const { return question_.form == Question::Form::kFile; }
  bool needs_sources() const { return !wants_file() || question_.resolves_placeholders; }

  FetchManyRequest RequestFor(const Profiles& profiles, std::vector<Id> namespaces) const {
    if (needs_sources())
      std::ranges::move(NamespacesToTry(question_, profiles), std::back_inserter(namespaces));
    return {question_.requester, std::move(namespaces), question_.names};
  }

  void Fetch(FetchManyRequest request, Step next) {
    delivery_.FetchMany(std::move(request), kNothingSeen,
                        [self = shared_from_this(), next](const absl::StatusOr<ViewsById>& views) {
                          const absl::Status status =
                              views.ok() ? (*self.*next)(*views) : views.status();
                          if (!status.ok()) self->reply_->Send(Failure(status));
                        });
  }

  absl::Status OnSurvey(const ViewsById& views) {
    ASSIGN_OR_RETURN(profiles_, ActiveProfiles(question_, views));
    std::vector<Id> files;
    if (wants_file()) {
      files = FilesToTry(question_);
      std::erase_if(files, [&views](const Id& ns) { return !views.contains(ns); });
      if (files.empty()) return NoSuchFile();
      files.resize(1);
      file_ = files.front();
    }
    FetchManyRequest request = RequestFor(profiles_, std::move(files));
    request.check = std::bind_front(&Exchange::Check, this);
    Fetch(std::move(request), &Exchange::OnViews);
    return absl::OkStatus();
  }

  absl::Status NoSuchFile() const {
    return Error(reasons::kNotPublished, "nothing has been published for the file ",
                 Quote(question_.file), " of app ", Quote(question_.requester.client.app.str()));
  }

  absl::Status Check(const ViewsById& views) const {
    if (!wants_file()) {
      RETURN_IF_ERROR(CheckNamesAreFound(question_, profiles_, views));
    } else if (!views.contains(file_)) {
      return NoSuchFile();
    }
    return CheckLabelIsFound(question_, views);
  }

  absl::StatusOr<http::Response> Answer(const ViewsById& views) const {
    ASSIGN_OR_RETURN(const Sources sources, SourcesFor(question_, profiles_, views));
    if (question_.asks_for_environment()) return AsEnvironment(question_, sources);
    if (wants_file()) return AsPlainFile(question_, *views.at(file_), sources);
    return AsMergedFile(question_, sources);
  }

  absl::Status OnViews(const ViewsById& views) {
    ASSIGN_OR_RETURN(http::Response response, Answer(views));
    response.while_sending = [&delivery = delivery_,
                              bytes = response.body.size()](auto disconnect) {
      return delivery.SendingUnshared(bytes, std::move(disconnect));
    };
    reply_->Send(std::move(response));
    return absl::OkStatus();
  }

  Delivery& delivery_;
  const Question question_;
  const std::shared_ptr<http::Reply> reply_;
  // What the survey found.
  Profiles profiles_;
  Id file_;
};

}  // namespace

bool Routes::Owns(absl::string_view path) {
  path.remove_prefix(std::min(path.find_first_not_of('/'), path.size()));
  return path.substr(0, path.find('/')) == "spring";
}

void Routes::Handle(const http::Request& request, const std::shared_ptr<http::Reply>& reply) {
  if (request.method != "GET" && request.method != "HEAD") {
    http::Response refusal = Failure(405, "use GET");
    refusal.headers.emplace_back("Allow", "GET, HEAD");
    reply->Send(std::move(refusal));
  } else if (absl::StatusOr<Question> question = Question::Of(request); !question.ok()) {
    reply->Send(Failure(question.status()));
  } else {
    std::make_shared<Exchange>(delivery_, *std::move(question), reply)->Start();
  }
}

}  // namespace serin::config::spring
