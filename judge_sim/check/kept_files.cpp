#include "judge_sim/check/kept_files.hpp"

#include <fcntl.h>

#include <chrono>
#include <map>
#include <mutex>

#include "judge_sim/build/compiler_inputs.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"

namespace pond {
namespace {

constexpr int64_t large_file_bytes = 256 << 10;

class SmallFiles {
 public:
  void add(const std::string& digest, std::string_view bytes) {
    const std::scoped_lock lock(mutex_);
    if (bytes.size() <= room_ && bytes_.emplace(digest, bytes).second) room_ -= bytes.size();
  }

  std::optional<TestText> find(const std::string& digest) {
    const std::scoped_lock lock(mutex_);
    const auto found = bytes_.find(digest);
    return found == bytes_.end() ? std::nullopt : std::optional(TestText(found->second));
  }

 private:
  std::mutex mutex_;
  std::map<std::string, std::string> bytes_;  // by digest
  size_t room_ = size_t{256} << 20;
};

SmallFiles& small_files() {
  static SmallFiles files;
  return files;
}

// A file that is read at most once, and only if its bytes are needed.
class LazyFile {
 public:
  LazyFile(fs::path file, Reading reading) : file_(std::move(file)), reading_(reading) {}

  int64_t size() const {
    std::error_code missing;
    const uintmax_t size = fs::file_size(file_, missing);
    return missing ? 0 : static_cast<int64_t>(size);
  }

  TestText& text() {
    if (!text_) text_ = reading_ == Reading::exactly ? TestText::exactly(file_) : TestText::from_file(file_);
    return *text_;
  }

  // A file that has only just changed could change again within the same tick of its stamp's clock.
  std::string digest() {
    const std::chrono::nanoseconds settled =
        std::chrono::system_clock::now().time_since_epoch() - std::chrono::seconds(2);
    const std::string stamp = stamp_of(file_, settled.count());
    if (size() < large_file_bytes || stamp == "unsure") return sha256(text().bytes());
    const char* const kind = reading_ == Reading::exactly ? "digest" : "digest as a test";
    const auto entry = cached(fingerprint({kind, file_, stamp}), [&](const fs::path& folder) {
      write_file(folder / "digest", sha256(text().bytes()));
      return true;
    });
    return read_file(*entry / "digest");
  }

  bool was_read() const { return text_.has_value(); }

 private:
  fs::path file_;
  Reading reading_;
  std::optional<TestText> text_;
};

std::string key_of_copy(const std::string& digest) { return fingerprint({"copy", digest}); }

}  // namespace

std::string digest_of_file(const fs::path& file, Reading reading) { return LazyFile(file, reading).digest(); }

std::string FileKeeper::keep(const fs::path& file, Reading reading) {
  LazyFile source(file, reading);
  const int64_t size = source.size();
  std::string digest = source.digest();
  if (size < large_file_bytes) {
    if (source.was_read()) small_files().add(digest, source.text().bytes());
  } else if (size <= room_ && !is_in_cache(file)) {
    room_ -= size;
    cached(key_of_copy(digest), [&](const fs::path& folder) {
      if (!source.was_read() && sha256(source.text().bytes()) != digest) return false;
      Fd::open(folder / bulk_file, O_WRONLY | O_CREAT)
          .write_all(source.text().bytes(), fmt::format("a copy of {} to the cache", display_path(file)));
      return true;
    });
  }
  return digest;
}

KeptFile kept_file(const fs::path& file, const std::string& digest, Reading reading) {
  LazyFile source(file, reading);
  if (digest.empty()) return {std::move(source.text())};
  if (auto text = small_files().find(digest)) return {std::move(*text)};
  if (is_in_cache(file)) return {std::move(source.text())};
  if (const auto entry = cached(key_of_copy(digest), [](const fs::path&) { return false; }))
    return {TestText::exactly(*entry / bulk_file), entry};
  if (!fs::exists(file) || sha256(source.text().bytes()) != digest)
    throw ToolError(
        "{} changed during the run, and its old bytes are gone, so there is no verdict; run it again",
        display_path(file));
  return {std::move(source.text())};
}

}  // namespace pond
