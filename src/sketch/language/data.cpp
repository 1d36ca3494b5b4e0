#include "sketch/language/data.hpp"

#include <absl/strings/str_cat.h>
#include <fmt/core.h>

#include <algorithm>

#include "core/messages.hpp"
#include "ostend/error.hpp"

namespace ostend::sketch {
namespace {

using Item = Document::Item;
using Kind = Document::Kind;

bool is_batch(const Document& data, const Item& item) {
  return data.find(item, "instances") != nullptr || data.find(item, "batch_name") != nullptr;
}

void add_instance(const Document& data, const Item& item, Batch& batch) {
  batch.instances.push_back(
      &data.expect(item, Kind::object, "an instance, such as {\"x\": 1, \"y\": [0, 2]}"));
}

Batch read_batch(const Document& data, const Item& item, bool alone) {
  const Item* instances = data.find(item, "instances");
  if (instances == nullptr) fail_at(data.file(), item.at, "expected a batch with \"instances\"");
  Batch batch;
  if (const Item* name = data.find(item, "batch_name")) {
    batch.name = data.text(data.expect(*name, Kind::text, "the batch's name in quotes"));
  } else if (!alone) {
    fail_at(data.file(), item.at, "one of several batches needs a \"batch_name\"");
  }
  if (const Item* set = data.find(item, "hypers"); set != nullptr && set->kind != Kind::null) {
    batch.hypers = data.text(data.expect(*set, Kind::text, "the name of a set of hypers"));
  }
  data.for_each_in(data.expect(*instances, Kind::list, "a list of instances"),
                   [&](const Item& instance) { add_instance(data, instance, batch); });
  return batch;
}

class ExampleReader {
 public:
  ExampleReader(const Document& data, const UnrolledModel& unrolled, Guard& guard)
      : data_(data), unrolled_(unrolled), guard_(guard) {
    for (const Node& node : unrolled.graph.nodes) {
      if (node.op == Op::input) inputs_read_.push_back(node.detail);
    }
  }

  /// About the first Input that the model reads and an instance lacks; empty if there is none.
  std::string warning;

  Example read(const Item& instance) {
    guard_.claim((unrolled_.inputs.size() + unrolled_.outputs.size()) * sizeof(Value) +
                 2 * sizeof(Example));
    example_ = blank_example(unrolled_);
    std::ranges::fill(example_.inputs, no_value);
    data_.for_each_in(instance, [&](const Item& member) {
      name_ = data_.key(member);
      read_value(member, member);
    });
    for (const std::uint32_t input : inputs_read_) {
      if (example_.inputs[input] != no_value || !warning.empty()) continue;
      warning = point_at(data_.file(), instance.at,
                         fmt::format("warning: this instance gives no {}, which is taken as 0",
                                     quote(unrolled_.inputs[input].name)));
    }
    std::ranges::replace(example_.inputs, no_value, Value{0});
    return std::move(example_);
  }

 private:
  void read_value(const Item& item, const Item& member) {
    guard_.tick(8);
    if (item.kind == Kind::list) {
      const std::size_t length = name_.size();
      std::size_t index = 0;
      data_.for_each_in(item, [&](const Item& element) {
        absl::StrAppend(&name_, "_", index++);
        read_value(element, member);
        name_.resize(length);
      });
      return;
    }
    const auto port = unrolled_.ports.find(name_);
    if (port == unrolled_.ports.end() || port->second.role == Role::param) {
      // A null says nothing, so it may stand for a whole array, or pad a list past its end.
      if (item.kind == Kind::null && names_an_array(data_.key(member))) return;
      refuse_name(item, member);
    }
    if (item.kind == Kind::null) return;
    const auto [role, number] = port->second;
    const std::uint32_t size =
        (role == Role::input ? unrolled_.inputs : unrolled_.outputs)[number].size;
    if (item.kind != Kind::integer) {
      fail_at(data_.file(), item.at, "expected a whole number or null for " + quote(name_));
    }
    if (item.value < 0 || item.value >= size) {
      fail_at(data_.file(), item.at,
              fmt::format("{} is outside the range of {}, which is 0 to {}", item.value,
                          quote(name_), size - 1));
    }
    Value& value = (role == Role::input ? example_.inputs : example_.outputs)[number];
    if (value != no_value && value != item.value) {
      fail_at(data_.file(), item.at, quote(name_) + " is given two different values");
    }
    value = item.value;
  }

  bool names_an_array(std::string_view key) const {
    return unrolled_.data_names.contains(key) || unrolled_.ports.contains(std::string(key) + "_0");
  }

  [[noreturn]] void refuse_name(const Item& item, const Item& member) const {
    const std::string_view key = data_.key(member);
    if (unrolled_.ports.contains(name_)) {
      fail_at(data_.file(), member.key_at,
              quote(name_) + " is a Param; the data gives only Inputs and Outputs");
    }
    if (names_an_array(key)) {
      fail_at(data_.file(), item.at,
              fmt::format("this does not fit the shape of {}: the model has no cell {}", quote(key),
                          quote(name_)));
    }
    const std::vector<std::string_view> known(unrolled_.data_names.begin(),
                                              unrolled_.data_names.end());
    fail_at(data_.file(), member.key_at,
            fmt::format("unknown name {}: the model has no such Input or Output{}", quote(key),
                        did_you_mean(key, known)));
  }

  const Document& data_;
  const UnrolledModel& unrolled_;
  Guard& guard_;
  std::vector<std::uint32_t> inputs_read_;
  Example example_;
  std::string name_;  ///< The flat name of the value that is being read.
};

}  // namespace

std::vector<Batch> read_batches(const Document& data) {
  std::vector<const Item*> items;
  if (data.root().kind == Kind::list) {
    data.for_each_in(data.root(), [&](const Item& item) { items.push_back(&item); });
  } else {
    items.push_back(&data.expect(data.root(), Kind::object, "a list of batches or of instances"));
  }
  std::vector<Batch> batches;
  if (!items.empty() && is_batch(data, *items.front())) {
    for (const Item* item : items) batches.push_back(read_batch(data, *item, items.size() == 1));
  } else {
    batches.emplace_back();
    for (const Item* item : items) add_instance(data, *item, batches.back());
  }
  return batches;
}

const Batch& choose_batch(const Document& data, const std::vector<Batch>& batches,
                          const std::string& name, std::vector<std::string>& warnings) {
  if (name.empty() && batches.size() == 1) return batches.front();
  const std::string sought = name.empty() ? "train" : name;
  const auto last = std::ranges::find(batches.rbegin(), batches.rend(), sought, &Batch::name);
  if (last == batches.rend()) {
    constexpr std::size_t most_listed = 10;
    std::vector<std::string_view> names(std::min(batches.size(), most_listed));
    for (std::size_t i = 0; i < names.size(); ++i) names[i] = batches[i].name;
    throw Error(
        {data.file().name},
        fmt::format("there is no batch {}, only {}", quote(sought), printable(alternatives(names))),
        Remedy::batch);
  }
  if (std::ranges::count(batches, sought, &Batch::name) > 1) {
    warnings.push_back(fmt::format("{}: warning: several batches are called {}; solving the last",
                                   data.file().name, quote(sought)));
  }
  return *last;
}

Example blank_example(const UnrolledModel& unrolled) {
  return {std::vector<Value>(unrolled.inputs.size()),
          std::vector(unrolled.outputs.size(), no_value)};
}

std::vector<Example> read_examples(const Document& data, const Batch& batch,
                                   const UnrolledModel& unrolled, Guard& guard,
                                   std::vector<std::string>* warnings) {
  ExampleReader reader(data, unrolled, guard);
  std::vector<Example> examples;
  examples.reserve(batch.instances.size());
  for (const Item* instance : batch.instances) examples.push_back(reader.read(*instance));
  if (warnings != nullptr && !reader.warning.empty()) warnings->push_back(reader.warning);
  return examples;
}

}  // namespace ostend::sketch
