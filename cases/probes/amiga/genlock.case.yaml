# Sources: the ERSY tests in vAmigaTS's Agnus/Registers/VPOS, and WinUAE's change log.
name: With no genlock, ERSY stops the beam counters until it is cleared
machine: amiga-500
program: genlock.s
lookahead: 0

observer:
  at: { symbol: results }
  once: true
  guards: { 4: { u32: 0x1A2B3C4D } }
  complete: { 8: { u32: 239 } }
  fields:
    movesUnderErsy: { offset: 0, type: u8 }
    movesAfterwards: { offset: 1, type: u8 }

steps:
  - sample: read
  - expect: movesUnderErsy == 0
    id: stops
  - expect: movesAfterwards == 1
    id: runs-again

controls:
  no-ersy:
    edit: { from: "#COLOR|ERSY", to: "#COLOR" }
    fails: { step: stops }
