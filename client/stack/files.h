#pragma once

#include "client/stack/descriptor.h"
#include "common/files/files.h"

namespace serin::stack {

using files::Exists;
using files::FileError;
using files::MakePrivateDirectory;
using files::MemoryFile;
using files::OpenFile;
using files::QuotePath;
using files::ReadFile;
using files::RenameDurably;
using files::TemporaryDirectory;
using files::WritePrivateFile;

}  // namespace serin::stack
