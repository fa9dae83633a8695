#include "support/base64.hpp"

#include <openssl/evp.h>

#include <algorithm>

namespace pond {

std::string from_base64(std::string_view text) {
  std::string bytes(text.size(), '\0');
  const int size =
      EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                      reinterpret_cast<const unsigned char*>(text.data()), static_cast<int>(text.size()));
  const auto padding = std::ranges::count(text, '=');  // it is decoded as zeros
  bytes.resize(std::max<ptrdiff_t>(size - padding, 0));
  return bytes;
}

}  // namespace pond
