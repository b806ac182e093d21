#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace detport {

/// A file that appears whole or not at all. Bytes go to a file beside `path`, which replaces it on commit(); without
/// that, whatever was at `path` stays. Until then it has no name, so a kill leaves nothing behind. Errors name the
/// path.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  /// Puts the bytes on the disk, and returns a path at which they can be read, to check them before commit().
  const std::string& finish();
  void commit();

 private:
  [[noreturn]] void fail_with_errno() const;

  std::string path_;
  std::string pending_;    ///< Where this process can read the bytes.
  std::string temporary_;  ///< Their name in the folder, while they have one.
  std::FILE* stream_ = nullptr;
};

/// Writes one whole file through an OutputFile.
void write_file(const std::string& path, std::string_view bytes);

}  // namespace detport
