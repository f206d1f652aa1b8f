name: An expiry wins over a key in the same pass
machine: spectrum-48k
program: [policy.bas, rules.bas, observer.bas, ../countdown/countdown.bas]
oracle: ../../../oracles/deadline.ts

observer:
  at: 50000
  guards: { 16: [165, 90] }
  complete: { 18: [202] }
  fields:
    turn: { offset: 0, type: u8 }
    expiries: { offset: 1, type: u8 }
    active: { offset: 2, type: u8 }

table:
  input:
    at: 50300
    ready: { 4: [1] }
    fields:
      timed: { offset: 0, type: u8 }
      duration: { offset: 1, type: u8 }
      elapsed: { offset: 2, type: u8 }
      key: { offset: 3, type: u8 }
  expect: policy
  rows:
    - { timed: 1, duration: 240, elapsed: 240, key: 32 } # expiry with SPACE
    - { timed: 1, duration: 240, elapsed: 240, key: 116 } # expiry with T
    - { timed: 0, duration: 240, elapsed: 240, key: 32 } # SPACE when untimed

controls:
  toggle-wins:
    edit: { file: rules.bas, from: IF expired THEN, to: 'IF expired AND key<>CODE "t" THEN' }
    fails: { rows: [2, 3] }
