program: spectrum.bas
machine: spectrum-48k
oracle: oracle.ts
observer: { at: 41000, once: true, complete: { 1: [202] }, fields: { mark: { offset: 0, type: u8 } } }
steps:
  - screen: READY
  - poke: { at: 41000, bytes: [7, 202] }
  - sample: marked
  - expect: mark == 7
  - always: { that: mark == 7, for: 5 }
  - press: { key: A, until: vars.n == 1 }
  - { until: vars.n == 1, id: counted }
  - screen: { shows: N 1 }
  - down: B
  - wait: 60
  - up: B
  - screenshot: one
  - check: ready
  - set: { vars.x: 4, regs.h: 1 }
  - gosub: 100
  - { expect: vars.y == 8, id: doubled }
  - protect: { at: 40000, length: 2 }
  - set: { regs.h: 1 }
  - call: 40000
  - expect: regs.h == 2
  - table: here
  - reach: 56
  - type: q
  - report: 9
table:
  gosub: 100
  given: { x: vars.x }
  results: { y: vars.y }
  expect: doubled
  rows: [{ x: 1 }, { x: 21 }]
controls:
  sum: { edit: { from: "=2*", to: "=2+" }, fails: { step: doubled } }
