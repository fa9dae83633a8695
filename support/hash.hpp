#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pond {

// Digests, in lower-case hex.
std::string sha256(std::string_view bytes);
std::string sha256_of_joined(const std::vector<std::string_view>& parts);
std::string md5(std::string_view bytes);

// A digest of the list itself: moving a byte from one field to the next changes it.
std::string fingerprint(const std::vector<std::string>& fields);

}  // namespace pond
