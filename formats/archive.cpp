#include "formats/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>

#include <algorithm>
#include <clocale>
#include <map>
#include <memory>

#include "formats/format.hpp"
#include "formats/problem_folder.hpp"
#include "support/error.hpp"
#include "support/fd.hpp"
#include "support/interrupt.hpp"

namespace pond {
namespace {

// libarchive gives names in the locale's encoding, and drops those that it cannot hold.
class Utf8Locale {
 public:
  Utf8Locale() = default;
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() {
    uselocale(before_);
    if (locale_) freelocale(locale_);
  }

 private:
  locale_t locale_ = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  locale_t before_ = uselocale(locale_);
};

bool leads_outside(const fs::path& path) {
  const fs::path normal = path.lexically_normal();
  return normal.is_absolute() || (!normal.empty() && *normal.begin() == "..");
}

// One pass over the entries, each of which is checked before it is given out.
class ZipReader {
 public:
  struct Entry {
    fs::path path;
    bool is_folder = false;
    fs::path link{};  // the target, if it is a symbolic link
    bool is_executable = false;
  };

  explicit ZipReader(const fs::path& zip) : name_(display_path(zip)) {
    archive_read_support_format_zip_seekable(archive_.get());
    if (archive_read_open_filename(archive_.get(), zip.c_str(), block_bytes) != ARCHIVE_OK) fail();
  }

  std::optional<Entry> next() {
    throw_if_interrupted();
    archive_entry* header = nullptr;
    const int status = archive_read_next_header(archive_.get(), &header);
    if (status == ARCHIVE_EOF) return std::nullopt;
    if (status < ARCHIVE_WARN || !archive_entry_pathname(header)) fail();
    std::string name = archive_entry_pathname(header);
    std::ranges::replace(name, '\\', '/');
    const char* const link = archive_entry_symlink(header);
    Entry entry{fs::path(name).lexically_normal(),
                archive_entry_filetype(header) == AE_IFDIR || name.ends_with('/'), link ? link : "",
                (archive_entry_perm(header) & S_IXUSR) != 0};
    if (leads_outside(entry.path)) throw InputError("{}: the path {} leads outside the archive", name_, name);
    if (link && leads_outside(entry.path.parent_path() / link)) refuse_link(entry);
    claim_name(entry);
    if (++entries_ > most_archive_entries)
      throw InputError("{} has more than {} entries", name_, most_archive_entries);
    count(stated_bytes_, archive_entry_size(header));
    return entry;
  }

  void copy_to(const fs::path& file, bool is_executable) {
    const Fd target = Fd::open(file, O_WRONLY | O_CREAT | O_TRUNC, is_executable ? 0777 : 0666);
    char block[block_bytes];
    while (const la_ssize_t size = archive_read_data(archive_.get(), block, sizeof block)) {
      throw_if_interrupted();
      if (size < 0) fail();
      count(read_bytes_, size);  // the table of contents may lie
      target.write_all({block, static_cast<size_t>(size)}, file.string());
    }
  }

  [[noreturn]] void refuse_link(const Entry& entry) const {
    throw InputError("{}: the link {} leads outside the archive, to {}", name_, entry.path.string(),
                     entry.link.string());
  }

 private:
  static constexpr size_t block_bytes = 1 << 16;

  // Tools differ in which of two entries of one name they keep. Only a folder may be listed again.
  void claim_name(const Entry& entry) {
    const fs::path name = entry.path.has_filename() ? entry.path : entry.path.parent_path();
    const auto [earlier, is_new] = is_folder_by_name_.emplace(name, entry.is_folder);
    if (!is_new && !(earlier->second && entry.is_folder))
      throw InputError("{} has two entries named {}; pack it again with only one", name_, name.string());
  }

  void count(int64_t& total, int64_t bytes) const {
    if (bytes < 0 || bytes > largest_unpacked_bytes - total)
      throw InputError(
          "{} unpacks to more than the limit of {} GB; if you trust it, unpack it and name the folder", name_,
          largest_unpacked_bytes >> 30);
    total += bytes;
  }

  [[noreturn]] void fail() const {
    const char* const cause = archive_error_string(archive_.get());
    throw InputError("cannot read {} as a zip file: {}", name_, cause ? cause : "it is damaged");
  }

  Utf8Locale locale_;
  std::string name_;
  std::unique_ptr<archive, decltype(&archive_read_free)> archive_{archive_read_new(), archive_read_free};
  std::map<std::string, bool> is_folder_by_name_;
  int64_t entries_ = 0;
  int64_t stated_bytes_ = 0;
  int64_t read_bytes_ = 0;
};

void write_entries(const fs::path& zip, const fs::path& root) {
  ZipReader reader(zip);
  std::vector<ZipReader::Entry> links;
  while (const auto entry = reader.next()) {
    fs::create_directories(root / (entry->is_folder ? entry->path : entry->path.parent_path()));
    if (!entry->link.empty()) {
      links.push_back(*entry);
    } else if (!entry->is_folder) {
      reader.copy_to(root / entry->path, entry->is_executable);
    }
  }
  // Links come last, when every folder is there, so that nothing is written through one. Each may stay inside
  // by its text and yet lead out through another.
  for (const auto& link : links) fs::create_symlink(link.link, root / link.path);
  for (const auto& link : links)
    if (!is_within(fs::weakly_canonical(root / link.path.parent_path() / link.link), root))
      reader.refuse_link(link);
}

}  // namespace

void unpack_zip(const fs::path& zip, const fs::path& folder) {
  for (ZipReader contents(zip); contents.next();) {
  }
  try {
    write_entries(zip, fs::canonical(folder));
  } catch (const fs::filesystem_error& error) {
    if (error.code() == std::errc::no_space_on_device) throw;
    throw InputError("cannot unpack {}: {}", display_path(zip), error.what());
  }
}

fs::path unwrapped(const fs::path& unpacked) {
  const auto entries = visible_entries(unpacked);
  const bool is_wrapper = entries.size() == 1 && fs::is_directory(fs::symlink_status(entries.front()));
  return is_wrapper && !describes_problem(unpacked) ? unwrapped(entries.front()) : unpacked;
}

}  // namespace pond
