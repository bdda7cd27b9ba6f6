// Files and folders that several of a user's processes write at once. Failure is a std::system_error.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace hone::base {

// Makes the folder if it is missing, and keeps other users out. One that they could have written to is refused.
void make_private_folder(const std::filesystem::path& folder);

// The most that this process may write to one file. Going past it would end a program that expects no such signal.
std::uintmax_t file_size_limit();

// Each write goes whole to the end of the file, whoever else appends to it.
class AppendedFile {
 public:
  explicit AppendedFile(const std::filesystem::path& path);
  AppendedFile(const AppendedFile&) = delete;
  AppendedFile& operator=(const AppendedFile&) = delete;
  ~AppendedFile();

  // False if the bytes did not all arrive.
  [[nodiscard]] bool append(std::string_view bytes) const;

 private:
  int descriptor_;
};

}  // namespace hone::base
