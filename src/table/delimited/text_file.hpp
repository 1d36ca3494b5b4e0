#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "core/files.hpp"
#include "table/delimited/encoding.hpp"

namespace ostend::table {

/// A file or a pipe as UTF-8 text that can be read more than once.
class TextFile {
 public:
  /// With `rereads`, a pipe is copied to a private file as it is read.
  TextFile(File file, const std::string& encoding, bool rereads);

  const std::string& name() const { return name_; }

  /// Empty for UTF-8.
  const std::string& encoding() const { return encoding_; }

  /// Appends about `count` bytes, or what a pipe has ready. False at the end. Where the file's
  /// bytes are not of its encoding, it appends a byte that is not UTF-8 either. Throws an Error
  /// if the file has changed since it was opened.
  bool read(std::string& text, std::size_t count);

  /// The file's own bytes for the next `length` bytes of the text; null for UTF-8.
  std::unique_ptr<Original> take_original(std::size_t length);

  void rewind();

  /// From 0 to 1; 0 while a pipe's length is unknown.
  double share_read() const;

 private:
  File file_;
  std::string name_;
  std::string encoding_;
  std::optional<Decoder> decoder_;
  std::optional<File> spool_;
  long long origin_;  ///< Standard input may be a file that is already partly read.
  long long size_;
  std::string stamp_;
  std::size_t consumed_ = 0;
  std::string raw_;
};

}  // namespace ostend::table
