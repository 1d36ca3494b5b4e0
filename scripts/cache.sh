# Lets builds of the same sources in other folders, such as the packages', share compiled objects.
# Only the development build has warnings, and they do not change an object.
export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1
export CCACHE_IGNOREOPTIONS='-W*'
# The compiler's name is part of the cache's key, and pip would choose another.
export CXX=${CXX:-c++}
