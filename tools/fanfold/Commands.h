// The commands of fanfold.
#pragma once

namespace fanfold {

int runMain(int argc, char **argv);
int newMain(int argc, char **argv);
int testMain(int argc, char **argv);
int lspMain(int argc, char **argv);
int dapMain(int argc, char **argv);
int buildMain(int argc, char **argv);

} // namespace fanfold
