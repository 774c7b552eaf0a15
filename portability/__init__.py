"""What can be learnt of Windows and macOS from x86-64 Linux: `make portability`."""
