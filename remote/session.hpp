// Logins, one file for each site under $XDG_CONFIG_HOME/pond/sessions. A password is never kept.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace pond::remote {

struct Session {
  std::string account;
  std::string cookie;  // the value of `sessionid`
};

std::optional<Session> load_session(const std::string& site);
// Returns the file, which only its owner can read.
std::filesystem::path save_session(const std::string& site, const Session& session);

// The session's value in "sessionid=VALUE; other=...", or in "VALUE" alone. It is "" if there is none, or if
// it holds anything that could end a header.
std::string session_in(std::string_view cookies);

}  // namespace pond::remote
