"""Keeping glibc's allocator from holding memory that nothing uses. With another C library these do nothing."""

import ctypes

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # of mallopt(3)
TUNING = {
    M_ARENA_MAX: 1,  # or each thread keeps the most that it ever needed
    M_MMAP_THRESHOLD: 8 << 20,  # the buffers of a long utterance leave no holes; a usual turn's are all smaller
    M_TRIM_THRESHOLD: 32 << 20,  # and are not asked of the kernel again at each step
}

_libc = ctypes.CDLL(None)


def tune() -> None:
    """For a whole process, so it is the command's to call."""
    if hasattr(_libc, "mallopt"):
        for option, value in TUNING.items():
            _libc.mallopt(option, value)


def give_back() -> None:
    """After loading a model, which leaves holes as large as itself."""
    if hasattr(_libc, "malloc_trim"):
        _libc.malloc_trim(0)
