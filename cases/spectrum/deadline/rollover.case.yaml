name: A deadline across a real rollover of the clock
machine: spectrum-48k
program: [game.bas, clock.bas, rules.bas, observer.bas, ../countdown/countdown.bas]
oracle: ../../../oracles/deadline.ts
params: { ticks: 200 }

observer:
  at: 50000
  guards: { 16: [165, 90] }
  complete: { 18: [202] }
  fields:
    turn: { offset: 0, type: u8 }
    expiries: { offset: 1, type: u8 }
    active: { offset: 2, type: u8 }
    expired: { offset: 3, type: u8 }
    remaining: { offset: 4, type: u16 }
    clock: { offset: 6, type: u16 }
    previous: { offset: 8, type: u16 }
    elapsed: { offset: 10, type: u16 }
    duration: { offset: 12, type: u16 }

# Nothing pokes FRAMES: the machine runs for 22 emulated minutes.
steps:
  - sample: initial
  - wait: 64500
  - until: { that: clock >= 65536 - ticks + 40, within: 1000 }
  - press: { key: T, until: active == 1, within: 60, gap: 0 }
  - sample: armed
  - expect: armed.clock + armed.remaining > 65536 && peek(23674) == 0
    id: spans-the-wrap

  - until: { that: expiries == 1, after: ticks - 30, within: ticks + 30 }
    id: expires-on-time
  - sample: expiry
  - expect: expiry.clock < ticks && peek(23674) == 1
    id: clock-has-wrapped
  - press: { key: T, until: active == 0, within: 60, gap: 0 }
  - sample: disabled

  - until: { that: clock > initial.clock, within: 1000 }
    id: more-than-65536-ticks
  - check: turnsFollowTheRules
  - screenshot: after-the-wrap

controls:
  no-wrap-correction:
    edit: { file: countdown.bas, from: +(65536 AND now<previous), to: "" }
    fails: { step: expires-on-time }
