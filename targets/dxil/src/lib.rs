//! DXIL: the LLVM module, LLVM 3.7 bitcode and the container.
