program: amiga.bb2
oracle: oracle.ts
observer: { at: 0x100, once: true, complete: { 1: [202] }, fields: { mark: { offset: 0, type: u8 } } }
steps:
  - screen: READY
  - serial: A
  - poke: { at: 0x100, bytes: [7, 202] }
  - sample: poked
  - expect: mark == 7
  - always: { that: mark == 7, for: 5 }
  - mouse: { right: 10, down: 4 }
  - press: A
  - { until: { that: vars.n == 1, within: 50 }, id: counted }
  - down: B
  - wait: 10
  - up: B
  - screenshot: one
  - check: marked
  - type: q
  - exits: 0
controls:
  twice: { edit: { from: n+1, to: n+2 }, fails: { step: counted } }
