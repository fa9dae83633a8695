// Library Checker's logins are Firebase's. These are the two calls of Firebase Auth's REST API that pond
// needs. Where they go, and with which key, comes from the profile. Firebase's no is a Refusal.
#pragma once

#include <string>

#include "model/site.hpp"
#include "remote/http.hpp"
#include "remote/session.hpp"

namespace pond::remote::yosupo {

struct Firebase {
  SignIn service;
  Pace pace;
  std::string referer;  // a web key may be restricted to requests from its own site

  // `name` is an e-mail address, or the name of an account that has none. The session has no account yet:
  // only the judge knows its name.
  Session sign_in(const std::string& name, const std::string& password) const;

  // The session with a fresh token.
  Session renewed(const Session& session) const;
};

}  // namespace pond::remote::yosupo
