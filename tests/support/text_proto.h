#pragma once

#include <stdexcept>
#include <string>

#include "google/protobuf/text_format.h"

namespace serin::test {

// const auto rule = Proto<v1::Rule>("labels: 'canary' percent: 10");
template <typename Message>
Message Proto(const std::string& text) {
  Message message;
  if (!google::protobuf::TextFormat::ParseFromString(text, &message)) {
    throw std::invalid_argument("not a " + message.GetTypeName() + ": " + text);
  }
  return message;
}

}  // namespace serin::test
