// Logging in to an online judge, and keeping the session.
#pragma once

#include <string>

#include "workflow/online/online.hpp"
#include "workspace/workspace.hpp"

namespace pond {

struct LoginRequest {
  std::string name;            // asked for if it is empty
  std::string browser_secret;  // "cookie" or "token" to take over a browser's login; empty for a password
  std::string profile;
  SiteOptions site;
  Ask ask;
  Ask ask_secret;
};

struct LoggedIn {
  std::string site;
  std::string account;
  std::string secret_kind;
  fs::path file;
};

LoggedIn log_in(const Workspace& workspace, const LoginRequest& request);

}  // namespace pond
