#include "workflow/online/login.hpp"

#include "cli/command.hpp"
#include "cli/flags.hpp"
#include "cli/prompt.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

std::string logged_in_text(const LoggedIn& login) {
  return printable(fmt::format("Logged in to {} as {}. The session {} is in {}\n", login.site, login.account,
                               login.secret_kind, login.file.string()));
}

Json logged_in_json(const LoggedIn& login) {
  return Json::object(
      {{"node", Json()}, {"site", login.site}, {"account", login.account}, {"file", login.file.string()}});
}

class LoginCommand : public Command {
 public:
  void declare(Options& options) override {
    options.optional_argument("ACCOUNT", request_.name,
                              "Your name on duck.ac, or e-mail address on Library Checker. The password is "
                              "asked for, or read from stdin");
    options.text("-u,--user", "ACCOUNT", request_.name, "The same as ACCOUNT");
    options.flag("--cookie", cookie_,
                 "Ask for a browser's sessionid cookie in place of the password (duck.ac)");
    options.flag("--token", token_, "Ask for a browser's token in place of the password (Library Checker)");
    options.text("--profile", "NAME", request_.profile, "The judge");
    declare_flags(options, request_.site);
  }

  Outcome run(Workspace& workspace) override {
    if (cookie_ && token_) throw InputError("give --cookie or --token, not both");
    if (cookie_ || token_) request_.browser_secret = cookie_ ? "cookie" : "token";
    return present(log_in(workspace, request_), logged_in_text, logged_in_json);
  }

 private:
  LoginRequest request_{.ask = ask, .ask_secret = ask_secret};
  bool cookie_ = false;
  bool token_ = false;
};

const Registration<LoginCommand> login_registration({"login", Group::online, "Log in to an online judge",
                                                     "pond login alice"});

}  // namespace
}  // namespace pond
