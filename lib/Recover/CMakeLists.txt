fanfold_library(Recover USES ISA Image)
