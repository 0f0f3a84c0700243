# Each step is a part of its own: ff-embed, which builds Firmware, uses none of
# them, and ff-as and ff-ar, which build Runtime, do not wait for the simulator.
fanfold_library(Driver SOURCES *.cpp USES Support)
fanfold_part(DriverInputs SOURCES Inputs/*.cpp USES Driver Load Tape Volume)
fanfold_part(DriverDisk SOURCES Disk/*.cpp USES DriverInputs)
fanfold_part(DriverAssemble SOURCES Assemble/*.cpp USES DriverInputs Asm)
fanfold_part(DriverLibrarian SOURCES Librarian/*.cpp USES DriverInputs)
fanfold_part(DriverConvert SOURCES Convert/*.cpp USES DriverInputs Firmware Rt11)
fanfold_part(DriverLink SOURCES Link/*.cpp USES DriverConvert Load ISA)
fanfold_part(DriverBuild SOURCES Build/*.cpp USES DriverAssemble DriverLibrarian DriverLink)
fanfold_part(DriverSimulate SOURCES Simulate/*.cpp USES DriverLink Debug)
fanfold_part(DriverTest SOURCES Test/*.cpp USES DriverBuild DriverSimulate)
fanfold_part(DriverDump SOURCES Dump/*.cpp USES DriverInputs ISA)
fanfold_part(DriverTrace SOURCES Trace/*.cpp USES DriverBuild Debug)
fanfold_part(DriverCompare SOURCES Recover/Compare.cpp USES DriverConvert Recover)
fanfold_part(DriverRecover SOURCES Recover/Names.cpp Recover/Recover.cpp
             USES DriverBuild DriverCompare)
fanfold_part(DriverRecoverRun SOURCES Recover/Run.cpp USES DriverRecover DriverSimulate)
