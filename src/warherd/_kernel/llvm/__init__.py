"""The LLVM back end. It writes IR as text, which is far quicker than building it with llvmlite's classes."""
