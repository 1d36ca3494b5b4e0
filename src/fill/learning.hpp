// From a job's examples and answers to its method.
#pragma once

#include <memory>

#include "fill/job.hpp"

namespace ostend::filling {

/// Makes it the job's, and names what it reads.
void use(Job& job, Method method, const Scanner& scanner);

/// If the rows' own cells give no rule, or only a list of cases, it tries those of earlier rows
/// too; a job that reads them then takes this one's place.
void learn(std::unique_ptr<Job>& job, Scanner& scanner, const References& references,
           const Options& options);

}  // namespace ostend::filling
