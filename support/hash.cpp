#include "support/hash.hpp"

#include <openssl/evp.h>

#include <memory>

#include "support/error.hpp"

namespace pond {
namespace {

std::string digest(const EVP_MD* method, const std::vector<std::string_view>& parts) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  unsigned char bytes[EVP_MAX_MD_SIZE];
  unsigned size = 0;
  bool good = EVP_DigestInit_ex(context.get(), method, nullptr);
  for (const auto part : parts) good = good && EVP_DigestUpdate(context.get(), part.data(), part.size());
  if (!good || !EVP_DigestFinal_ex(context.get(), bytes, &size)) throw ToolError("OpenSSL cannot hash");
  std::string hex;
  for (unsigned i = 0; i < size; ++i) hex += fmt::format("{:02x}", bytes[i]);
  return hex;
}

}  // namespace

std::string sha256(std::string_view bytes) { return digest(EVP_sha256(), {bytes}); }

std::string sha256_of_joined(const std::vector<std::string_view>& parts) {
  return digest(EVP_sha256(), parts);
}

std::string md5(std::string_view bytes) { return digest(EVP_md5(), {bytes}); }

std::string fingerprint(const std::vector<std::string>& fields) {
  std::string framed;
  for (const auto& field : fields) framed += fmt::format("{}:{}", field.size(), field);
  return sha256(framed);
}

}  // namespace pond
