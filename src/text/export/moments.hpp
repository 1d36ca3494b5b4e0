// Reading dates and times in the core.
#pragma once

#include "text/export/lowering.hpp"

namespace ostend::text {

/// Makes the value the moment that the step reads in it, in any of the layouts that were seen.
/// `usual` are texts that stand in if none was.
void lower_moment(const Step& step, int century, const Language& language, const core::Texts& usual,
                  Lowered& value, Lowering& lowering);

}  // namespace ostend::text
