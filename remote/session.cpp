#include "remote/session.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace pond::remote {
namespace {

fs::path session_file(const std::string& site) {
  return xdg_folder("XDG_CONFIG_HOME", ".config") / "pond/sessions" / (sha256(site).substr(0, 16) + ".json");
}

}  // namespace

std::optional<Session> load_session(const std::string& site) {
  const fs::path file = session_file(site);
  if (!fs::exists(file)) return std::nullopt;
  const Json json = Json::parse(read_file(file)).value_or(Json());
  Session session{json["account"].text().value_or(""), session_in(json["cookie"].text().value_or(""))};
  if (session.account.empty() || session.cookie.empty())
    throw InputError("the login in {} cannot be read; run `pond login` again", file.string());
  return session;
}

fs::path save_session(const std::string& site, const Session& session) {
  const fs::path file = session_file(site);
  fs::create_directories(file.parent_path());
  fs::permissions(file.parent_path(), fs::perms::owner_all);
  write_file(file,
             Json::object({{"site", site}, {"account", session.account}, {"cookie", session.cookie}}).dump(),
             0600);
  return file;
}

std::string session_in(std::string_view cookies) {
  constexpr std::string_view name = "sessionid=";
  std::string_view value = trim(without_bom(cookies));
  if (lower(value).starts_with("cookie:")) value.remove_prefix(value.find(':') + 1);
  const auto pairs = split(value, ';');
  const auto named = std::ranges::find_if(pairs, [&](auto pair) { return trim(pair).starts_with(name); });
  value = named == pairs.end() ? trim(value) : trim(*named).substr(name.size());
  const bool plain =
      std::ranges::all_of(value, [](unsigned char c) { return c > ' ' && c < 0x7F && c != ';'; });
  return plain && value != "\"\"" ? std::string(value) : "";
}

}  // namespace pond::remote
