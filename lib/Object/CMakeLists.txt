fanfold_library(Object USES Support ISA)
target_include_directories(FanfoldObject PRIVATE .)
