# The page is built by ./build, with wasm/CMakeLists.txt. This target only has the
# native compiler and clang-tidy check its binding.
file(GLOB sources CONFIGURE_DEPENDS binding/*.cpp wasm/*.cpp)
add_library(FanfoldWebBinding OBJECT ${sources})
fanfold_use(FanfoldWebBinding DriverRecover DriverTest DriverTrace)
