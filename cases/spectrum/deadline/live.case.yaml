name: A turn with a deadline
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

steps:
  - sample: initial
  - screenshot: initial

  # With timing off, waiting takes no turn, and a held key takes one.
  - always: { that: turn == 0, for: ticks + 50 }
  - sample: untimedIdle
  - press: { key: SPACE, hold: 100, gap: 30 }
  - sample: untimedAction
  - expect: turn == 1 && active == 0
    id: held-key-counts-once

  - press: { key: T, until: active == 1, within: 60, gap: 0 }
  - sample: enabled
  - sample: progress
  - expect: enabled.remaining - progress.remaining == mod(progress.clock - enabled.clock, 65536)
    id: counts-down

  - press: { key: SPACE, until: turn == 2, within: 60, gap: 0 }
  - expect: remaining == ticks
    id: action-restarts
  - sample: restarted

  # One pass of the loop takes about 23 frames, and one has gone by since the restart.
  - until: { that: expiries == 1, after: ticks - 30, within: ticks + 30 }
    id: expires-on-time
  - sample: expiry
  - screenshot: expiry

  - press: { key: T, until: active == 0, within: 60, gap: 0 }
  - sample: disabled
  - always: { that: turn == 3 && expiries == 1, for: ticks + 50 }
  - sample: disabledIdle
  - screen: { shows: TURN 3   MISSED 1, hides: TIMED, row: 11, within: 0 }
  - check: turnsFollowTheRules

  - press: { key: Q, hold: 30 }
  - report: { code: 9, line: 210, within: 30 }
  - screenshot: exit
  - type: "CLS: PRINT 2+3\n"
  - screen: { shows: 5, row: 0, within: 30 }

variants:
  short:
    edit: { file: game.bas, from: duration=200, to: duration=100 }
    params: { ticks: 100 }

controls:
  previous-overwritten:
    replace: { clock.bas: faults/clock-resets-previous.bas }
    fails: { step: counts-down }
  key-repeats:
    edit: { file: game.bas, from: " AND NOT held", to: "" }
    fails: { step: held-key-counts-once }
