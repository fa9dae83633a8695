#include "tests/helpers/packages.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <memory>

#include "support/error.hpp"

namespace pond::test {

fs::path write_files(const Playground& playground, const fs::path& folder, const Files& files) {
  for (const auto& [name, text] : files) playground.write(folder / name, text);
  return playground / folder;
}

void write_zip(const fs::path& zip, const std::vector<ZipEntry>& entries) {
  const std::unique_ptr<archive, decltype(&archive_write_free)> writer(archive_write_new(),
                                                                       archive_write_free);
  archive_write_set_format_zip(writer.get());
  REQUIRE(archive_write_open_filename(writer.get(), zip.c_str()) == ARCHIVE_OK);
  for (const ZipEntry& entry : entries) {
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> header(archive_entry_new(),
                                                                               archive_entry_free);
    archive_entry_set_pathname(header.get(), entry.path.c_str());
    archive_entry_set_mode(header.get(), (entry.link.empty() ? AE_IFREG : AE_IFLNK) | entry.mode);
    archive_entry_set_size(header.get(), std::ssize(entry.bytes));
    if (!entry.link.empty()) archive_entry_set_symlink(header.get(), entry.link.c_str());
    REQUIRE(archive_write_header(writer.get(), header.get()) == ARCHIVE_OK);
    archive_write_data(writer.get(), entry.bytes.data(), entry.bytes.size());
  }
}

void zip_folder(const fs::path& zip, const fs::path& folder) {
  std::vector<ZipEntry> entries;
  for (const auto& file : fs::recursive_directory_iterator(folder))
    if (file.is_regular_file())
      entries.push_back({file.path().lexically_relative(folder.parent_path()), read_file(file)});
  write_zip(zip, entries);
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

std::string adding_program(const std::string& expression) {
  return "#include <stdio.h>\nint main() { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", " +
         expression + "); }\n";
}

}  // namespace pond::test
