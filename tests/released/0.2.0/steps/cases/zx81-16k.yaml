program: zx81.b81
machine: zx81-16k
oracle: oracle.ts
observer: { at: 30010, once: true, complete: { 1: [202] }, fields: { mark: { offset: 0, type: u8 } } }
steps:
  - screen: READY
  - poke: { at: 30010, bytes: [7, 202] }
  - sample: marked
  - expect: mark == 7
  - always: { that: mark == 7, for: 5 }
  - press: { key: A, until: vars.N == 1 }
  - { until: vars.N == 1, id: counted }
  - screen: { shows: N 1 }
  - down: B
  - wait: 60
  - up: B
  - screenshot: one
  - check: ready
  - set: { vars.X: 4, regs.h: 1 }
  - gosub: 100
  - { expect: vars.Y == 8, id: doubled }
  - protect: { at: 30000, length: 2 }
  - set: { regs.h: 1 }
  - call: 30000
  - expect: regs.h == 2
  - table: here
  - reach: 699
  - press: { key: Q, hold: 12 }
  - report: 9
table:
  gosub: 100
  given: { x: vars.X }
  results: { y: vars.Y }
  expect: doubled
  rows: [{ x: 1 }, { x: 21 }]
controls:
  sum: { edit: { from: "=2*", to: "=2+" }, fails: { step: doubled } }
