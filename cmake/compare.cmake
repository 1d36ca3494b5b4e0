# What comparisons take from the build.
