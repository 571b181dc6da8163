#include "tests/e2e/workloads/route_check.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace serin::test {
namespace {

using kube::ItemWith;
using kube::LabelsAt;
using kube::ListAt;
using kube::TextAt;

struct Objects {
  kube::Json virtual_services;
  kube::Json rules;
  kube::Json services;
  kube::Json pods;
};

// Empty if there is none.
std::string FaultOf(const kube::Json& destination, const Objects& objects) {
  const std::string host = TextAt(destination, "destination.host");
  const std::string service = host.substr(0, host.find('.'));
  const std::string name = TextAt(destination, "destination.subset");
  const kube::Json& rule = ItemWith(objects.rules, "items", "metadata.name", service);
  const kube::Json& subset = ItemWith(rule, "spec.subsets", "name", name);
  if (subset.is_null()) return absl::StrCat(service, " has no ", name);
  if (destination.value("weight", 100) == 0) return "";

  kube::Labels selector =
      LabelsAt(ItemWith(objects.services, "items", "metadata.name", service), "spec.selector");
  if (selector.empty()) return "there is no Service " + service;
  selector.merge(LabelsAt(subset, "labels"));
  const bool is_served =
      std::ranges::any_of(ListAt(objects.pods, "items"), [&](const kube::Json& pod) {
        return std::ranges::includes(LabelsAt(pod, "metadata.labels"), selector) &&
               !kube::IsTerminating(pod) &&
               TextAt(ItemWith(pod, "status.conditions", "type", "Ready"), "status") == "True";
      });
  return is_served ? "" : absl::StrCat(name, " of ", service, " has no ready pod");
}

void AddFaultsOf(const kube::Json& entry, const Objects& objects,
                 std::vector<std::string>& faults) {
  int sum = 0;
  for (const kube::Json& destination : ListAt(entry, "route")) {
    sum += destination.value("weight", 100);
    if (TextAt(destination, "destination.subset").empty()) continue;
    if (std::string fault = FaultOf(destination, objects); !fault.empty()) faults.push_back(fault);
  }
  if (sum != 100)
    faults.push_back(absl::StrCat("the weights of ", TextAt(entry, "name"), " sum to ", sum));
}

}  // namespace

std::vector<std::string> RouteFaultsIn(ControlPlane& plane, const std::string& ns) {
  const std::string istio = "/apis/networking.istio.io/v1/namespaces/" + ns;
  const std::string core = "/api/v1/namespaces/" + ns;
  // In this order, one safe write for another app in between cannot look like a fault.
  const Objects objects{plane.Call("GET", istio + "/virtualservices"),
                        plane.Call("GET", istio + "/destinationrules"),
                        plane.Call("GET", core + "/services"), plane.Call("GET", core + "/pods")};
  std::vector<std::string> faults;
  if (objects.virtual_services.is_null())
    faults.emplace_back("the VirtualServices cannot be listed");
  for (const kube::Json& service : ListAt(objects.virtual_services, "items")) {
    for (const kube::Json& entry : ListAt(service, "spec.http"))
      AddFaultsOf(entry, objects, faults);
  }
  return faults;
}

}  // namespace serin::test
