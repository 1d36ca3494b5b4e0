#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "sketch/language/unrolled.hpp"

namespace ostend::sketch {

/// A parsed model with its sets of hypers.
class Model {
 public:
  Model(SketchFile source, std::optional<SketchFile> hypers, Guard& guard);

  // The syntax points into the source.
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;

  const SketchFile& source() const { return source_; }
  const std::optional<SketchFile>& hypers() const { return hypers_; }

  /// Changes hypers of one set, and of the others that agree with it on them. So a size of the
  /// program changes for all batches, and a size that tests are meant to differ in does not.
  void change_hypers(const std::string& set, const std::map<std::string, std::int64_t>& changes);

  /// An empty name stands for the only set.
  std::shared_ptr<const UnrolledModel> unroll(const std::string& set, Guard& guard) const;

 private:
  std::string key_of(const std::string& set) const;
  Hypers find_set(const std::string& name) const;

  SketchFile source_;
  std::optional<SketchFile> hypers_;
  Syntax syntax_;
  std::map<std::string, Hypers> sets_;
};

}  // namespace ostend::sketch
