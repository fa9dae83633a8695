// What the workflows that talk to an online judge share.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "model/profile.hpp"
#include "remote/online_judge.hpp"

namespace pond {

struct SiteOptions {
  std::string site;
  std::optional<int64_t> timeout_ns;
  std::optional<int64_t> pause_ns;
};

// Puts a question to the user. The answer is unset if there is nobody to give one.
using Ask = std::function<std::optional<std::string>(std::string_view prompt)>;

// The profile's judge, at --site or else at its own URL, without a session. It makes no request.
std::unique_ptr<remote::OnlineJudge> judge_at(const Profile& profile, const SiteOptions& options);

}  // namespace pond
