#pragma once

#include "common/apollo/json.h"
#include "serin/v1/catalog.pb.h"

namespace serin::apollo {

// Reads Apollo's JSON for an app, except its id.
inline v1::App AppIn(ObjectReader& fields) {
  v1::App app;
  app.set_display_name(fields.Text("name"));
  app.set_organization_id(fields.Text("orgId"));
  app.set_organization_name(fields.Text("orgName"));
  app.set_contact_name(fields.Text("ownerName"));
  app.set_contact_email(fields.Text("ownerEmail"));
  return app;
}

}  // namespace serin::apollo
