# Twelve clock pairs at and beside the moment of expiry, from the boundary fixture of the article
# "Give a Spectrum BASIC turn a deadline".
- { previous: 0, now: 1, duration: 0 }
- { previous: 0, now: 0, duration: 1 }
- { previous: 0, now: 1, duration: 1 }
- { previous: 0, now: 2, duration: 1 }
- { previous: 100, now: 339, duration: 240 }
- { previous: 100, now: 340, duration: 240 }
- { previous: 100, now: 500, duration: 240 }
- { previous: 65526, now: 10, duration: 240 }
- { previous: 65530, now: 9, duration: 240 }
- { previous: 10, now: 9, duration: 65535 }
- { previous: 0, now: 65534, duration: 65535 }
- { previous: 0, now: 65535, duration: 65535 }
