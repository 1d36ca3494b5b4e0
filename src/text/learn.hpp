#pragma once

#include "ostend/text.hpp"

namespace ostend::text {

struct Audit;

/// `learn_rule`, with the terms behind its choices if there is an audit to take them.
LearnedRule learn(const TextTask& task, const Survey& rows, const Options& options, Audit* audit);

}  // namespace ostend::text
