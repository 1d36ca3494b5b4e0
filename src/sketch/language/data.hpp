// The data file: batches of instances, which become examples once the model gives them a meaning.
#pragma once

#include <string>
#include <vector>

#include "sketch/language/document.hpp"
#include "sketch/language/unrolled.hpp"

namespace ostend::sketch {

struct Batch {
  std::string name = "train";
  std::string hypers;  ///< The name of a set, or empty.
  std::vector<const Document::Item*> instances;
};

/// A list of batches, or just one. A list of instances, or just one, is a batch too.
std::vector<Batch> read_batches(const Document& data);

/// The batch of that name; for no name, "train" or the only one.
const Batch& choose_batch(const Document& data, const std::vector<Batch>& batches,
                          const std::string& name, std::vector<std::string>& warnings);

/// An example of inputs that are all 0, and outputs that are all free.
Example blank_example(const UnrolledModel& unrolled);

std::vector<Example> read_examples(const Document& data, const Batch& batch,
                                   const UnrolledModel& unrolled, Guard& guard,
                                   std::vector<std::string>* warnings = nullptr);

}  // namespace ostend::sketch
