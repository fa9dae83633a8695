#include "formats/open_package.hpp"

#include <utility>

#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

thread_local OpenPackage* open_package = nullptr;

}  // namespace

OpenPackage::OpenPackage(Reach reach) : reach_(std::move(reach)), outer_(std::exchange(open_package, this)) {}

OpenPackage::~OpenPackage() { open_package = outer_; }

void OpenPackage::require(const fs::path& path) {
  if (!open_package) return;
  throw_if_interrupted();
  open_package->reach_.require(path);
}

std::optional<fs::path> OpenPackage::find_in_any_case(const fs::path& folder, const std::string& name) {
  Listing unkept;
  Listing& listing = open_package ? open_package->listings_[folder] : unkept;
  if (listing.empty())
    for (const fs::path& entry : entries_of(folder)) listing.emplace(lower(entry.filename().string()), entry);
  const auto found = listing.find(lower(name));
  return found == listing.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace pond
