#pragma once

#include "admin-service/operations/imports/namespace_importer.h"

// Each also ends what an earlier import brought and `served` no longer has. A branch that was ended
// here stays ended.
namespace serin::admin::imports {

absl::Status ImportUnnamedBranch(Import& import, NamespaceImporter& parent,
                                 const v1::ImportedNamespace::Served& served);
absl::Status ImportNamedBranches(Import& import, NamespaceImporter& parent,
                                 const v1::ImportedNamespace::Served& served);

// Only ends them, for a namespace that otherwise stays as it is.
absl::Status EndRemovedNamedBranches(Import& import, NamespaceImporter& parent,
                                     const v1::ImportedNamespace::Served& served);

}  // namespace serin::admin::imports
