# Sixteen clock pairs around the 16-bit wrap. The rows are those of the Code Like It's 198x samples
# (code198x/code-samples, MIT licence).
- { previous: 0, now: 0, duration: 0 }
- { previous: 100, now: 100, duration: 1 }
- { previous: 100, now: 109, duration: 10 }
- { previous: 100, now: 110, duration: 10 }
- { previous: 100, now: 125, duration: 10 }
- { previous: 65530, now: 5, duration: 100 }
- { previous: 0, now: 65535, duration: 65535 }
- { previous: 65535, now: 0, duration: 65535 }
- { previous: 100, now: 101, duration: 0 }
- { previous: 0, now: 65535, duration: 1 }
- { previous: 12345, now: 12345, duration: 65535 }
- { previous: 65535, now: 65535, duration: 1 }
- { previous: 0, now: 32768, duration: 32769 }
- { previous: 0, now: 32768, duration: 32768 }
- { previous: 60000, now: 10000, duration: 30000 }
- { previous: 65535, now: 32767, duration: 40000 }
